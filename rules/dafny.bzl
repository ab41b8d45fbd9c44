"""Dafny: proofs, and code compared with verified results. docs/dafny.md is the manual.

```starlark
load("@rules_formal//rules:dafny.bzl", "dafny_check", "dafny_library", "dafny_oracle_check")

dafny_library(name = "stats", srcs = ["Stats.dfy"])

dafny_check(name = "proved", deps = [":stats"])

dafny_oracle_check(name = "conforms", deps = [":stats"], function = "Stats.Summarize", driver = ":driver")
```
"""

load("//rules/private/dafny:dafny_check.bzl", _dafny_check = "dafny_check", _dafny_check_test = "dafny_check_test")
load("//rules/private/dafny:dafny_library.bzl", _dafny_library = "dafny_library")
load("//rules/private/dafny:dafny_oracle.bzl", _dafny_oracle = "dafny_oracle")
load("//rules/private/dafny:dafny_oracle_check.bzl", _dafny_oracle_check = "dafny_oracle_check", _dafny_oracle_check_test = "dafny_oracle_check_test")

dafny_check = _dafny_check
dafny_check_test = _dafny_check_test
dafny_library = _dafny_library
dafny_oracle = _dafny_oracle
dafny_oracle_check = _dafny_oracle_check
dafny_oracle_check_test = _dafny_oracle_check_test
