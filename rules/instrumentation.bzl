"""Rules that make edited copies of source code. See docs/instrumentation.md."""

load(
    "//rules/private/source:instrumented_sources.bzl",
    _instrumented_sources = "instrumented_sources",
    _instrumented_sources_rule = "instrumented_sources_rule",
)
load("//rules/private/source:mutated_sources.bzl", _mutated_sources = "mutated_sources", _mutated_sources_rule = "mutated_sources_rule")

instrumented_sources = _instrumented_sources
instrumented_sources_rule = _instrumented_sources_rule
mutated_sources = _mutated_sources
mutated_sources_rule = _mutated_sources_rule
