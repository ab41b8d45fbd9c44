"""The tests that run TLC."""

load("//rules/private/common:ahead.bzl", "steering")
load("//rules/private/common:attributes.bzl", "check_expect", "expand", "heap_megabytes", "require_positive")
load("//rules/private/common:budgets.bzl", "WHOLE_MACHINE", "duration_seconds", "reservation", "worker_count")
load("//rules/private/common:claims.bzl", "accepted_doubts")
load("//rules/private/common:flags.bzl", "FlagInfo")
load("//rules/private/common:paths.bzl", "runfile_path")
load(":engine.bzl", "engine_of")
load(":tla_check_attrs.bzl", "CHECK_ATTRS", "COUNTS", "SEED_OF_FLAG", "SIMULATE_ATTRS", "UNSET")
load(":tla_explore.bzl", "ExplorableInfo")
load(":tla_model.bzl", "data_file", "libraries_of", "prepare_model", "prepare_shared_model")
load(":tla_tool.bzl", "TOOLCHAINS", "tlc_check_test", "tlc_search_once")

_DEFAULT_TRACES = 1000
_BARE_EXPECTATIONS = ["pass", "rejected", "property", "deadlock", "assertion", "assumption", "postcondition"]
_NAMED_EXPECTATIONS = ["invariant", "property", "postcondition"]

def _own_budget(attr):
    return {"heap": attr.heap, "workers": attr.workers_choice or ("" if attr.workers == UNSET else str(attr.workers))}

def _test(ctx, rule_name, search, is_once = False):
    attr, own = ctx.attr, _own_budget(ctx.attr)
    check_expect(attr.expect, _BARE_EXPECTATIONS, _NAMED_EXPECTATIONS)
    if attr.expect != "pass" and (attr.reachable or attr.must_fire or search.get("counts")):
        fail("`reachable`, `must_fire` and `distinct_states` need a whole search, but the violation in `expect` ends it.")
    heap = heap_megabytes(own["heap"] or attr._heap[FlagInfo].value)
    workers = worker_count(own["workers"] or attr._workers[FlagInfo].value)
    engine = engine_of(ctx)
    bridge = {"extension": "engine" if engine.tools else None, "tools": engine.tools}
    search = search | engine.request | {
        "duration": duration_seconds(attr.duration),
        "env": {name: expand(ctx, "env", value) for name, value in attr.env.items()},
        "heap_megabytes": WHOLE_MACHINE if is_once else heap,
        "jvm_flags": [expand(ctx, "jvm_flags", flag) for flag in attr.jvm_flags],
        "tlc_flags": [expand(ctx, "tlc_flags", flag) for flag in attr.tlc_flags],
        "workers": WHOLE_MACHINE if is_once else workers,
    }
    deps = libraries_of(ctx)
    stem, model = prepare_shared_model(ctx, deps, [search, steering(accepted_doubts(ctx))]) if is_once else (None, prepare_model(ctx, ctx.file.module, deps))
    request = {
        "data": [data_file(ctx, ctx.file.module, file) for file in ctx.files.data],
        "model": runfile_path(ctx, model),
        "search": search,
    }
    runfiles = ctx.runfiles([model] + ctx.files.data, transitive_files = depset(transitive = [dep.jars for dep in deps]))
    runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in attr.data])
    explorable = [ExplorableInfo(request = request, runfiles = runfiles)]
    if is_once:
        unused = [name for name, value in own.items() if value]
        return tlc_search_once(ctx, rule = rule_name, stem = stem, request = request, runfiles = runfiles, unused = unused, **bridge) + explorable
    providers = tlc_check_test(ctx, rule = rule_name, kind = "check", request = request, runfiles = runfiles, **bridge)
    return providers + explorable + [testing.ExecutionInfo(reservation(workers, heap))]

def _band(attr, name):
    exact, band = getattr(attr, name), getattr(attr, name + "_band")
    if exact != UNSET:
        return [require_positive(name, exact), exact]
    if band and (len(band) != 2 or min(band) < UNSET or (band[1] != UNSET and band[0] > band[1])):
        fail("`{}` must be a number, or a pair of the least and the most.".format(name))
    return [max(band[0], 0), None if band[1] == UNSET else band[1]] if band else None

def _tla_check_impl(ctx):
    attr = ctx.attr
    if attr.search_once and attr.shard_count > 1:
        fail("`search_once` makes the search one action, so it has no shards. Give safety and liveness a target each.")
    return _test(ctx, attr.declared_as, is_once = attr.search_once, search = {
        "counts": {name: _band(attr, name) for name in COUNTS if _band(attr, name)},
        "max_depth": None if attr.max_depth == UNSET else require_positive("max_depth", attr.max_depth),
        "state_graph": attr.state_graph,
    })

def _tla_simulate_impl(ctx):
    attr = ctx.attr
    usual_traces = None if attr.duration else _DEFAULT_TRACES
    return _test(ctx, "tla_simulate", {
        "simulation": {
            "depth": require_positive("depth", attr.depth),
            "seed": attr._seed[FlagInfo].value if attr.seed == SEED_OF_FLAG else attr.seed,
            "shards": max(attr.shard_count, attr.swarm_size),
            "traces": usual_traces if attr.traces == UNSET else require_positive("traces", attr.traces),
        },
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
