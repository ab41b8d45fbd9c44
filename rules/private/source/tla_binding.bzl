"""Binds a TLA+ model to source code."""

load("//rules/private/common:binding_providers.bzl", "BindingInfo", "TlaBindingInfo")
load("//rules/private/common:paths.bzl", "input_file")
load("//rules/private/common:providers.bzl", "TlaInfo")
load("//rules/private/tla:tla_model.bzl", "libraries_of")
load("//rules/private/tla:tla_tool.bzl", "CHECK_TRANSLATION_ATTRS", "TLC_ATTRS", "TOOLCHAINS", "pluscal_options", "run_action")
load(":links.bzl", "BINDING_ATTRS", "resolve_links")
load(":source_set.bzl", "SOURCE_TOOL")

def _outline(ctx, deps):
    model = ctx.actions.declare_file(ctx.label.name + ".model.json")
    run_action(
        ctx,
        kind = "prepare",
        request = {
            "attributes": {"constants": {}, "must_fire": [], "only_listed": False, "overrides": {}, "reachable": [], "sections": {}},
            "ignore_layout": False,
            "module": input_file(ctx.file.module),
            "output": model.path,
            "pluscal": pluscal_options(ctx),
        },
        inputs = [ctx.file.module],
        libraries = depset(transitive = [dep.parsed for dep in deps]),
        outputs = [model],
        mnemonic = "TlaPrepare",
        progress_message = "Preparing the model of %{label}",
    )
    outline = ctx.actions.declare_file(ctx.label.name + ".endpoints.json")
    run_action(
        ctx,
        kind = "outline",
        request = {"model": model.path, "output": outline.path},
        inputs = [model],
        libraries = depset(),
        outputs = [outline],
        mnemonic = "TlaOutline",
        progress_message = "Listing the endpoints of %{label}",
        tool = SOURCE_TOOL,
        extension = "links",
    )
    return outline

def _tla_binding_impl(ctx):
    deps = libraries_of(ctx)
    resolved = resolve_links(ctx, language = "tla", files = [ctx.file.module], outlines = [_outline(ctx, deps)])
    return resolved.providers + [
        TlaBindingInfo(deps = deps, events = resolved.events, links = resolved.links, module = ctx.file.module, sources = ctx.attr.sources),
    ]

tla_binding = rule(
    doc = "A model's links, resolved against source code. The `tla_binding` macro wraps it.",
    implementation = _tla_binding_impl,
    attrs = BINDING_ATTRS | TLC_ATTRS | CHECK_TRANSLATION_ATTRS | {
        "deps": attr.label_list(doc = "The libraries that hold `module`, or what it imports.", providers = [TlaInfo]),
        "hidden_actions": attr.string_dict(doc = "The actions that no code stands for, each with its reason."),
        "hidden_names": attr.string_list(doc = "Set by the macro."),
        "module": attr.label(doc = "The module that has the `@link` comments.", allow_single_file = [".tla"], mandatory = True),
        "next": attr.string(doc = "The next-state relation, whose unbound actions are listed. By default, `Next`."),
    },
    provides = [BindingInfo, TlaBindingInfo],
    toolchains = TOOLCHAINS + [SOURCE_TOOL],
)
