"""The tests that run TLC."""

load("//rules/private/common:attributes.bzl", "OVERHEAD_MEGABYTES", "check_expect", "expand", "heap_megabytes", "require_positive")
load("//rules/private/common:paths.bzl", "runfile_path")
load(":tla_check_attrs.bzl", "CHECK_ATTRS", "SIMULATE_ATTRS")
load(":tla_model.bzl", "data_file", "libraries_of", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS", "tlc_check_test")

_BARE_EXPECTATIONS = ["pass", "rejected", "property", "deadlock", "assertion", "assumption", "postcondition"]
_NAMED_EXPECTATIONS = ["invariant", "property", "postcondition"]

def _test(ctx, rule_name, search):
    check_expect(ctx.attr.expect, _BARE_EXPECTATIONS, _NAMED_EXPECTATIONS)
    deps = libraries_of(ctx)
    model = prepare_model(ctx, ctx.file.module, deps)
    heap = heap_megabytes(ctx.attr.heap)
    runfiles = ctx.runfiles([model] + ctx.files.data, transitive_files = depset(transitive = [dep.jars for dep in deps]))
    return tlc_check_test(
        ctx,
        rule = rule_name,
        kind = "check",
        request = {
            "data": [data_file(ctx, ctx.file.module, file) for file in ctx.files.data],
            "model": runfile_path(ctx, model),
            "search": search | {
                "env": {name: expand(ctx, "env", value) for name, value in ctx.attr.env.items()},
                "heap_megabytes": heap,
                "jvm_flags": [expand(ctx, "jvm_flags", flag) for flag in ctx.attr.jvm_flags],
                "tlc_flags": [expand(ctx, "tlc_flags", flag) for flag in ctx.attr.tlc_flags],
            },
        },
        runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data]),
    ) + [testing.ExecutionInfo({
        "resources:cpu:{}".format(search["workers"]): "",
        "resources:memory:{}".format(heap + OVERHEAD_MEGABYTES): "",
    })]

def _tla_check_impl(ctx):
    attr = ctx.attr
    if attr.expect != "pass" and (attr.reachable or attr.must_fire or attr.distinct_states != -1):
        fail("`reachable`, `must_fire` and `distinct_states` need a whole search, but the violation in `expect` ends it.")
    if attr.shard_count > 1:
        fail("one search cannot be sharded. Raise `workers`, or use tla_simulate with `shard_count`.")
    return _test(ctx, "tla_check", {
        "distinct_states": None if attr.distinct_states == -1 else require_positive("distinct_states", attr.distinct_states),
        "max_depth": None if attr.max_depth == -1 else require_positive("max_depth", attr.max_depth),
        "state_graph": attr.state_graph,
        "workers": require_positive("workers", attr.workers),
    })

def _tla_simulate_impl(ctx):
    return _test(ctx, "tla_simulate", {
        "simulation": {
            "depth": require_positive("depth", ctx.attr.depth),
            "seed": ctx.attr.seed,
            "traces": require_positive("traces", ctx.attr.traces),
        },
        # Several workers would draw different behaviours each time. Shards are the way to use more cores.
        "workers": 1,
    })

# A test may run on another platform than its build actions, and needs that platform's tools.
_EXEC_GROUPS = {"test": exec_group(toolchains = TOOLCHAINS)}

tla_check_test = rule(
    doc = "Searches every reachable state of a model with TLC. The `tla_check` macro wraps it.",
    implementation = _tla_check_impl,
    attrs = CHECK_ATTRS,
    exec_groups = _EXEC_GROUPS,
    test = True,
    toolchains = TOOLCHAINS,
)

tla_simulate_test = rule(
    doc = "Checks seeded random behaviours of a model with TLC. The `tla_simulate` macro wraps it.",
    implementation = _tla_simulate_impl,
    attrs = SIMULATE_ATTRS,
    exec_groups = _EXEC_GROUPS,
    test = True,
    toolchains = TOOLCHAINS,
)
