"""Providers of the rules that bind models to source code."""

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
