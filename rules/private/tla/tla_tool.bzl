"""Runs one of our Rust tools on a TLC. Each use hands it one request, as JSON."""

load("//rules/private/common:ahead.bzl", "check_ahead", "steering")
load("//rules/private/common:budgets.bzl", "WHOLE_MACHINE", "reservation")
load("//rules/private/common:claims.bzl", "accepted_doubts", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_label", "shown_path")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:requests.bzl", "write_request")
load("//toolchains/shared:tlc.bzl", "TLC", "TOOL", "TlcInfo", "runtime_files")

TOOLCHAINS = [JDK, TLC, TOOL]

TLC_ATTRS = {
    "pluscal_flags": attr.string_list(doc = "Flags for the PlusCal translator, such as `-wf` or `-termination`."),
    "tlc": attr.label(
        doc = "The TLC to use, such as `@rules_formal//toolchains/tlc:1.8.0`. By default, the toolchain's.",
        providers = [TlcInfo],
    ),
}

CHECK_TRANSLATION_ATTRS = {
    "check_translation": attr.bool(
        doc = "Whether a committed PlusCal translation must match its algorithm. Turn it off for one edited on purpose.",
        default = True,
    ),
}

def pluscal_options(ctx, has_label = True):
    """Returns the part of a request that says how to treat PlusCal."""
    return {
        "check_translation": getattr(ctx.attr, "check_translation", True),
        "flags": ctx.attr.pluscal_flags,
        "keeps_origins": ctx.configuration.coverage_enabled,
        "update_label": (shown_label(ctx.label) if has_label else "//{}:<name>".format(ctx.label.package)) + ".update",
    }

def selected_tlc(ctx, toolchains):
    """Returns the `TlcInfo` that the target uses."""
    return ctx.attr.tlc[TlcInfo] if ctx.attr.tlc else toolchains[TLC].tlc

def _runtime(ctx, toolchains, extension):
    tlc = selected_tlc(ctx, toolchains)
    return runtime_files(toolchains[JDK], tlc) | ({"extension": tlc.extensions[extension]} if extension else {})

def _named_tools(runtime, extension):
    tools = {"java": runtime["java"], "tlc": runtime["jar"], "tlc bridge": runtime["bridge"]}
    return tools | ({extension + " bridge": runtime["extension"]} if extension else {})

def run_action(ctx, *, kind, request, inputs, libraries, outputs, mnemonic, progress_message, tool = TOOL, extension = None, stem = None):
    """Declares a build action.

    Args:
        ctx: The rule's context.
        kind: The kind of request.
        request: Its fields, but for the runtime.
        inputs: The files that it names.
        libraries: The `parsed` depset of all dependencies.
        outputs: The files that it writes.
        mnemonic: The action's mnemonic.
        progress_message: The action's progress message.
        tool: The toolchain type of the family's binary.
        extension: The name of the family's extension of the bridge, if it has one.
        stem: The start of the request's name, if it is not the target's.
    """
    runtime = _runtime(ctx, ctx.toolchains, extension)
    request_file = write_request(ctx, kind, request | {"runtime": {name: file.path for name, file in runtime.items()}}, stem)
    library_list = ctx.actions.args().add_all(libraries)
    library_list.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.toolchains[tool].binary,
        arguments = [request_file.path, library_list],
        inputs = depset(inputs + runtime.values() + [request_file], transitive = [libraries, ctx.toolchains[JDK].files]),
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = progress_message,
        toolchain = tool,
    )

def runnable(ctx, toolchains, *, kind, request, runfiles, tool = TOOL, extension = None):
    """Makes the tool the target's executable, with no script in between.

    Args:
        ctx: The rule's context.
        toolchains: Those of the platform where it will run.
        kind: The kind of request.
        request: Its fields, but for the runtime. It names files by `runfile_path`.
        runfiles: The files that it names.
        tool: The toolchain type of the family's binary.
        extension: The name of the family's extension of the bridge, if it has one.

    Returns:
        The target's providers.
    """
    runtime = _runtime(ctx, toolchains, extension)
    runtime_paths = {name: runfile_path(ctx, file) for name, file in runtime.items()}
    request_file = write_request(ctx, kind, request | {"runtime": runtime_paths})
    binary = toolchains[tool].binary
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = binary, is_executable = True)
    own_runfiles = ctx.runfiles(runtime.values() + [request_file], transitive_files = toolchains[JDK].files)
    return [
        DefaultInfo(executable = executable, runfiles = own_runfiles.merge(runfiles)),
        RunEnvironmentInfo(environment = {"FORMAL_REQUEST": runfile_path(ctx, request_file)}),
    ]

def tlc_check_test(ctx, *, rule, kind, request, runfiles, tool = TOOL, extension = None, tools = {}):
    """Like `check_test`, for a test that runs TLC. The request gains `runtime`, as with `runnable`.

    Args:
        ctx: The rule's context.
        rule: The name by which users know the rule.
        kind: The kind of request.
        request: Its fields, but for the runtime.
        runfiles: The files that it names.
        tool: The toolchain type of the family's binary.
        extension: The name of the family's extension of the bridge, if it has one.
        tools: Further programs that it runs, by name.

    Returns:
        The target's providers.
    """
    toolchains = ctx.exec_groups["test"].toolchains
    runtime = _runtime(ctx, toolchains, extension)
    return check_test(
        ctx,
        rule = rule,
        kind = kind,
        request = request,
        runtime = {name: runfile_path(ctx, file) for name, file in runtime.items()},
        runfiles = runfiles,
        tool = tool,
        tools = _named_tools(runtime, extension) | tools,
        tool_files = depset(runtime.values(), transitive = [toolchains[JDK].files]),
    )

def tlc_search_once(ctx, *, rule, stem, request, runfiles, unused, extension = None, tools = {}):
    """Like `tlc_check_test`, but the search is a build action, and the test judges what that found.

    Args:
        ctx: The rule's context.
        rule: The name by which users know the rule.
        stem: The start of the names of the action's files.
        request: Its fields, but for the runtime.
        runfiles: The files that it names.
        unused: The attributes that the target sets in vain.
        extension: The name of the extension of the bridge, if it needs one.
        tools: Further programs that it runs, by name.

    Returns:
        The target's providers.
    """
    toolchains = ctx.exec_groups["test"].toolchains
    runtime = _runtime(ctx, toolchains, extension)
    module = shown_path(ctx.file.module)
    directory = check_ahead(
        ctx,
        stem = stem,
        terms = {"accept": steering(accepted_doubts(ctx)), "label": module, "rule": rule},
        request = request | {"runtime": {name: runfile_path(ctx, file) for name, file in runtime.items()}},
        files = depset(runtime.values() + tools.values(), transitive = [runfiles.files]),
        tool_files = toolchains[JDK].files,
        tool = TOOL,
        requirements = reservation(WHOLE_MACHINE, WHOLE_MACHINE),
        progress_message = "Searching " + module,
    )
    return check_test(
        ctx,
        rule = rule,
        kind = "kept",
        request = request | {"directory": runfile_path(ctx, directory), "unused": unused},
        runfiles = runfiles,
        tool = TOOL,
        tools = _named_tools(runtime, extension) | tools,
        derived = [directory],
    )
