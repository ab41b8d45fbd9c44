"""Indexes source files. A set depends on .NET only if its files turn out to have C#."""

load("//rules/private/common:binding_providers.bzl", "SourceSetInfo")
load("//rules/private/common:paths.bzl", "input_file", "shown_path")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo", "DOTNET", "DOTNET_ENV", "compile_csharp")
load("//toolchains/shared:requests.bzl", "write_request")

SOURCE_TOOL = Label("//toolchains:source_tools_type")

_CsharpToolsInfo = provider(
    doc = "What reads C#.",
    fields = {
        "indexer": "CsharpProgramInfo",
        "instrumenter": "CsharpProgramInfo",
        "premise_reader": "CsharpProgramInfo",
        "recorders": "list[File]: what a workload calls to record a trace.",
        "sdk": "The .NET toolchain.",
    },
)

def _csharp_tools_impl(ctx):
    return _CsharpToolsInfo(
        indexer = ctx.attr._indexer[CsharpProgramInfo],
        instrumenter = ctx.attr._instrumenter[CsharpProgramInfo],
        premise_reader = ctx.attr._premise_reader[CsharpProgramInfo],
        recorders = ctx.files._recorders,
        sdk = ctx.toolchains[DOTNET],
    )

csharp_tools = rule(
    implementation = _csharp_tools_impl,
    attrs = {
        "_indexer": attr.label(default = "//tools/source/formal-source/csharp:indexer", cfg = "exec"),
        "_instrumenter": attr.label(default = "//tools/source/source-instrument/csharp:roslyn_instrument", cfg = "exec"),
        "_premise_reader": attr.label(default = "//tools/source/source-premises/csharp:roslyn_premises", cfg = "exec"),
        "_recorders": attr.label_list(
            default = ["//recorders:csharp_recorder", "//tools/source/formal-source/csharp:TlaLinkRuntime.cs"],
            allow_files = True,
        ),
    },
    toolchains = [DOTNET, SOURCE_TOOL],
)

CSHARP_TOOLS = Label(":csharp_tools")

def roslyn_on(ctx, sdk, tools, path_of):
    """Like `roslyn`, for the .NET toolchain `sdk` of the platform where it will run. The rule must request `DOTNET`.

    Args:
        ctx: The rule's context.
        sdk: That toolchain.
        tools: The target `CSHARP_TOOLS`.
        path_of: Gives the path by which the request names a file.

    Returns:
        What `roslyn` does.
    """
    built = tools[_CsharpToolsInfo]

    # Roslyn's libraries hold machine code, and .NET looks for them beside the assembly, with links followed.
    indexer = built.indexer if sdk.roslyn == built.sdk.roslyn else compile_csharp(ctx, runs_on = sdk, **built.indexer.recipe)
    return _roslyn(sdk, indexer, path_of, [], built.recorders, [])

def roslyn(tools, path_of, references = [], referenced_srcs = [], defines = []):
    """Says how to run the C# indexer.

    Args:
        tools: The target `CSHARP_TOOLS`.
        path_of: Gives the path by which the request names a file.
        references: Assemblies beside .NET's own.
        referenced_srcs: C# to compile but not index.
        defines: Preprocessor symbols.

    Returns:
        That part of a request, and the depset of the files that it needs.
    """
    built = tools[_CsharpToolsInfo]
    return _roslyn(built.sdk, built.indexer, path_of, references, referenced_srcs + built.recorders, defines)

def _roslyn(sdk, indexer, path_of, references, referenced_srcs, defines):
    request = {
        "bridge": path_of(indexer.assembly),
        "defines": defines,
        "dotnet": path_of(sdk.dotnet),
        "env": DOTNET_ENV,
        "referenced_srcs": [{"path": path_of(file), "shown": shown_path(file)} for file in referenced_srcs],
        "references": [path_of(file) for file in sdk.references + references],
    }
    return request, depset(sdk.references + references + referenced_srcs, transitive = [sdk.files, indexer.files])

