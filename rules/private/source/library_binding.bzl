"""Binds a model in Dafny, P or Quint to source code. Its libraries have already listed what each file declares."""

load("//rules/private/common:binding_providers.bzl", "BindingInfo", "TlaBindingInfo")
load("//rules/private/common:claims.bzl", "FormalSubjectInfo")
load("//rules/private/common:paths.bzl", "shown_label")
load("//rules/private/dafny:dafny_providers.bzl", "DafnyInfo")
load("//rules/private/p:p_providers.bzl", "PInfo")
load("//rules/private/quint:quint_providers.bzl", "QuintInfo")
load("//rules/private/tla:sibling_config.bzl", "ConfigsInfo")
load(":links.bzl", "BINDING_ATTRS", "resolve_links")
load(":source_set.bzl", "SOURCE_TOOL")

def _bind(ctx, language, extension, libraries):
    own = [file for file in ctx.files.srcs if file.extension == extension]
    files = own if ctx.attr.srcs else depset([file for library in libraries for file in library.srcs]).to_list()
    if not files:
        fail("there is no .%s file to read links from. Give `srcs`, or `deps` that have `srcs` of their own." % extension)
    outlines = depset(transitive = [library.outlines for library in libraries]).to_list()
    resolved = resolve_links(ctx, language = language, files = files, outlines = outlines)
    bindings = depset([(shown_label(ctx.label), resolved.links)])
    providers = resolved.providers + [FormalSubjectInfo(bindings = bindings, models = depset(files), summaries = depset())]
    if not getattr(ctx.attr, "model", None):
        return providers
    return providers + [
        ctx.attr.model[ConfigsInfo],
        TlaBindingInfo(deps = [], events = resolved.events, links = resolved.links, module = ctx.file.model, sources = ctx.attr.sources),
    ]

def _binding_rule(language, extension, info, attrs = {}):
    return rule(
        doc = "A model's links, resolved against source code. The `%s_binding` macro wraps it." % language,
        implementation = lambda ctx: _bind(ctx, language, extension, [dep[info] for dep in ctx.attr.deps]),
        attrs = BINDING_ATTRS | attrs | {
            "deps": attr.label_list(doc = "The libraries that hold `srcs`.", providers = [info]),
            "srcs": attr.label_list(doc = "The files that have the `@link` comments. By default, those of `deps`.", allow_files = True),
        },
        provides = [BindingInfo],
        toolchains = [SOURCE_TOOL],
    )

dafny_binding = _binding_rule("dafny", "dfy", DafnyInfo)
p_binding = _binding_rule("p", "p", PInfo)
quint_binding = _binding_rule("quint", "qnt", QuintInfo, {
    "model": attr.label(doc = "The `quint_model`. Instrumented copies and trace checks need it.", allow_single_file = [".tla"], providers = [ConfigsInfo]),
})
