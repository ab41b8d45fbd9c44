"""Rules that make edited copies of source code. See docs/instrumentation.md."""

load(
    "//rules/private/source:instrumented_sources.bzl",
    _instrumented_sources = "instrumented_sources",
)
load("//rules/private/source:mutated_sources.bzl", _mutated_sources = "mutated_sources")

instrumented_sources = _instrumented_sources
mutated_sources = _mutated_sources
