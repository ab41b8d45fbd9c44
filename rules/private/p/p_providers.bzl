"""What P rules hand to each other."""

PInfo = provider(
    doc = "A P model: the target's files and those of all its dependencies, which P compiles as one program.",
    fields = {
        "assembly": "File: the compiled model.",
        "description": "File: its test cases, machines and types. The format is private.",
        "files": "depset[File]: every P file and foreign file.",
        "outlines": "depset[File]: the declarations of every P file. The format is private.",
        "srcs": "list[File]: the target's own P files.",
    },
)
