"""The test that modules are formatted, and the program that formats them."""

load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_path")
load("//rules/private/common:run_group.bzl", "run_group")
load(":tla_tool.bzl", "TLC_ATTRS", "TOOLCHAINS", "runnable", "tlc_check_test")

_TOOL = Label("//toolchains:format_tools_type")

def _tla_format_test_impl(ctx):
    return tlc_check_test(
        ctx,
        rule = "tla_format_test",
        kind = "check",
        request = {"srcs": {shown_path(file): runfile_path(ctx, file) for file in ctx.files.srcs}},
        runfiles = ctx.runfiles(ctx.files.srcs),
        tool = _TOOL,
        extension = "format",
    )

tla_format_test = rule(
    doc = "A test that `formal fmt` would leave the modules as they are.",
    implementation = _tla_format_test_impl,
    attrs = CLAIM_ATTRS | {
        "srcs": attr.label_list(doc = "The modules.", allow_files = [".tla"], mandatory = True),
        "tlc": TLC_ATTRS["tlc"],
    },
    exec_groups = {"test": exec_group(toolchains = TOOLCHAINS + [_TOOL])},
    test = True,
    toolchains = TOOLCHAINS,
)

def _formatter_impl(ctx):
    toolchains = ctx.exec_groups["run"].toolchains
    return runnable(ctx, toolchains, kind = "rewrite", request = {}, runfiles = ctx.runfiles(), tool = _TOOL, extension = "format")

formatter = rule(implementation = _formatter_impl, attrs = TLC_ATTRS, exec_groups = run_group(TOOLCHAINS + [_TOOL]), executable = True)
