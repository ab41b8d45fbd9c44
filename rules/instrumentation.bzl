"""Rules that make edited copies of source code."""

instrumented_sources = None
