"""The test that explores a P model's schedules, and the program that replays one."""

load("//rules/private/common:attributes.bzl", "check_expect", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_label")
load("//rules/private/common:run_group.bzl", "run_group")
load("//toolchains/shared:requests.bzl", "write_request")
load(":p_tool.bzl", "P_TOOL", "RUNTIME_ATTRS", "RUN_TOOLCHAINS", "TOOLCHAINS", "p_test", "runtime")

_NAMED_EXPECTATIONS = ["safety", "liveness", "unhandled_event", "runtime_error"]

# The default `strategy_bound` of each. P's other strategies draw on chance that no seed fixes.
_STRATEGIES = {"fairpct": 10, "pct": 10, "pos": 0, "probabilistic": 3, "random": 0}

# P tells that a spec stays hot by a share of the bound, and takes 0 to mean never.
_FEWEST_STEPS = 10

TEST_CASE_ATTRS = {
    "expect": attr.string(
        doc = """The outcome that makes the test succeed: `pass`, `rejected`, `deadlock`, or one of `safety`, `liveness`,
        `unhandled_event` and `runtime_error`, alone or before `:Name`.""",
        default = "pass",
    ),
    "seed": attr.int(doc = "Fixes the schedules.", default = 1),
    "test_cases": attr.string_list(doc = "The exact names of the test cases to run. By default, all."),
}

def check_test_case_attributes(attr):
    """Fails unless the `TEST_CASE_ATTRS` are well-formed."""
    check_expect(attr.expect, ["pass", "rejected", "deadlock"] + _NAMED_EXPECTATIONS, _NAMED_EXPECTATIONS)
    if attr.seed < 0:
        fail("`seed` is {}, but must not be negative.".format(attr.seed))

def _test_logs(label):
    """Returns where Bazel leaves a test's results, from the workspace's root."""
    return "/".join([part for part in ["bazel-testlogs", label.workspace_root, label.package, label.name] if part])

def _p_check_impl(ctx):
    attr = ctx.attr
    check_test_case_attributes(attr)
    if attr.strategy_bound != -1 and not _STRATEGIES[attr.strategy]:
        fail("`strategy_bound` has no effect on the strategy `{}`.".format(attr.strategy))
    if attr.max_steps < _FEWEST_STEPS:
        fail("`max_steps` is {}, but must be at least {}.".format(attr.max_steps, _FEWEST_STEPS))
    return p_test(ctx, rule = "p_check", kind = "check", request = {
        "search": {
            "max_steps": attr.max_steps,
            "schedules": require_positive("schedules", attr.schedules),
            "seed": attr.seed,
            "strategy": attr.strategy,
            "strategy_bound": _STRATEGIES[attr.strategy] if attr.strategy_bound == -1 else require_positive("strategy_bound", attr.strategy_bound),
        },
        "test_cases": attr.test_cases,
        "test_logs": _test_logs(ctx.label),
    })

p_check_test = rule(
    doc = "Runs a P model's test cases on seeded schedules. The `p_check` macro wraps it.",
    implementation = _p_check_impl,
    attrs = RUNTIME_ATTRS | CLAIM_ATTRS | TEST_CASE_ATTRS | {
        "allow_cut_schedules": attr.bool(doc = "Whether the check may pass although schedules reach `max_steps`, as in a model that never ends. It accepts the doubt `cut_schedules`."),
        "max_steps": attr.int(doc = "The most steps in a schedule. A spec that is hot for half as many violates liveness.", default = 100000),
        "schedules": attr.int(doc = "How many schedules to run of each test case, over all shards.", default = 1000),
        "strategy": attr.string(doc = "How to choose the next machine.", default = "random", values = _STRATEGIES.keys()),
        "strategy_bound": attr.int(
            doc = "Priority switches for `pct` and `fairpct` (by default 10), or coin flips for `probabilistic` (3).",
            default = -1,
        ),
    },
    exec_groups = {"test": exec_group(toolchains = RUN_TOOLCHAINS)},
    test = True,
    toolchains = TOOLCHAINS,
)

def _p_replay_impl(ctx):
    toolchains = ctx.exec_groups["run"].toolchains
    needs = runtime(ctx, toolchains)
    request = write_request(ctx, "replay", needs.request | {"label": shown_label(ctx.label), "test_logs": _test_logs(ctx.label.same_package_label(ctx.attr.check))})
    binary = toolchains[P_TOOL].binary
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = binary, is_executable = True)
    return [
        DefaultInfo(executable = executable, runfiles = ctx.runfiles(needs.model + [request], transitive_files = needs.tool_files)),
        RunEnvironmentInfo(environment = {"FORMAL_REQUEST": runfile_path(ctx, request)}),
    ]

p_replay = rule(
    doc = "Replays a schedule on today's model. The `p_check` macro declares one.",
    implementation = _p_replay_impl,
    attrs = RUNTIME_ATTRS | {"check": attr.string(doc = "The name of the test whose schedule it takes by default.", mandatory = True)},
    exec_groups = run_group(RUN_TOOLCHAINS),
    executable = True,
    toolchains = TOOLCHAINS,
)
