"""The tests that run Quint's own evaluator."""

load("//rules/private/common:attributes.bzl", "check_expect", "heap_megabytes", "require_positive")
load("//rules/private/common:budgets.bzl", "reservation")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:flags.bzl", "FlagInfo")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//rules/private/tla:tla_check_attrs.bzl", "SEED_OF_FLAG", "SIMULATE_ATTRS")
load(":quint_tool.bzl", "MACHINE_ATTRS", "MODULE_ATTRS", "NODE", "QUINT", "TOOL", "TOOLCHAINS", "read_sources", "subject")

_ATTRS = CLAIM_ATTRS | {
    "evaluator": attr.label(
        doc = "Quint's Rust evaluator, to use in place of its TypeScript one. It is faster, but its integers have 64 bits.",
        allow_single_file = True,
        cfg = config.exec("test"),
    ),
    "heap": attr.string(doc = "Node's heap, such as `512m` or `4g`. Bazel's scheduler reserves it.", default = "1g"),
    "seed": SIMULATE_ATTRS["seed"],
    "_seed": SIMULATE_ATTRS["_seed"],
}

def _test(ctx, rule_name, kind, request):
    attr, toolchains = ctx.attr, ctx.exec_groups["test"].toolchains
    code, heap = read_sources(ctx, [ctx.file.module]), heap_megabytes(attr.heap)
    node, bundle = toolchains[NODE], toolchains[QUINT].bundle
    evaluator = ctx.file.evaluator
    return check_test(
        ctx,
        rule = rule_name,
        kind = kind,
        request = request | {
            "heap_megabytes": heap,
            "seed": attr._seed[FlagInfo].value if attr.seed == SEED_OF_FLAG else attr.seed,
            "sources": runfile_path(ctx, code),
            "subject": subject(ctx),
        },
        runtime = {"bundle": runfile_path(ctx, bundle), "evaluator": runfile_path(ctx, evaluator) if evaluator else None, "node": runfile_path(ctx, node.node)},
        runfiles = ctx.runfiles([code]),
        tool = TOOL,
        tools = {"quint": bundle} | ({"quint evaluator": evaluator} if evaluator else {}),
        tool_files = node.files,
        digester = TOOL,
    ) + [testing.ExecutionInfo(reservation(1, heap))]

def _quint_test_impl(ctx):
    check_expect(ctx.attr.expect, ["pass", "rejected"], ["test"])
    return _test(ctx, "quint_test", "test", {"match": ctx.attr.match, "samples": require_positive("samples", ctx.attr.samples)})

def _quint_simulate_impl(ctx):
    attr = ctx.attr
    check_expect(attr.expect, ["pass", "rejected", "assertion"], ["invariant"])
    if attr.expect != "pass" and attr.witnesses:
        fail("`witnesses` need a whole simulation, but the violation in `expect` ends it.")
    return _test(ctx, "quint_simulate", "simulate", {"depth": require_positive("depth", attr.depth), "traces": require_positive("traces", attr.traces)})

# A test may run on another platform than its build actions, and needs that platform's tools.
_EXEC_GROUPS = {"test": exec_group(toolchains = TOOLCHAINS)}

quint_runs_test = rule(
    doc = "Runs a Quint module's tests. The `quint_test` macro wraps it.",
    implementation = _quint_test_impl,
    attrs = MODULE_ATTRS | _ATTRS | {
        "expect": attr.string(doc = "The outcome that makes the test succeed: `pass`, `test:Name`, or `rejected` for any failure.", default = "pass"),
        "match": attr.string(doc = "A regular expression that finds the names of the tests.", default = "Test$"),
        "samples": attr.int(doc = "How often to run a test that makes a random choice.", default = 1000),
    },
    exec_groups = _EXEC_GROUPS,
    test = True,
    toolchains = [TOOL],
)

quint_simulate_test = rule(
    doc = "Checks seeded random behaviours with Quint's evaluator. The `quint_simulate` macro wraps it.",
    implementation = _quint_simulate_impl,
    attrs = MACHINE_ATTRS | _ATTRS | {
        "depth": attr.int(doc = "The most steps in one behaviour.", default = 20),
        "expect": attr.string(doc = "The outcome that makes the test succeed: `pass`, `invariant:Name`, `assertion`, or `rejected` for either.", default = "pass"),
        "traces": attr.int(doc = "How many behaviours to draw, over all shards.", default = 1000),
    },
    exec_groups = _EXEC_GROUPS,
    test = True,
    toolchains = [TOOL],
)
