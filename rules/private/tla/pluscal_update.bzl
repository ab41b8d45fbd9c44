"""The `.update` target of a library or a check."""

load("//rules/private/common:run_group.bzl", "run_group")
load(":tla_tool.bzl", "TLC_ATTRS", "TOOLCHAINS", "runnable")

def _pluscal_update_impl(ctx):
    srcs = [file.short_path for file in ctx.files.srcs if file.is_source and not file.owner.repo_name]
    request = {"flags": ctx.attr.pluscal_flags, "srcs": srcs}
    return runnable(ctx, ctx.exec_groups["run"].toolchains, kind = "update", request = request, runfiles = ctx.runfiles())

pluscal_update = rule(
    doc = "When run, writes fresh PlusCal translations into the source tree.",
    implementation = _pluscal_update_impl,
    attrs = TLC_ATTRS | {"srcs": attr.label_list(allow_files = True)},
    exec_groups = run_group(TOOLCHAINS),
    executable = True,
)
