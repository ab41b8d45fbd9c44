"""Runs formal-dafny, and through it Dafny."""

# buildifier: disable=bzl-visibility
load("//toolchains/private:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV", "compile_csharp")

DAFNY = Label("//toolchains:dafny_type")
DAFNY_TOOL = Label("//toolchains:dafny_tools_type")
Z3 = Label("//toolchains:z3_type")
DAFNY_TOOLCHAINS = [DAFNY, DAFNY_TOOL, DOTNET, Z3]

BRIDGE_ATTRS = {"_bridge": attr.label(default = "//tools/dafny/dafny/csharp:dafny", providers = [CsharpProgramInfo], cfg = "exec")}

def dafny_assembly(ctx, name):
    """Returns the file of one of the toolchain's assemblies."""
    found = [file for file in ctx.toolchains[DAFNY].libraries if file.basename == name + ".dll"]
    return found[0] if found else fail("the Dafny toolchain has no {}.dll".format(name))

def run_tool(ctx, *, kind, request, outputs, inputs = [], prepared = None, uses = None, **kwargs):
    """Declares a build action.

    Args:
        ctx: The rule's context.
        kind: The kind of request.
        request: Its fields, but for the runtime.
        outputs: The files that it writes.
        inputs: The files that it names.
        prepared: A depset of the libraries that it reads.
        uses: `dafny` or `z3`, if it runs Dafny without or with a solver.
        **kwargs: `mnemonic` and `progress_message`.
    """
    transitive, arguments = [], []
    if uses:
        dotnet, dafny, z3, bridge = ctx.toolchains[DOTNET], ctx.toolchains[DAFNY], ctx.toolchains[Z3], ctx.attr._bridge[CsharpProgramInfo]
        transitive = [dotnet.files, dafny.files, bridge.files] + ([z3.files] if uses == "z3" else [])
        request = request | {"runtime": {
            "bridge": bridge.assembly.path,
            "dafny": dafny.entry.path,
            "deadline_seconds": ctx.attr.deadline,
            "dotnet": dotnet.dotnet.path,
            "env": DOTNET_ENV,
            "z3": z3.z3.path if uses == "z3" else None,
        }}
    if prepared != None:
        transitive.append(prepared)
        arguments.append(ctx.actions.args().add_all(prepared).use_param_file("%s", use_always = True).set_param_file_format("multiline"))
    request_file = ctx.actions.declare_file(outputs[0].basename + ".request", sibling = outputs[0])
    ctx.actions.write(request_file, json.encode({kind: request}))
    ctx.actions.run(
        executable = ctx.toolchains[DAFNY_TOOL].binary,
        arguments = [request_file.path] + arguments,
        inputs = depset(inputs + [request_file], transitive = transitive),
        outputs = outputs,
        toolchain = DAFNY_TOOL,
        **kwargs
    )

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
