"""Bring your own .NET SDK, version 10 or later.

```starlark
dotnet_toolchain(name = "dotnet", dotnet = "sdk/dotnet", srcs = glob(["sdk/**"]))

toolchain(name = "dotnet_toolchain", toolchain = ":dotnet", toolchain_type = "@rules_formal//toolchains:dotnet_type")
```

The toolchain's fields:

| Field | Type | Meaning |
|---|---|---|
| `dotnet` | `File` | The launcher. |
| `files` | `depset[File]` | What running a program needs. |
| `csc` | `File` | The compiler, a program for `dotnet`. |
| `compiler_files` | `depset[File]` | What running the compiler needs. |
| `references` | `list[File]` | The framework's reference assemblies. |
| `roslyn` | `list[File]` | The compiler's two libraries. |
"""

_ROSLYN = ["Microsoft.CodeAnalysis.CSharp.dll", "Microsoft.CodeAnalysis.dll"]

def _sort_out(ctx):
    """Splits the SDK by use, so that each action stages a small part of it."""
    root = ctx.file.dotnet.dirname + "/" if ctx.file.dotnet.dirname not in ("", ".") else ""
    parts = struct(runtime = [ctx.file.dotnet], compiler = [], references = [])
    for file in ctx.files.srcs:
        path = file.path.removeprefix(root)
        if not file.path.startswith(root) or path.startswith(("host/", "shared/Microsoft.NETCore.App/")):
            parts.runtime.append(file)
        elif file.dirname.endswith("/Roslyn/bincore") and (file.basename.startswith("csc.") or file.basename in _ROSLYN):
            parts.compiler.append(file)
        elif path.startswith("packs/Microsoft.NETCore.App.Ref/") and "/ref/" in path and file.extension == "dll":
            parts.references.append(file)
    return parts

def _one(files, name, place):
    found = [file for file in files if file.basename == name]
    if len(found) != 1:
        fail("`srcs` must hold one %s/%s beside `dotnet`, but holds %d. Give the files of exactly one .NET SDK; a runtime alone will not do." % (place, name, len(found)))
    return found[0]

def _dotnet_toolchain_impl(ctx):
    parts = _sort_out(ctx)
    bincore = "sdk/*/Roslyn/bincore"
    _one(parts.references, "System.Runtime.dll", "packs/Microsoft.NETCore.App.Ref/*/ref/*")
    files = depset(parts.runtime)
    return [DefaultInfo(files = files), platform_common.ToolchainInfo(
        dotnet = ctx.file.dotnet,
        files = files,
        csc = _one(parts.compiler, "csc.dll", bincore),
        compiler_files = depset(parts.compiler, transitive = [files]),
        references = parts.references,
        roslyn = [_one(parts.compiler, name, bincore) for name in _ROSLYN],
    )]

dotnet_toolchain = rule(
    implementation = _dotnet_toolchain_impl,
    doc = "A .NET SDK for `@rules_formal//toolchains:dotnet_type`. Neither MSBuild nor NuGet is ever run.",
    attrs = {
        "dotnet": attr.label(doc = "The `dotnet` launcher.", mandatory = True, allow_single_file = True, cfg = "exec"),
        "srcs": attr.label_list(
            doc = "The SDK's files, and any libraries outside its directory that it loads.",
            allow_files = True,
            cfg = "exec",
        ),
    },
)
