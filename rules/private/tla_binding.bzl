"""Binds a TLA+ model to source code. The binding writes its verdict as data, and a test asserts it."""

load(":binding_providers.bzl", "SourceSetInfo", "TlaBindingInfo")
load(":claims.bzl", "CLAIM_ATTRS", "check_test")
load(":paths.bzl", "runfile_path", "shown_label")
load(":providers.bzl", "TlaInfo")
load(":source_set.bzl", "SOURCE_TOOL")
load(":tla_library.bzl", "input_file")
load(":tla_model.bzl", "libraries_of")
load(":tla_tool.bzl", "CHECK_TRANSLATION_ATTRS", "TLC_ATTRS", "TOOL", "TOOLCHAINS", "pluscal_options", "run_action", "write_request")

_VIOLATIONS = ["missing", "ambiguous", "duplicate", "required", "unbound_write", "capture", "conflict"]

def _outline(ctx, deps):
    model = ctx.actions.declare_file(ctx.label.name + ".model.json")
    run_action(
        ctx,
        kind = "prepare",
        request = {
            "attributes": {"constants": {}, "must_fire": [], "overrides": {}, "reachable": [], "sections": {}},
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
    outline = _outline(ctx, deps)
    indexes = [each[SourceSetInfo].index for each in ctx.attr.sources]
    links = ctx.actions.declare_file(ctx.label.name + ".links.json")
    events = ctx.actions.declare_file(ctx.label.name + ".events.json")
    request = write_request(ctx, "bind", {
        "events": events.path,
        "inputs": {
            "indexes": [index.path for index in indexes],
            "module": input_file(ctx.file.module),
            "outline": outline.path,
            "settings": {
                "alias": ctx.attr.alias,
                "hidden_actions": ctx.attr.hidden_actions,
                "label": shown_label(ctx.label),
                "next": ctx.attr.next,
                "omissions": ctx.attr.omissions,
                "required": ctx.attr.required,
            },
        },
        "links": links.path,
    })
    inputs = [request, outline, ctx.file.module] + indexes
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request.path],
        inputs = inputs,
        outputs = [links, events],
        mnemonic = "TlaBind",
        progress_message = "Resolving the links of %{label}",
        toolchain = SOURCE_TOOL,
    )
    return [
        DefaultInfo(files = depset([links])),
        # What `formal links` reads.
        OutputGroupInfo(formal_links = inputs),
        TlaBindingInfo(deps = deps, events = events, links = links, module = ctx.file.module, sources = ctx.attr.sources),
    ]

tla_binding = rule(
    doc = "A model's links, resolved against source code. The `tla_binding` macro wraps it.",
    implementation = _tla_binding_impl,
    attrs = TLC_ATTRS | CHECK_TRANSLATION_ATTRS | {
        "alias": attr.string(doc = "The first half of this binding's link IDs. By default, the only one that the model uses."),
        "deps": attr.label_list(doc = "The libraries that hold `module`, or what it imports.", providers = [TlaInfo]),
        "hidden_actions": attr.string_dict(doc = "The actions that no code stands for, each with its reason."),
        "module": attr.label(doc = "The module that has the `@link` comments.", allow_single_file = [".tla"], mandatory = True),
        "next": attr.string(doc = "The next-state relation, whose unbound actions are listed. By default, `Next`."),
        "omissions": attr.string_dict(doc = "The functions whose calls the model leaves out, each with its reason."),
        "required": attr.string_list(doc = "The IDs of links that must not be deleted."),
        "sources": attr.label_list(doc = "The `source_set`s.", providers = [SourceSetInfo], allow_empty = False, mandatory = True),
    },
    provides = [TlaBindingInfo],
    toolchains = TOOLCHAINS + [SOURCE_TOOL],
)

def _tla_binding_test_impl(ctx):
    expect = ctx.attr.expect
    if expect not in ["pass", "rejected"] and expect.partition(":")[0] not in _VIOLATIONS:
        fail("`expect` is {}, but must be pass, rejected, or one of these, alone or before `:ID`: {}".format(repr(expect), ", ".join(_VIOLATIONS)))
    links = ctx.attr.binding[TlaBindingInfo].links
    return check_test(
        ctx,
        rule = "tla_binding",
        kind = "check",
        request = {"expect": expect, "label": shown_label(ctx.label), "links": runfile_path(ctx, links)},
        runfiles = ctx.runfiles([links]),
        tool = SOURCE_TOOL,
    )

tla_binding_test = rule(
    doc = "Asserts a binding's verdict. The `tla_binding` macro declares one.",
    implementation = _tla_binding_test_impl,
    attrs = CLAIM_ATTRS | {
        "binding": attr.label(doc = "The `tla_binding`.", providers = [TlaBindingInfo], mandatory = True),
        "expect": attr.string(doc = "`pass`, `rejected`, or the violation that a control must show.", default = "pass"),
    },
    exec_groups = {"test": exec_group(toolchains = [SOURCE_TOOL])},
    test = True,
    toolchains = [TOOL],
)
