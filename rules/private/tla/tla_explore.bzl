"""The `.explore` target of a check."""

load("//rules/private/common:run_group.bzl", "run_group")
load(":tla_tool.bzl", "TLC_ATTRS", "TOOLCHAINS", "runnable")

_TOOL = Label("//toolchains:explore_tools_type")

ExplorableInfo = provider(
    doc = "A check's model.",
    fields = {"request": "dict: `model`, `data` and `search`.", "runfiles": "The files that it names."},
)

def _tla_explore_impl(ctx):
    check, label = ctx.attr.check[ExplorableInfo], ctx.attr.check.label
    return runnable(
        ctx,
        ctx.exec_groups["run"].toolchains,
        kind = "explore",
        request = check.request | {"test_logs": "/".join([part for part in [label.workspace_root, label.package, label.name] if part])},
        runfiles = check.runfiles,
        tool = _TOOL,
        extension = "explore",
    )

tla_explore = rule(
    doc = "When run, opens a prompt for stepping through a check's model.",
    implementation = _tla_explore_impl,
    attrs = TLC_ATTRS | {"check": attr.label(providers = [ExplorableInfo], mandatory = True)},
    exec_groups = run_group(TOOLCHAINS + [_TOOL]),
    executable = True,
)
