"""Providers of the rules that bind models to source code."""

BindingInfo = provider(
    doc = "A model in any language, bound to source code.",
    fields = {
        "links": "File: every link with both its ends, and the binding's verdict. The format is private to rules_formal.",
        "rule": "str: the name by which users know the binding's rule.",
        "sources": "list[Target]: the `source_set`s.",
    },
)

TlaBindingInfo = provider(
    doc = "A TLA+ model, bound to source code. The files' formats are private to rules_formal.",
    fields = {
        "deps": "list[TlaInfo]: the libraries that hold `module`, or what it imports.",
        "events": "File: the captured events, for trace checks.",
        "links": "File: every link with both its ends, and the binding's verdict.",
        "module": "File: the root module.",
        "sources": "list[Target]: the `source_set`s.",
    },
)

SourceSetInfo = provider(
    doc = "Source files, indexed for bindings.",
    fields = {
        "csharp": "struct | None: for a set with C#, the .NET toolchain as `sdk`, and the programs that read C#.",
        "defines": "list[str]: the preprocessor symbols of C#.",
        "index": "File: their syntax trees and declarations. The format is private to rules_formal.",
        "indexing": "struct: the `request` and `inputs` with which `index_sources` indexes other files the same way.",
        "origins": "dict[File, File]: for each of `srcs` that is a mutated copy, the file that the user wrote.",
        "referenced_srcs": "depset[File]: the C# of the `source_set`s in `references`, which is compiled with `srcs`.",
        "references": "depset[File]: the assemblies that C# is compiled against, beside .NET's own.",
        "srcs": "list[File]: the files. Links name each by its `shown_path`.",
    },
)
