"""Checks what a model assumes of the code that it is bound to. See docs/premises.md."""

load(
    "//rules/private/source:source_premise_check.bzl",
    _source_premise_check = "source_premise_check",
    _source_premise_check_test = "source_premise_check_test",
)

source_premise_check = _source_premise_check
source_premise_check_test = _source_premise_check_test
