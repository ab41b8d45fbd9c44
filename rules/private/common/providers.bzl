"""Providers of the TLA+ rules."""

TlaInfo = provider(
    doc = "TLA+ modules, with all that they depend on.",
    fields = {
        "jars": "depset[File]: jars of modules and Java overrides.",
        "parsed": "depset[File]: each library's modules, without comments. The format is private to rules_formal.",
        "srcs": "depset[File]: the `.tla` files, with PlusCal translated.",
        "summaries": "depset[File]: how the review of each `tla_summary` among them stands. The format is private.",
    },
)
