"""Copies of a binding's sources that record its `capture` entries."""

load("//rules/private/common:binding_providers.bzl", "SourceSetInfo", "TlaBindingInfo")
load(":source_copies.bzl", "declare_copies", "write_copies")
load(":source_set.bzl", "SOURCE_TOOL", "compilations")

_INHERITED = ["compatible_with", "deprecation", "tags", "target_compatible_with", "testonly", "visibility"]

def _instrumented_sources_impl(ctx):
    binding = ctx.attr.binding[TlaBindingInfo]
    sets = [target[SourceSetInfo] for target in binding.sources]
    csharp, roslyn_files = compilations(sets, "instrumenter")
    copies = declare_copies(ctx, sets)
    write_copies(
        ctx,
        copies,
        kind = "instrument",
        request = {
            "csharp": csharp,
            "go_importpath": ctx.attr.go_importpath,
            "links": binding.links.path,
        },
        inputs = depset([binding.links], transitive = roslyn_files),
        mnemonic = "SourceInstrument",
        progress_message = "Instrumenting %{label}",
    )
    extensions = {file.extension: None for file in copies}
    recorders = [file for file in ctx.files._recorders if file.extension in extensions]
    groups = {}
    for target in binding.sources:
        groups.setdefault("sources_of_" + target.label.name, []).extend([copies[file] for file in target[SourceSetInfo].srcs])
    return [
        DefaultInfo(files = depset(copies.values() + recorders)),
        OutputGroupInfo(recorder = recorders, sources = copies.values(), **groups),
    ]

instrumented_sources_rule = rule(
    doc = "Instrumented copies and their recorders. The `instrumented_sources` macro wraps it.",
    implementation = _instrumented_sources_impl,
    attrs = {
        "binding": attr.label(doc = "A `tla_binding` with `capture` entries.", providers = [TlaBindingInfo], mandatory = True),
        "go_importpath": attr.string(doc = "The path by which Go copies import the recorder.", default = "rules_formal/recorder"),
        "_recorders": attr.label_list(default = ["//recorders:%s_recorder" % each for each in ["csharp", "go", "java", "rust"]]),
    },
    toolchains = [SOURCE_TOOL],
)

def instrumented_sources(name, binding, **kwargs):
    """Writes copies of a binding's sources that record its `capture` entries. Every line keeps its number.

    `name` is the copies and the recorder together, as Java and C# compile them. Rust and Go compile the two apart, as
    `<name>.sources` and `<name>.recorder`. The output group `sources_of_<set>` has the copies of one `source_set`.

    Args:
        name: The target's name.
        binding: The `tla_binding`. It must pass.
        **kwargs: `go_importpath`, and common attributes.
    """
    instrumented_sources_rule(name = name, binding = binding, **kwargs)
    for group in ["sources", "recorder"]:
        native.filegroup(
            name = "{}.{}".format(name, group),
            srcs = [name],
            output_group = group,
            **{key: value for key, value in kwargs.items() if key in _INHERITED}
        )
