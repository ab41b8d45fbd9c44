"""Runs `formal-p` on a compiled model."""

load("//rules/private/common:claims.bzl", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV")
load(":p_library.bzl", "MODEL_ATTRS", "MODEL_TOOLCHAINS", "compile_model")

P_TOOL = Label("//toolchains:p_tools_type")

TOOLCHAINS = MODEL_TOOLCHAINS + [P_TOOL]

# Those of the platform where a check runs.
RUN_TOOLCHAINS = [DOTNET, P_TOOL]

RUNTIME_ATTRS = MODEL_ATTRS | {
    "_checker": attr.label(default = "//tools/p/formal-p/csharp:p_checker", providers = [CsharpProgramInfo], cfg = "exec"),
}

def runtime(ctx, toolchains):
    """Compiles the model of a rule that has `RUNTIME_ATTRS`, and gathers what it takes to run it.

    Args:
        ctx: The rule's context.
        toolchains: Those of the platform where it will run.

    Returns:
        A struct: the fields of a `request`, the `model` and `tools` that it names, and all the `tool_files`.
    """
    model, checker, dotnet = compile_model(ctx), ctx.attr._checker[CsharpProgramInfo], toolchains[DOTNET]
    library = [file for file in checker.files.to_list() if file.basename == "PCheckerCore.dll"][0]
    files = {"assembly": model.assembly, "checker": checker.assembly, "description": model.description, "dotnet": dotnet.dotnet, "library": library}
    return struct(
        model = [model.assembly, model.description],
        request = {"runtime": {name: runfile_path(ctx, file) for name, file in files.items()} | {"env": DOTNET_ENV}},
        tool_files = depset(transitive = [checker.files, dotnet.files]),
        tools = {"dotnet": dotnet.dotnet, "p": library, "p bridge": checker.assembly},
    )

def p_test(ctx, *, rule, kind, request, runfiles = None):
    """Makes a check of a test rule that has `RUNTIME_ATTRS`.

    Args:
        ctx: The rule's context.
        rule: The name by which users know the rule.
        kind: The kind of request.
        request: Its own fields.
        runfiles: The files that they name.

    Returns:
        The target's providers.
    """
    needs = runtime(ctx, ctx.exec_groups["test"].toolchains)
    return check_test(
        ctx,
        rule = rule,
        kind = kind,
        request = needs.request | request,
        runfiles = ctx.runfiles(needs.model).merge(runfiles or ctx.runfiles()),
        tool = P_TOOL,
        tools = needs.tools,
        tool_files = needs.tool_files,
        digester = P_TOOL,
    )
