"""The programs that `formal links` and `formal symbols` run to read plain files."""

load("//rules/private/common:paths.bzl", "runfile_path")
load("//rules/private/tla:tla_tool.bzl", "TLC_ATTRS", "runnable")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")
load(":source_set.bzl", "CSHARP_TOOLS", "SOURCE_TOOL", "roslyn")

def _reader(ctx, request, files):
    runfiles = ctx.runfiles(transitive_files = files)
    return runnable(ctx, ctx.toolchains, kind = "plain", request = request, runfiles = runfiles, tool = SOURCE_TOOL, extension = "links")

def _source_reader_impl(ctx):
    return _reader(ctx, {}, depset())

def _csharp_reader_impl(ctx):
    request, files = roslyn(ctx.attr._csharp_tools, lambda file: runfile_path(ctx, file))
    return _reader(ctx, {"roslyn": request}, files)

source_reader = rule(
    implementation = _source_reader_impl,
    attrs = TLC_ATTRS,
    executable = True,
    toolchains = [JDK, TLC, SOURCE_TOOL],
)

csharp_reader = rule(
    implementation = _csharp_reader_impl,
    attrs = TLC_ATTRS | {"_csharp_tools": attr.label(default = CSHARP_TOOLS)},
    executable = True,
    toolchains = [JDK, TLC, SOURCE_TOOL],
)
