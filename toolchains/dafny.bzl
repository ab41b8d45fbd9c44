"""Bring your own Dafny, from the files of its NuGet package, or your own Z3.

```starlark
dafny_toolchain(name = "dafny", entry = "dafny/Dafny.dll", srcs = glob(["dafny/*"]))

toolchain(name = "dafny_toolchain", toolchain = ":dafny", toolchain_type = "@rules_formal//toolchains:dafny_type")

z3_toolchain(name = "z3", z3 = "z3/bin/z3")

toolchain(name = "z3_toolchain", toolchain = ":z3", toolchain_type = "@rules_formal//toolchains:z3_type")
```

| Field | Type | Meaning |
|---|---|---|
| `entry` | `File` | Dafny's assembly that `dotnet` runs. |
| `libraries` | `list[File]` | The assemblies beside it. |
| `z3` | `File` | Z3's executable. |
| `files` | `depset[File]` | In both: what running the program needs, apart from .NET. |
"""

load("//toolchains/private:dotnet_tool.bzl", "dotnet_tool_toolchain")

dafny_toolchain = dotnet_tool_toolchain("A Dafny for `@rules_formal//toolchains:dafny_type`.", "Dafny.dll")

def _z3_toolchain_impl(ctx):
    files = depset([ctx.file.z3] + ctx.files.srcs)
    return [DefaultInfo(files = files), platform_common.ToolchainInfo(z3 = ctx.file.z3, files = files)]

z3_toolchain = rule(
    implementation = _z3_toolchain_impl,
    doc = "A Z3 for `@rules_formal//toolchains:z3_type`.",
    attrs = {
        "srcs": attr.label_list(doc = "Any libraries that it loads.", allow_files = True, cfg = "exec"),
        "z3": attr.label(doc = "The executable.", mandatory = True, allow_single_file = True, cfg = "exec"),
    },
)
