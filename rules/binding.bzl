"""Rules that bind models to source code."""

source_set = None
tla_binding = None