def index_sources(ctx, srcs, *, indexing, csharp, defines, referenced_srcs, references, origins = {}):
    """Indexes files, for a rule that has the toolchain `SOURCE_TOOL`.

    Args:
        ctx: The rule's context.
        srcs: The files.
        indexing: See `SourceSetInfo`, as for the rest.
        csharp: Passed on.
        defines: Passed on.
        referenced_srcs: Passed on.
        references: Passed on.
        origins: Passed on.

    Returns:
        The providers of a source set.
    """
    index = ctx.actions.declare_file(ctx.label.name + ".sources.json")
    listed = [input_file(file) for file in srcs]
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
            origins = origins,
            referenced_srcs = referenced_srcs,
            references = references,
            srcs = srcs,
        ),
    ]

def _csharp_files(srcs, language):
    return [file for file in srcs if language == "csharp" or (not language and file.extension == "cs")]

def compilations(sets, program):
    """Says how to run another Roslyn program on source sets.

    Args:
        sets: `SourceSetInfo`s. Those without C# are left out.
        program: `instrumenter` or `premise_reader`.

    Returns:
        A part of a request for each set, and the depsets of the files that they need.
    """
    requests, inputs = [], []
    for each in sets:
        if each.csharp:
            bridge, request = getattr(each.csharp, program), each.indexing.request
            srcs = [input_file(file) for file in _csharp_files(each.srcs, request["language"])]
            requests.append(request["roslyn"] | {"bridge": bridge.assembly.path, "srcs": srcs})
            inputs += [each.indexing.inputs, bridge.files]
    return requests, inputs

def _path(file):
    return file.path

def _assemblies(target):
    files = [file for file in target[DefaultInfo].files.to_list() if file.extension == "dll"]
    if not files:
        fail("`references` has {}, which is not a source_set and has no .dll.".format(target.label))
    return files

def _source_set_impl(ctx):
    for key in ["references", "defines"]:
        if getattr(ctx.attr, key) and not ctx.attr.csharp_tools:
            fail("`{}` is only for C#, and `srcs` has none.".format(key))
    sets = [each[SourceSetInfo] for each in ctx.attr.references if SourceSetInfo in each]
    assemblies = [file for each in ctx.attr.references if SourceSetInfo not in each for file in _assemblies(each)]
    references = depset(assemblies, transitive = [each.references for each in sets])
    referenced_srcs = depset(
        [file for each in sets for file in each.srcs if file.extension == "cs"],
        transitive = [each.referenced_srcs for each in sets],
    )
    request, inputs = {"ignored_macros": ctx.attr.ignored_macros, "language": ctx.attr.language or None}, depset()
    if ctx.attr.csharp_tools:
        request["roslyn"], inputs = roslyn(ctx.attr.csharp_tools, _path, references.to_list(), referenced_srcs.to_list(), ctx.attr.defines)
    return index_sources(
        ctx,
        ctx.files.srcs,
        indexing = struct(request = request, inputs = inputs),
        csharp = ctx.attr.csharp_tools[_CsharpToolsInfo] if ctx.attr.csharp_tools else None,
        defines = ctx.attr.defines,
        referenced_srcs = referenced_srcs,
        references = references,
    )

_FILES_ATTRS = {
    "language": attr.string(
        doc = "The language of all files. By default, each file's extension tells.",
        values = ["", "cpp", "csharp", "go", "java", "python", "rust", "typescript"],
    ),
    "srcs": attr.label_list(doc = "The source files.", allow_files = True, allow_empty = False, mandatory = True),
}

def _has_csharp_impl(ctx):
    return config_common.FeatureFlagInfo(value = str(bool(_csharp_files(ctx.files.srcs, ctx.attr.language))))

# A flag whose value comes from analysis is the one way to let files choose a dependency.
has_csharp = rule(implementation = _has_csharp_impl, attrs = _FILES_ATTRS)

source_set = rule(
    doc = "Source files, indexed. The `source_set` macro wraps it.",
    implementation = _source_set_impl,
    attrs = _FILES_ATTRS | {
        "csharp_tools": attr.label(doc = "Set by the macro.", providers = [_CsharpToolsInfo]),
        "defines": attr.string_list(doc = "Preprocessor symbols of C#."),
        "ignored_macros": attr.string_list(doc = "C++ macros to read past, with their arguments, such as `GUARDED_BY`."),
        "references": attr.label_list(doc = "Assemblies and other `source_set`s that the C# uses.", allow_files = True),
    },
    provides = [SourceSetInfo],
    toolchains = [SOURCE_TOOL],
)
