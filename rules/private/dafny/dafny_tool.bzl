"""Runs formal-dafny, and through it Dafny."""

load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV")
load("//toolchains/shared:dafny_bridge.bzl", "DAFNY")

DAFNY_TOOL = Label("//toolchains:dafny_tools_type")
Z3 = Label("//toolchains:z3_type")
DAFNY_TOOLCHAINS = [DAFNY, DAFNY_TOOL, DOTNET, Z3]

BRIDGE_ATTRS = {"_bridge": attr.label(default = "//tools/dafny/dafny/csharp:dafny", providers = [CsharpProgramInfo], cfg = "exec")}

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
