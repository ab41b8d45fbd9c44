"""The tests that run TLC."""

load(":paths.bzl", "runfile_path", "shown_label")
load(":providers.bzl", "TlaInfo")
load(":tla_check_attrs.bzl", "CHECK_ATTRS", "FROM_CONFIG", "SIMULATE_ATTRS")
load(":tla_library.bzl", "input_file")
load(":tla_tool.bzl", "TOOLCHAINS", "pluscal_options", "run_action", "runnable")

_BARE_EXPECTATIONS = ["pass", "property", "deadlock", "assertion", "assumption", "postcondition"]
_NAMED_EXPECTATIONS = ["invariant", "property", "postcondition"]
_ONE_FORMULA = ["spec", "init", "next", "view", "symmetry"]
_SEVERAL_FORMULAS = ["invariants", "properties", "constraints", "action_constraints"]

# What the JVM and our tool use beside the heap.
_OVERHEAD_MEGABYTES = 256

def _check_attributes(attr):
    kind, _, name = attr.expect.partition(":")
    if attr.expect not in _BARE_EXPECTATIONS and not (kind in _NAMED_EXPECTATIONS and name):
        choices = _BARE_EXPECTATIONS + [each + ":Name" for each in _NAMED_EXPECTATIONS]
        fail("`expect` is {}, but must be one of: {}".format(repr(attr.expect), ", ".join(choices)))
    if attr.spec != FROM_CONFIG and (attr.init != FROM_CONFIG or attr.next != FROM_CONFIG):
        fail("`spec` conflicts with `init` and `next`. Give one or the other.")
    for name in attr.constants:
        if name in attr.overrides:
            fail("{} is in both `constants` and `overrides`.".format(name))

def _require_positive(name, value):
    if value < 1:
        fail("`{}` is {}, but must be at least 1.".format(name, value))
    return value

def _heap_megabytes(heap):
    number, megabytes = heap[:-1], {"g": 1024, "m": 1}.get(heap[-1:].lower())
    if not (number.isdigit() and megabytes):
        fail("`heap` is {}, but must be a whole number and a unit, such as \"512m\" or \"4g\".".format(repr(heap)))
    return _require_positive("heap", int(number) * megabytes)

def _prepare_model(ctx, deps):
    sections = {name: [getattr(ctx.attr, name)] for name in _ONE_FORMULA}
    sections |= {name: getattr(ctx.attr, name) for name in _SEVERAL_FORMULAS}
    model = ctx.actions.declare_file(ctx.label.name + ".model.json")
    run_action(
        ctx,
        kind = "prepare",
        request = {
            "attributes": {
                "check_deadlock": {"false": False, "true": True}.get(ctx.attr.check_deadlock),
                "constants": ctx.attr.constants,
                "must_fire": getattr(ctx.attr, "must_fire", []),
                "overrides": ctx.attr.overrides,
                "reachable": getattr(ctx.attr, "reachable", []),
                "sections": {
                    name: [formula for formula in formulas if formula]
                    for name, formulas in sections.items()
                    if formulas != [FROM_CONFIG]
                },
            },
            "config": input_file(ctx.file.config) if ctx.file.config else None,
            "ignore_layout": ctx.attr.ignore_layout,
            "module": input_file(ctx.file.module),
            "output": model.path,
            "pluscal": pluscal_options(ctx),
        },
        inputs = ctx.files.module + ctx.files.config,
        libraries = depset(transitive = [dep.parsed for dep in deps]),
        outputs = [model],
        mnemonic = "TlaPrepare",
        progress_message = "Preparing the model of %{label}",
    )
    return model

def _expand(ctx, attribute, text):
    # TLC runs in a copy of the runfiles, so a location is a path there.
    text = text.replace("$(location ", "$(rootpath ").replace("$(locations ", "$(rootpaths ")
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, ctx.attr.data), {})

def _data_file(ctx, file):
    """A file goes at its workspace path, and also where it lies from the module, since models name files that way."""
    paths = [file.short_path]
    directory = ctx.file.module.short_path.rpartition("/")[0] if ctx.file.module.is_source else ctx.label.package
    if directory and file.short_path.startswith(directory + "/"):
        paths.append(file.short_path.removeprefix(directory + "/"))

    # A module beside the root would take the place of the one that was parsed.
    return {"paths": [path for path in paths if "/" in path or file.extension != "tla"], "runfile": runfile_path(ctx, file)}

def _test(ctx, rule_name, search):
    _check_attributes(ctx.attr)
    deps = [dep[TlaInfo] for dep in ctx.attr.deps + [ctx.attr.module] if TlaInfo in dep]
    model = _prepare_model(ctx, deps)
    heap = _heap_megabytes(ctx.attr.heap)
    runfiles = ctx.runfiles([model] + ctx.files.data, transitive_files = depset(transitive = [dep.jars for dep in deps]))
    return runnable(
        ctx,
        ctx.exec_groups["test"].toolchains,
        kind = "check",
        request = {
            "data": [_data_file(ctx, file) for file in ctx.files.data],
            "expect": ctx.attr.expect,
            "label": shown_label(ctx.label),
            "model": runfile_path(ctx, model),
            "rule": rule_name,
            "search": search | {
                "env": {name: _expand(ctx, "env", value) for name, value in ctx.attr.env.items()},
                "heap_megabytes": heap,
                "jvm_flags": [_expand(ctx, "jvm_flags", flag) for flag in ctx.attr.jvm_flags],
                "tlc_flags": [_expand(ctx, "tlc_flags", flag) for flag in ctx.attr.tlc_flags],
            },
        },
        runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data]),
    ) + [testing.ExecutionInfo({
        "resources:cpu:{}".format(search["workers"]): "",
        "resources:memory:{}".format(heap + _OVERHEAD_MEGABYTES): "",
    })]

def _tla_check_impl(ctx):
    attr = ctx.attr
    if attr.expect != "pass" and (attr.reachable or attr.must_fire or attr.distinct_states != -1):
        fail("`reachable`, `must_fire` and `distinct_states` need a whole search, but the violation in `expect` ends it.")
    if attr.shard_count > 1:
        fail("one search cannot be sharded. Raise `workers`, or use tla_simulate with `shard_count`.")
    return _test(ctx, "tla_check", {
        "allow_liveness_with_symmetry": attr.allow_liveness_with_symmetry,
        "distinct_states": None if attr.distinct_states == -1 else _require_positive("distinct_states", attr.distinct_states),
        "max_depth": None if attr.max_depth == -1 else _require_positive("max_depth", attr.max_depth),
        "state_graph": attr.state_graph,
        "workers": _require_positive("workers", attr.workers),
    })

def _tla_simulate_impl(ctx):
    return _test(ctx, "tla_simulate", {
        "simulation": {
            "depth": _require_positive("depth", ctx.attr.depth),
            "seed": ctx.attr.seed,
            "traces": _require_positive("traces", ctx.attr.traces),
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
