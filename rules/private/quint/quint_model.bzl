"""A Quint state machine as a TLA+ module and its cfg."""

load("//rules/private/common:claims.bzl", "subject_of")
load("//rules/private/tla:sibling_config.bzl", "ConfigsInfo")
load(":quint_tool.bzl", "MACHINE_ATTRS", "TOOLCHAINS", "read_sources", "run_quint", "subject")

def _module_name(file):
    """The suffix keeps it apart from the standard modules."""
    stem = "".join([each if each.isalnum() else "_" for each in file.basename.removesuffix(".qnt").elems()])
    return ("M" if stem.startswith(("WF_", "SF_")) or stem in ["WF", "SF"] else "") + stem + "_qnt"

def _quint_model_impl(ctx):
    stem = "{}/{}".format(ctx.label.name, _module_name(ctx.file.module))
    module, config = ctx.actions.declare_file(stem + ".tla"), ctx.actions.declare_file(stem + ".cfg")
    run_quint(
        ctx,
        kind = "translate",
        request = {
            "config": config.path,
            "ignore_layout": ctx.attr.ignore_layout,
            "is_for_apalache": ctx.attr.engine == "apalache",
            "module": module.path,
            "subject": subject(ctx),
        },
        code = read_sources(ctx, [ctx.file.module]),
        outputs = [module, config],
        progress_message = "Translating %{label} to TLA+",
    )
    return [DefaultInfo(files = depset([module])), OutputGroupInfo(config = [config]), ConfigsInfo(files = depset([config])), subject_of(ctx)]

MODEL_ATTRS = MACHINE_ATTRS | {
    "definitions": attr.string_list(doc = "More definitions to translate, by name, for a TLA+ rule's `goals`, `constraints` or `mapping`."),
    "engine": attr.string(doc = "The checker that will read it.", default = "tlc", values = ["apalache", "tlc"]),
    "ignore_layout": attr.bool(doc = "Whether to keep results when comment lines come and go. Messages then have no line numbers."),
    "inductive_invariant": attr.string(doc = "For Apalache: a name or an expression that gives every variable a set."),
    "properties": attr.string_list(doc = "Temporal formulas that every behaviour must satisfy."),
}

quint_model = rule(
    doc = "A Quint state machine, translated for the `module` of any TLA+ rule. The `quint_model` macro wraps it.",
    implementation = _quint_model_impl,
    attrs = MODEL_ATTRS,
    provides = [ConfigsInfo],
    toolchains = TOOLCHAINS,
)
