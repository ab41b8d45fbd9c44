"""The test that drives a program through traces."""

load("//rules/private/common:attributes.bzl", "check_expect", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM", "check_test")
load("//rules/private/common:driver.bzl", "DRIVER_ATTRS", "driver_of")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_label", "shown_path")
load("//rules/private/common:selects.bzl", "is_list")
load("//toolchains/shared:tlc.bzl", "TOOL")
load(":tla_traces.bzl", "REPLAY_TOOL", "TraceCoverageInfo")

def _tla_replay_check_impl(ctx):
    attr, driver = ctx.attr, driver_of(ctx, [ctx.file._python_library])
    check_expect(attr.expect, ["pass", "rejected", "mismatch"], ["mismatch"])
    coverage = [file for each in attr.traces if TraceCoverageInfo in each for file in each[TraceCoverageInfo].files]
    return check_test(
        ctx,
        rule = "tla_replay_check",
        kind = "replay",
        request = {
            "coverage": [runfile_path(ctx, file) for file in coverage],
            "driver": driver.request | {
                "shown": shown_label(attr.driver.label),
                "step_timeout": require_positive("step_timeout", attr.step_timeout),
            },
            "ignore_vars": attr.ignore_vars,
            "param_vars": attr.param_vars,
            "traces": [{"runfile": runfile_path(ctx, file), "shown": shown_path(file)} for file in ctx.files.traces],
        },
        runfiles = ctx.runfiles(ctx.files.traces + coverage).merge(driver.runfiles),
        tool = REPLAY_TOOL,
    )

tla_replay_check_test = rule(
    doc = "Drives a program through ITF traces, and compares its state at every step. The `tla_replay_check` macro wraps it.",
    implementation = _tla_replay_check_impl,
    attrs = CLAIM_ATTRS | DRIVER_ATTRS | {
        "expect": attr.string(
            doc = "The outcome that makes the test succeed: `pass`, `mismatch` or `mismatch:Action`.",
            default = "pass",
        ),
        "ignore_vars": attr.string_list(doc = "Variables that are not compared, and that the driver need not report."),
        "param_vars": attr.string_list(doc = "Variables that hold each step's arguments, if the traces do not say."),
        "step_timeout": attr.int(doc = "The seconds that the driver has for one answer, and to start.", default = 30),
        "traces": attr.label_list(doc = "`tla_traces` targets and ITF files.", allow_files = True),
        "_python_library": attr.label(default = "//drivers:python", allow_single_file = True),
    },
    # The second type keeps the test on a platform that can run the driver.
    exec_groups = {"test": exec_group(toolchains = [REPLAY_TOOL] + TEST_PLATFORM)},
    test = True,
    toolchains = [TOOL],
)

def tla_replay_check(name, traces, driver, **kwargs):
    """A test that drives a program through a model's behaviours, and compares its state at every step.

    Args:
        name: The target's name.
        traces: `tla_traces` targets and ITF files, or just one.
        driver: The program that speaks the replay protocol.
        **kwargs: The attributes of `tla_replay_check_test`, and those common to all tests, such as `shard_count`.
    """
    if type(traces) == "select" and not is_list(traces):
        native.alias(name = name + ".traces", actual = traces, tags = ["manual"], testonly = True, visibility = ["//visibility:private"])
        traces = name + ".traces"
    traces = [traces] if type(traces) in ["string", "Label"] else traces
    tla_replay_check_test(name = name, traces = traces, driver = driver, **kwargs)
