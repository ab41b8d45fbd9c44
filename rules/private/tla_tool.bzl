"""Runs `formal-tla`, the Rust tool behind the TLA+ rules. Each use hands it one request, as JSON."""

load(":paths.bzl", "runfile_path", "shown_label")
load(":providers.bzl", "TlcInfo")

JDK = Label("//toolchains:jdk_type")
TLC = Label("//toolchains:tlc_type")
TOOL = Label("//toolchains:tla_tools_type")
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

def pluscal_options(ctx):
    """Returns the part of a request that says how to treat PlusCal."""
    return {
        "check_translation": getattr(ctx.attr, "check_translation", True),
        "flags": ctx.attr.pluscal_flags,
        "update_label": shown_label(ctx.label) + ".update",
    }

def runtime_files(jdk, tlc):
    """Returns the files of a JDK and a `TlcInfo`, by the names that requests give them."""
    return {"archive": tlc.archive, "bridge": tlc.bridge, "features": tlc.features, "jar": tlc.jar, "java": jdk.java}

def _runtime(ctx, toolchains):
    return runtime_files(toolchains[JDK], ctx.attr.tlc[TlcInfo] if ctx.attr.tlc else toolchains[TLC].tlc)

def write_request(ctx, kind, request):
    """Returns a new file that holds `request`."""
    file = ctx.actions.declare_file("{}.{}.json".format(ctx.label.name, kind))
    ctx.actions.write(file, json.encode({kind: request}))
    return file

def run_action(ctx, *, kind, request, inputs, libraries, outputs, mnemonic, progress_message):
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
    """
    runtime = _runtime(ctx, ctx.toolchains)
    request_file = write_request(ctx, kind, request | {"runtime": {name: file.path for name, file in runtime.items()}})
    library_list = ctx.actions.args().add_all(libraries)
    library_list.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.toolchains[TOOL].binary,
        arguments = [request_file.path, library_list],
        inputs = depset(inputs + runtime.values() + [request_file], transitive = [libraries, ctx.toolchains[JDK].files]),
        outputs = outputs,
        mnemonic = mnemonic,
        progress_message = progress_message,
        toolchain = TOOL,
    )

def runnable(ctx, toolchains, *, kind, request, runfiles):
    """Makes the tool the target's executable, with no script in between.

    Args:
        ctx: The rule's context.
        toolchains: Those of the platform where it will run.
        kind: The kind of request.
        request: Its fields, but for the runtime. It names files by `runfile_path`.
        runfiles: The files that it names.

    Returns:
        The target's providers.
    """
    runtime = _runtime(ctx, toolchains)
    runtime_paths = {name: runfile_path(ctx, file) for name, file in runtime.items()}
    request_file = write_request(ctx, kind, request | {"runtime": runtime_paths})
    tool = toolchains[TOOL].binary
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if tool.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = tool, is_executable = True)
    own_runfiles = ctx.runfiles(runtime.values() + [request_file], transitive_files = toolchains[JDK].files)
    return [
        DefaultInfo(executable = executable, runfiles = own_runfiles.merge(runfiles)),
        RunEnvironmentInfo(environment = {"FORMAL_REQUEST": runfile_path(ctx, request_file)}),
    ]
