"""What Quint libraries hand on."""

QuintInfo = provider(
    doc = "Quint files that have been parsed and type-checked. The files' formats are private to rules_formal.",
    fields = {
        "code": "depset[File]: the files of it and of its dependencies, without comments.",
        "outlines": "depset[File]: what those files declare. Building them checks the types.",
        "srcs": "list[File]: its own files.",
    },
)
