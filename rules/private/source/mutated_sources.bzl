"""Copies of a source set with declared defects."""

load("//rules/private/common:binding_providers.bzl", "SourceSetInfo")
load("//rules/private/common:paths.bzl", "shown_label")
load("//rules/private/common:selects.bzl", "is_list")
load(":json_items.bzl", "json_items")
load(":source_copies.bzl", "declare_copies", "write_copies")
load(":source_set.bzl", "SOURCE_TOOL", "index_sources")

def _mutated_sources_impl(ctx):
    sets = [ctx.attr.sources] if ctx.attr.sources else ctx.attr.source_list
    if len(sets) != 1:
        fail("`sources` must be one source set, as each is compiled in its own way. Use one `mutated_sources` for each.")
    original = sets[0][SourceSetInfo]
    copies = declare_copies(ctx, [original])
    write_copies(
        ctx,
        copies,
        kind = "mutate",
        request = {
            "index": original.index.path,
            "label": shown_label(ctx.label),
            "mutations": [json.decode(each) for each in ctx.attr.mutations],
        },
        inputs = depset([original.index]),
        mnemonic = "SourceMutate",
        progress_message = "Mutating %{label}",
    )
    return index_sources(
        ctx,
        copies.values(),
        csharp = original.csharp,
        defines = original.defines,
        indexing = original.indexing,
        origins = {copy: original.origins.get(file, file) for file, copy in copies.items()},
        referenced_srcs = original.referenced_srcs,
        references = original.references,
    )

mutated_sources_rule = rule(
    doc = "A source set with declared changes. The `mutated_sources` macro wraps it.",
    implementation = _mutated_sources_impl,
    attrs = {
        "mutations": attr.string_list(doc = "Each mutation, as JSON.", allow_empty = False, mandatory = True),
        "source_list": attr.label_list(doc = "Set by the macro.", providers = [SourceSetInfo]),
        "sources": attr.label(doc = "The `source_set` to copy.", providers = [SourceSetInfo]),
    },
    provides = [SourceSetInfo],
    toolchains = [SOURCE_TOOL],
)

def mutated_sources(name, sources, mutations, **kwargs):
    """Writes a copy of a source set with declared changes. It goes wherever a `source_set` or its files go.

    Args:
        name: The target's name.
        sources: A `source_set` or another `mutated_sources`, alone or as the only item of a list.
        mutations: Dicts with `source`, a selector as in a link; `replacement`, the code that takes the selected node's
            place; and `reason`. A selector that does not match is an error.
        **kwargs: Common attributes.
    """
    given = {"source_list" if is_list(sources) else "sources": sources}
    mutated_sources_rule(name = name, mutations = json_items("mutations", mutations), **(given | kwargs))
