"""Compiles our program that runs inside Dafny."""

load(":csharp.bzl", "CsharpProgramInfo", "DOTNET", "compile_csharp")

DAFNY = Label("//toolchains:dafny_type")

def dafny_assembly(ctx, name):
    """Returns the file of one of the toolchain's assemblies."""
    found = [file for file in ctx.toolchains[DAFNY].libraries if file.basename == name + ".dll"]
    return found[0] if found else fail("the Dafny toolchain has no {}.dll".format(name))

_CALLED = [
    "Boogie.Core",
    "Boogie.ExecutionEngine",
    "Boogie.Graph",
    "Boogie.Provers.SMTLib",
    "Boogie.VCGeneration",
    "DafnyCore",
    "DafnyDriver",
    "IntervalTree",
    "System.CommandLine",
    "System.Reactive",
]

def _dafny_bridge_impl(ctx):
    called = [dafny_assembly(ctx, name) for name in _CALLED]
    program = compile_csharp(ctx, srcs = ctx.files.srcs, libraries = called, flags = ["-warnaserror"])

    # It loads them from Dafny's own directory, where the rest are.
    files = depset([file for file in program.files.to_list() if file == program.assembly or file.extension != "dll"])
    return [DefaultInfo(files = files), CsharpProgramInfo(assembly = program.assembly, files = files)]

dafny_bridge = rule(
    doc = "Our program that runs inside Dafny. It is compiled against the toolchain's, so one that it does not fit fails here.",
    implementation = _dafny_bridge_impl,
    attrs = {"srcs": attr.label_list(allow_files = [".cs"])},
    toolchains = [DAFNY, DOTNET],
)
