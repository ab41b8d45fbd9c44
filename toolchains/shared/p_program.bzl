"""Compiles one of our C# programs against the toolchain's P."""

load(":csharp.bzl", "CsharpProgramInfo", "DOTNET", "compile_csharp")

_P = Label("//toolchains:p_type")

def _p_program_impl(ctx):
    libraries = [file for file in ctx.toolchains[_P].libraries if file.basename in ctx.attr.libraries]
    if len(libraries) != len(ctx.attr.libraries):
        fail("The P toolchain must have each of these beside p.dll, as P 3.1.0 does:", ", ".join(ctx.attr.libraries))
    program = compile_csharp(ctx, srcs = ctx.files.srcs, roslyn = ctx.attr.roslyn, libraries = libraries, flags = ["-warnaserror"])
    return [DefaultInfo(files = program.files), program]

p_program = rule(
    implementation = _p_program_impl,
    doc = "Like `csharp_program`, for one that calls P.",
    attrs = {
        "libraries": attr.string_list(doc = "The names of P's assemblies that it needs."),
        "roslyn": attr.bool(doc = "Whether it calls the C# compiler's libraries."),
        "srcs": attr.label_list(allow_files = [".cs"], mandatory = True),
    },
    provides = [CsharpProgramInfo],
    toolchains = [DOTNET, _P],
)
