"""The programs that `formal links` and `formal symbols` run to read plain files."""

load("//rules/private/common:paths.bzl", "runfile_path")
load("//rules/private/common:run_group.bzl", "run_group")
load("//rules/private/tla:tla_tool.bzl", "TLC_ATTRS", "runnable")
load("//toolchains/shared:csharp.bzl", "DOTNET")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")
load(":source_set.bzl", "CSHARP_TOOLS", "SOURCE_TOOL", "roslyn_on")

def _reader(ctx, request, files):
    runfiles = ctx.runfiles(transitive_files = files)
    return runnable(ctx, ctx.exec_groups["run"].toolchains, kind = "plain", request = request, runfiles = runfiles, tool = SOURCE_TOOL, extension = "links")

def _source_reader_impl(ctx):
    return _reader(ctx, {}, depset())

def _csharp_reader_impl(ctx):
    request, files = roslyn_on(ctx, ctx.exec_groups["run"].toolchains[DOTNET], ctx.attr._csharp_tools, lambda file: runfile_path(ctx, file))
    return _reader(ctx, {"roslyn": request}, files)

source_reader = rule(
    implementation = _source_reader_impl,
    attrs = TLC_ATTRS,
    exec_groups = run_group([JDK, TLC, SOURCE_TOOL]),
    executable = True,
)

csharp_reader = rule(
    implementation = _csharp_reader_impl,
    attrs = TLC_ATTRS | {"_csharp_tools": attr.label(default = CSHARP_TOOLS)},
    exec_groups = run_group([DOTNET, JDK, TLC, SOURCE_TOOL]),
    executable = True,
    toolchains = [DOTNET],
)
