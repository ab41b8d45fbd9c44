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

TlcInfo = provider(
    doc = "A TLC that is ready to run.",
    fields = {
        "archive": "File: the JVM's class data, for a fast start.",
        "bridge": "File: our Java bridge, compiled against `jar`.",
        "extensions": "dict[str, File]: further jars, compiled against `jar` and `bridge`, by the family that uses each.",
        "features": "File: what `jar` can do, as JSON.",
        "jar": "File: tla2tools.jar.",
    },
)
