"""What the bindings of all modelling languages share. A binding writes its verdict as data, and a test asserts it."""

load("//rules/private/common:attributes.bzl", "check_expect")
load("//rules/private/common:binding_providers.bzl", "BindingInfo", "SourceSetInfo")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path", "shown_label")
load("//toolchains/shared:requests.bzl", "write_request")
load(":source_set.bzl", "SOURCE_TOOL")

_VIOLATIONS = ["missing", "ambiguous", "duplicate", "required", "unbound_write", "capture", "conflict"]

BINDING_ATTRS = {
    "accept": CLAIM_ATTRS["accept"],
    "alias": attr.string(doc = "The first half of this binding's link IDs. By default, the only one that the model uses."),
    "omissions": attr.string_dict(doc = "The functions whose calls the model leaves out, each with its reason."),
    "omitted_names": attr.string_list(doc = "Set by the macro."),
    "required": attr.string_list(doc = "The IDs of links that must not be deleted."),
    "sources": attr.label_list(doc = "The `source_set`s.", providers = [SourceSetInfo], allow_empty = False, mandatory = True),
}

def _with_reasons(ctx, reasons, names):
    return getattr(ctx.attr, reasons, {}) | {name: "" for name in getattr(ctx.attr, names, [])}

def resolve_links(ctx, *, language, files, outlines):
    """Declares the action of a rule that has `BINDING_ATTRS` and the toolchain `SOURCE_TOOL`.

    Args:
        ctx: The rule's context.
        language: `tla`, `dafny`, `p` or `quint`.
        files: The model's files whose comments count.
        outlines: The files that list their declarations.

    Returns:
        A struct with the files `links` and `events`, and the target's `providers`.
    """
    indexes = [each[SourceSetInfo].index for each in ctx.attr.sources]
    links = ctx.actions.declare_file(ctx.label.name + ".links.json")
    events = ctx.actions.declare_file(ctx.label.name + ".events.json")
    request = write_request(ctx, "bind", {
        "events": events.path,
        "inputs": {
            "files": [input_file(file) for file in files],
            "indexes": [index.path for index in indexes],
            "language": language,
            "outlines": [outline.path for outline in outlines],
            "settings": {
                "accept": sorted(ctx.attr.accept),
                "alias": ctx.attr.alias,
                "hidden_actions": _with_reasons(ctx, "hidden_actions", "hidden_names"),
                "label": shown_label(ctx.label),
                "next": getattr(ctx.attr, "next", ""),
                "omissions": _with_reasons(ctx, "omissions", "omitted_names"),
                "required": ctx.attr.required,
            },
        },
        "links": links.path,
    })
    inputs = [request] + outlines + files + indexes
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request.path],
        inputs = inputs,
        outputs = [links, events],
        mnemonic = language.capitalize() + "Bind",
        progress_message = "Resolving the links of %{label}",
        toolchain = SOURCE_TOOL,
    )
    return struct(links = links, events = events, providers = [
        DefaultInfo(files = depset([links])),
        # What `formal links` reads.
        OutputGroupInfo(formal_links = inputs),
        BindingInfo(links = links, rule = language + "_binding", sources = ctx.attr.sources),
    ])

def _binding_test_impl(ctx):
    check_expect(ctx.attr.expect, ["pass", "rejected"] + _VIOLATIONS, _VIOLATIONS)
    binding = ctx.attr.binding[BindingInfo]
    return check_test(
        ctx,
        rule = binding.rule,
        kind = "check",
        request = {"links": runfile_path(ctx, binding.links)},
        runfiles = ctx.runfiles([binding.links]),
        tool = SOURCE_TOOL,
        digester = SOURCE_TOOL,
    )

def _binding_test(macro):
    return rule(
        doc = "Asserts a binding's verdict. The `%s` macro declares one." % macro,
        implementation = _binding_test_impl,
        attrs = CLAIM_ATTRS | {
            "binding": attr.label(doc = "The `%s`." % macro, providers = [BindingInfo], mandatory = True),
            "expect": attr.string(doc = "`pass`, `rejected`, or the violation that a control must show.", default = "pass"),
        },
        exec_groups = {"test": exec_group(toolchains = [SOURCE_TOOL])},
        test = True,
        toolchains = [SOURCE_TOOL],
    )

dafny_binding_test = _binding_test("dafny_binding")
p_binding_test = _binding_test("p_binding")
quint_binding_test = _binding_test("quint_binding")
tla_binding_test = _binding_test("tla_binding")
