"""Just enough to compile the C# examples. Real projects use rules_dotnet."""

load("//toolchains/shared:csharp.bzl", "DOTNET", "DOTNET_ENV", "compile_csharp")
load(":launcher.bzl", "launcher")

def _csharp_binary_impl(ctx):
    sdk = ctx.toolchains[DOTNET]
    program = compile_csharp(ctx, srcs = ctx.files.srcs, flags = ["-warnaserror", "-warn:9999"] + ctx.attr.flags)
    return launcher(ctx, [sdk.dotnet, program.assembly], [sdk.files, program.files], DOTNET_ENV)

csharp_binary = rule(
    implementation = _csharp_binary_impl,
    attrs = {"flags": attr.string_list(), "srcs": attr.label_list(allow_files = [".cs"])},
    executable = True,
    toolchains = [DOTNET],
)
