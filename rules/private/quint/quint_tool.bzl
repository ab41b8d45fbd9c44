"""Runs our Rust tool for Quint. Each use hands it one request, as JSON."""

load("//rules/private/common:paths.bzl", "input_file")
load("//toolchains/shared:requests.bzl", "write_request")
load(":quint_providers.bzl", "QuintInfo")

NODE = Label("//toolchains:node_type")
QUINT = Label("//toolchains:quint_type")
TOOL = Label("//toolchains:quint_tools_type")
TOOLCHAINS = [NODE, QUINT, TOOL]

# Of every rule that takes a root file.
MODULE_ATTRS = {
    "constants": attr.string_dict(doc = "Values for the main module's `const`s, as Quint expressions. The macros also take numbers and booleans."),
    "deps": attr.label_list(doc = "The libraries that hold what `module` imports.", providers = [QuintInfo]),
    "edits": attr.string_dict(doc = "Text of the model to replace, as for a control. Each key must stand in it exactly once."),
    "main": attr.string(doc = "The main module. By default the file's only one, or else the one that bears its name."),
    "module": attr.label(doc = "The root file. It may be in one of `deps`, or stand alone.", allow_single_file = [".qnt"], mandatory = True),
}

# Of those that take a state machine.
MACHINE_ATTRS = MODULE_ATTRS | {
    "init": attr.string(doc = "The action that gives the initial states, as a name or an expression.", default = "init"),
    "invariants": attr.string_list(doc = "What must hold in every state. Each is a name or an expression. They are added to the `invariant` definitions."),
    "only_listed": attr.bool(doc = "Whether to check only `invariants`, and not the module's `invariant` definitions."),
    "step": attr.string(doc = "The action that gives the steps, as a name or an expression.", default = "step"),
    "witnesses": attr.string_list(doc = "State predicates that must each hold in some reachable state."),
}

_ROLES = {
    "definitions": "definition",
    "inductive_invariant": "inductive",
    "init": "init",
    "invariants": "invariant",
    "properties": "property",
    "step": "step",
    "witnesses": "witness",
}

def subject(ctx):
    """Says what a target asks of its model.

    Args:
        ctx: The context of a rule that has `MODULE_ATTRS`.

    Returns:
        That part of a request.
    """
    goals = []
    for name, role in _ROLES.items():
        value = getattr(ctx.attr, name, [])
        if value == "" and role in ["init", "step"]:
            fail("`{}` is empty. It must be an action.".format(name))
        goals += [[role, text] for text in (value if type(value) == "list" else [value] if value else [])]
    return {
        "adds_declared_invariants": not getattr(ctx.attr, "only_listed", True),
        "constants": ctx.attr.constants,
        "goals": goals,
        "main": ctx.attr.main,
        "root": ctx.file.module.short_path,
    }

def libraries_of(ctx):
    """Returns the `QuintInfo` of `deps`, and of `module` if it names a library."""
    return [dep[QuintInfo] for dep in ctx.attr.deps + [getattr(ctx.attr, "module", None)] if dep and QuintInfo in dep]

def read_sources(ctx, srcs):
    """Declares the cheap action in front of all others, which stops an edit of a comment.

    Args:
        ctx: The rule's context.
        srcs: Its own files.

    Returns:
        The file that holds those and all that they import.
    """
    output = ctx.actions.declare_file(ctx.label.name + ".code.json")
    libraries = depset(transitive = [library.code for library in libraries_of(ctx)])
    request = write_request(ctx, "read", {
        "edits": getattr(ctx.attr, "edits", {}).items(),
        "output": output.path,
        "srcs": [input_file(src) | {"key": src.short_path} for src in srcs],
    })
    listing = ctx.actions.args().add_all(libraries)
    listing.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.toolchains[TOOL].binary,
        arguments = [request.path, listing],
        inputs = depset(srcs + [request], transitive = [libraries]),
        outputs = [output],
        mnemonic = "QuintRead",
        progress_message = "Reading the Quint of %{label}",
        toolchain = TOOL,
    )
    return output

def run_quint(ctx, *, kind, request, code, outputs, progress_message):
    """Declares a build action that runs Quint.

    Args:
        ctx: The rule's context.
        kind: The kind of request.
        request: Its fields, but for the runtime and the sources.
        code: What `read_sources` returned.
        outputs: The files that it writes.
        progress_message: The action's progress message.
    """
    node, bundle = ctx.toolchains[NODE], ctx.toolchains[QUINT].bundle
    request_file = write_request(ctx, kind, request | {"runtime": {"bundle": bundle.path, "node": node.node.path}, "sources": code.path})
    ctx.actions.run(
        executable = ctx.toolchains[TOOL].binary,
        arguments = [request_file.path],
        inputs = depset([request_file, code, bundle], transitive = [node.files]),
        outputs = outputs,
        mnemonic = "Quint" + kind.capitalize(),
        progress_message = progress_message,
        toolchain = TOOL,
    )
