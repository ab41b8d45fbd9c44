"""Copies of a binding's sources that record its `capture` entries."""

load("//rules/private/common:binding_providers.bzl", "SourceSetInfo", "TlaBindingInfo")
load(":source_copies.bzl", "declare_copies", "write_copies")
load(":source_set.bzl", "SOURCE_TOOL", "compilations")

_INHERITED = ["compatible_with", "deprecation", "tags", "target_compatible_with", "testonly", "visibility"]

def _placed(ctx, recorder):
    """Python and TypeScript import by path, so their recorders lie at the root of the copies."""
    if recorder.extension not in ["py", "ts"]:
        return recorder
    copy = ctx.actions.declare_file("{}/{}".format(ctx.label.name, recorder.basename))
    ctx.actions.expand_template(template = recorder, output = copy)
    return copy

def _instrumented_sources_impl(ctx):
    if bool(ctx.attr.binding) == bool(ctx.attr.bindings):
        fail("Give either `binding` or `bindings`.")
    bindings = [target[TlaBindingInfo] for target in ctx.attr.bindings or [ctx.attr.binding]]
    sources = {target.label: target for binding in bindings for target in binding.sources}.values()
    sets = [target[SourceSetInfo] for target in sources]
    csharp, roslyn_files = compilations(sets, "instrumenter")
    copies = declare_copies(ctx, sets, keeps_imports = True)
    write_copies(
        ctx,
        copies,
        kind = "instrument",
        request = {
            "csharp": csharp,
            "go_importpath": ctx.attr.go_importpath,
            "links": [binding.links.path for binding in bindings],
        },
        inputs = depset([binding.links for binding in bindings], transitive = roslyn_files),
        mnemonic = "SourceInstrument",
        progress_message = "Instrumenting %{label}",
    )
    extensions = {"ts" if file.extension in ["cts", "mts", "tsx"] else file.extension: None for file in copies}
    recorders = [_placed(ctx, file) for file in ctx.files._recorders if file.extension in extensions]
    groups = {}
    for target in sources:
        groups.setdefault("sources_of_" + target.label.name, []).extend([copies[file] for file in target[SourceSetInfo].srcs])
    return [
        DefaultInfo(files = depset(copies.values() + recorders)),
        OutputGroupInfo(recorder = recorders, sources = copies.values(), **groups),
    ]

instrumented_sources_rule = rule(
    doc = "Instrumented copies and their recorders. The `instrumented_sources` macro wraps it.",
    implementation = _instrumented_sources_impl,
    attrs = {
        "binding": attr.label(doc = "A `tla_binding` with `capture` entries.", providers = [TlaBindingInfo]),
        "bindings": attr.label_list(doc = "Several, in place of `binding`. Each needs its own alias, and gets its own trace.", providers = [TlaBindingInfo]),
        "go_importpath": attr.string(doc = "The path by which Go copies import the recorder.", default = "rules_formal/recorder"),
        "_recorders": attr.label_list(default = ["//recorders:%s_recorder" % each for each in ["csharp", "go", "java", "python", "rust", "typescript"]]),
    },
    toolchains = [SOURCE_TOOL],
)

def instrumented_sources(name, binding = None, **kwargs):
    """Writes copies of a binding's sources that record its `capture` entries. Every line keeps its number.

    `name` is the copies and the recorder together, as Java, C#, Python and TypeScript take them. Rust and Go compile the
    two apart, as `<name>.sources` and `<name>.recorder`. The output group `sources_of_<set>` has the copies of one `source_set`.

    Args:
        name: The target's name.
        binding: The `tla_binding`. It must pass.
        **kwargs: `bindings`, `go_importpath`, and common attributes.
    """
    instrumented_sources_rule(name = name, binding = binding, **kwargs)
    for group in ["sources", "recorder"]:
        native.filegroup(
            name = "{}.{}".format(name, group),
            srcs = [name],
            output_group = group,
            **{key: value for key, value in kwargs.items() if key in _INHERITED}
        )
