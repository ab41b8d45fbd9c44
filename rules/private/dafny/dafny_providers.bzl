"""What Dafny targets pass to one another."""

DafnyInfo = provider(
    doc = "Dafny files, with the verification of each. Only a check that needs a verification runs it.",
    fields = {
        "language_flags": "list[str]: the flags that say how to read these files, and all that depend on them.",
        "outlines": "depset[File]: the declarations of this library and of its dependencies.",
        "prepared": "depset[File]: the code of each library, without comments. The format is private.",
        "srcs": "list[File]: the library's own files.",
        "trusted": "depset[tuple[str, str]]: what may be taken on trust, and why.",
        "units": "depset[struct]: each file's verification, dependencies first. The fields are private.",
    },
)

DafnyOracleInfo = provider(
    doc = "A Dafny function, compiled so that a test can call it.",
    fields = {
        "function": "str: its qualified name.",
        "library": "DafnyInfo: the files that it is made of.",
        "program": "CsharpProgramInfo: what answers calls.",
        "signature": "File: its parameters and results. The format is private.",
    },
)
