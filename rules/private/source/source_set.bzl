"""Indexes source files. C# has a rule of its own, so that only its users fetch .NET."""

load("//rules/private/common:binding_providers.bzl", "SourceSetInfo")
load("//rules/private/common:paths.bzl", "shown_path")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV")
load("//toolchains/shared:requests.bzl", "write_request")

SOURCE_TOOL = Label("//toolchains:source_tools_type")

ROSLYN_ATTRS = {
    "_indexer": attr.label(default = "//tools/source/formal-source/csharp:indexer", cfg = "exec", providers = [CsharpProgramInfo]),
    # What a workload calls to record a trace.
    "_recorders": attr.label_list(
        default = ["//recorders:csharp_recorder", "//tools/source/formal-source/csharp:TlaLinkRuntime.cs"],
        allow_files = True,
    ),
}

def roslyn(ctx, path_of, references = [], referenced_srcs = [], defines = []):
    """Says how to run the C# indexer, for a rule that has `ROSLYN_ATTRS` and the .NET toolchain.

    Args:
        ctx: The rule's context.
        path_of: Gives the path by which the request names a file.
        references: Assemblies beside .NET's own.
        referenced_srcs: C# to compile but not index.
        defines: Preprocessor symbols.

    Returns:
        That part of a request, and the depset of the files that it needs.
    """
    sdk, indexer = ctx.toolchains[DOTNET], ctx.attr._indexer[CsharpProgramInfo]
    referenced_srcs = referenced_srcs + ctx.files._recorders
    request = {
        "bridge": path_of(indexer.assembly),
        "defines": defines,
        "dotnet": path_of(sdk.dotnet),
        "env": DOTNET_ENV,
        "referenced_srcs": [{"path": path_of(file), "shown": shown_path(file)} for file in referenced_srcs],
        "references": [path_of(file) for file in sdk.references + references],
    }
    return request, depset(sdk.references + references + referenced_srcs, transitive = [sdk.files, indexer.files])

def index_sources(ctx, srcs, *, indexing, csharp, defines, referenced_srcs, references):
    """Indexes files, for a rule that has the toolchain `SOURCE_TOOL`.

    Args:
        ctx: The rule's context.
        srcs: The files.
        indexing: See `SourceSetInfo`, as for the rest.
        csharp: Passed on.
        defines: Passed on.
        referenced_srcs: Passed on.
        references: Passed on.

    Returns:
        The providers of a source set.
    """
    index = ctx.actions.declare_file(ctx.label.name + ".sources.json")
    listed = [{"path": file.path, "shown": shown_path(file)} for file in srcs]
    request = write_request(ctx, "index", indexing.request | {"output": index.path, "srcs": listed})
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request.path],
        inputs = depset(srcs + [request], transitive = [indexing.inputs]),
        outputs = [index],
        mnemonic = "SourceIndex",
        progress_message = "Indexing %{label}",
        toolchain = SOURCE_TOOL,
    )
    return [
        DefaultInfo(files = depset(srcs)),
        OutputGroupInfo(_validation = [index], formal_links = [index]),
        SourceSetInfo(
            csharp = csharp,
            defines = defines,
            index = index,
            indexing = indexing,
            referenced_srcs = referenced_srcs,
            references = references,
            srcs = srcs,
        ),
    ]

def _index(ctx, request, inputs, **csharp):
    request = request | {"ignored_macros": ctx.attr.ignored_macros, "language": ctx.attr.language or None}
    return index_sources(ctx, ctx.files.srcs, indexing = struct(request = request, inputs = inputs), **csharp)

def _parsed_source_set_impl(ctx):
    for file in ctx.files.srcs:
        if file.extension == "cs" and not ctx.attr.language:
            fail("{} is C#, which the labels in `srcs` do not show. Set `language = \"csharp\"`.".format(file.short_path))
    return _index(ctx, {}, depset(), csharp = None, defines = [], referenced_srcs = depset(), references = depset())

def _path(file):
    return file.path

def _assemblies(target):
    files = [file for file in target[DefaultInfo].files.to_list() if file.extension == "dll"]
    if not files:
        fail("`references` has {}, which is not a source_set and has no .dll.".format(target.label))
    return files

def _csharp_source_set_impl(ctx):
    sets = [each[SourceSetInfo] for each in ctx.attr.references if SourceSetInfo in each]
    assemblies = [file for each in ctx.attr.references if SourceSetInfo not in each for file in _assemblies(each)]
    references = depset(assemblies, transitive = [each.references for each in sets])
    referenced_srcs = depset(
        [file for each in sets for file in each.srcs if file.extension == "cs"],
        transitive = [each.referenced_srcs for each in sets],
    )
    request, inputs = roslyn(ctx, _path, references.to_list(), referenced_srcs.to_list(), ctx.attr.defines)
    return _index(
        ctx,
        {"roslyn": request},
        inputs,
        csharp = struct(
            sdk = ctx.toolchains[DOTNET],
            instrumenter = ctx.attr._instrumenter[CsharpProgramInfo],
            premise_reader = ctx.attr._premise_reader[CsharpProgramInfo],
        ),
        defines = ctx.attr.defines,
        referenced_srcs = referenced_srcs,
        references = references,
    )

_ATTRS = {
    "ignored_macros": attr.string_list(doc = "C++ macros to read past, with their arguments, such as `GUARDED_BY`."),
    "language": attr.string(
        doc = "The language of all files. By default, each file's extension tells.",
        values = ["", "cpp", "csharp", "go", "java", "python", "rust", "typescript"],
    ),
    "srcs": attr.label_list(doc = "The source files.", allow_files = True, allow_empty = False, mandatory = True),
}

parsed_source_set = rule(
    doc = "Source files in any language but C#. The `source_set` macro wraps it.",
    implementation = _parsed_source_set_impl,
    attrs = _ATTRS,
    provides = [SourceSetInfo],
    toolchains = [SOURCE_TOOL],
)

csharp_source_set = rule(
    doc = "Source files, some or all in C#. The `source_set` macro wraps it.",
    implementation = _csharp_source_set_impl,
    attrs = _ATTRS | ROSLYN_ATTRS | {
        "defines": attr.string_list(doc = "Preprocessor symbols."),
        "references": attr.label_list(doc = "Assemblies and other `source_set`s that the C# uses.", allow_files = True),
        "_instrumenter": attr.label(default = "//tools/source/source-instrument/csharp:roslyn_instrument", cfg = "exec", providers = [CsharpProgramInfo]),
        "_premise_reader": attr.label(default = "//tools/source/source-premises/csharp:roslyn_premises", cfg = "exec", providers = [CsharpProgramInfo]),
    },
    provides = [SourceSetInfo],
    toolchains = [DOTNET, SOURCE_TOOL],
)
