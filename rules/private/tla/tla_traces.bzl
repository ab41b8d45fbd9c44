"""The build action that writes a model's behaviours as ITF traces."""

load("//rules/private/common:attributes.bzl", "BY_CHOICE", "expand", "heap_megabytes", "require_positive")
load("//rules/private/common:claims.bzl", "subject_of")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:optional_apalache.bzl", "OPTIONAL_APALACHE", "apalache_jar")
load(":apalache_runtime.bzl", "APALACHE_RUNTIME_ATTRS", "apalache_runtime")
load(":tla_check_attrs.bzl", "FROM_CONFIG", "MODEL_ATTRS")
load(":tla_macros.bzl", "model_target")
load(":tla_model.bzl", "data_file", "libraries_of", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS", "run_action")

REPLAY_TOOL = Label("//toolchains:replay_tools_type")

TraceCoverageInfo = provider(doc = "For `bazel coverage`.", fields = {"files": "list[File]: what the traces cover, as LCOV."})

_UNSET = -1

# What `length` and `count` are by default. None is no limit.
_STRATEGIES = {
    "counterexamples": struct(length = 10, count = 1, predicates = "invariant"),
    "goals": struct(length = None, count = None, predicates = "goals"),
    "random": struct(length = 100, count = 100, predicates = None),
    "transitions": struct(length = None, count = None, predicates = None),
}

# With Apalache each step costs more than the last, so by default walks are few, and all traces short.
_APALACHE_LIMIT = 10

_MAX_TRANSITIONS = 1000000

def _refuse_checks(attr):
    """Traces check nothing. Values that ask for nothing are taken, so that a check's attributes can be shared."""
    if attr.invariants:
        fail("tla_traces checks no `invariants`: give them to a tla_check. For traces that violate one, set `invariant`.")
    if attr.properties:
        fail("tla_traces checks no `properties`: give them to a tla_check.")
    if attr.check_deadlock == "true" or (attr.check_deadlock == BY_CHOICE and attr.deadlock_choice):
        fail("tla_traces does not look for deadlock, where a trace just ends. Give `check_deadlock` to a tla_check.")
    if attr.symmetry:
        fail("tla_traces uses no `symmetry`, since a program need not treat symmetric values alike. Remove it.")

def _check_attributes(attr, strategy):
    _refuse_checks(attr)
    is_symbolic = attr.engine == "apalache"
    if attr.cinit and not is_symbolic:
        fail("`cinit` needs `engine = \"apalache\"`. With TLC, give the values in `constants` or in the cfg.")
    if is_symbolic and strategy == "transitions":
        fail("Apalache builds no state graph, so `strategy` must be \"counterexamples\", \"goals\" or \"random\".")
    if is_symbolic and (attr.data or attr.env):
        fail("`data` and `env` need `engine = \"tlc\"`. Under Apalache, a model reads no files and no environment.")
    for name, details in _STRATEGIES.items():
        if details.predicates and getattr(attr, details.predicates) and name != strategy:
            fail("`{}` needs `strategy = \"{}\"`, and the strategy is \"{}\".".format(details.predicates, name, strategy))
        if details.predicates and not getattr(attr, details.predicates) and name == strategy:
            fail("`strategy = \"{}\"` needs `{}`.".format(name, details.predicates))
    if strategy == "goals" and attr.count != _UNSET:
        fail("`count` does not go with `strategy = \"goals\"`, which writes one trace for each goal.")
    if attr.view not in [FROM_CONFIG, ""] and (strategy == "random" or (is_symbolic and strategy == "goals")):
        fail("`view` does not go with `strategy = \"{}\"`, for which {} compares no states.".format(strategy, attr.engine))
    if attr.max_transitions != _UNSET and (is_symbolic or strategy == "random"):
        fail("`max_transitions` limits a state graph, and neither random walks nor Apalache build one. Remove it.")

def _usual_strategy(attr):
    if attr.engine == "tlc":
        return "transitions"
    return "counterexamples" if attr.invariant else "goals" if attr.goals else "random"

def _positive(attr, name, default):
    return default if getattr(attr, name) == _UNSET else require_positive(name, getattr(attr, name))

def _tla_traces_impl(ctx):
    attr, strategy = ctx.attr, ctx.attr.strategy or _usual_strategy(ctx.attr)
    _check_attributes(attr, strategy)
    deps, usual = libraries_of(ctx), _STRATEGIES[strategy]
    apalache = apalache_runtime(ctx, ctx.toolchains, apalache_jar(ctx, ctx.toolchains)) if attr.engine == "apalache" else {}
    if apalache:
        usual = struct(length = _APALACHE_LIMIT, count = min(usual.count or 1, _APALACHE_LIMIT), predicates = usual.predicates)
    symbolic = {"cinit": attr.cinit or None, "purpose": "traces"} if apalache else None
    model = prepare_model(ctx, ctx.file.module, deps, symbolic, reachable = [attr.invariant] if attr.invariant else attr.goals)
    jars = depset(transitive = [dep.jars for dep in deps]).to_list()
    traces = ctx.actions.declare_directory(ctx.label.name)
    measures = ctx.configuration.coverage_enabled and not apalache
    coverage = [ctx.actions.declare_file(ctx.label.name + ".coverage.dat")] if measures else []
    run_action(
        ctx,
        kind = "traces",
        request = {
            "apalache": {name: file.path for name, file in apalache.items()} or None,
            "data": [data_file(ctx, ctx.file.module, file) | {"path": file.path} for file in ctx.files.data],
            "jars": {runfile_path(ctx, jar): jar.path for jar in jars},
            "model": model.path,
            "options": {
                "actions": attr.actions,
                "count": _positive(attr, "count", usual.count),
                "coverage_file": coverage[0].path if coverage else None,
                "length": _positive(attr, "length", usual.length),
                "max_transitions": _positive(attr, "max_transitions", _MAX_TRANSITIONS),
                "param_vars": attr.param_vars,
                "search": {
                    "env": {name: expand(ctx, "env", value) for name, value in attr.env.items()},
                    "heap_megabytes": heap_megabytes(attr.heap),
                    "jvm_flags": [expand(ctx, "jvm_flags", flag) for flag in attr.jvm_flags],
                },
                "seed": attr.seed,
                "strategy": strategy,
            },
            "output": traces.path,
            "predicate_attribute": "`{}`".format(usual.predicates),
        },
        inputs = [model] + jars + ctx.files.data + apalache.values(),
        libraries = depset(),
        outputs = [traces] + coverage,
        mnemonic = "TlaTraces",
        progress_message = "Generating the traces of %{label}",
        tool = REPLAY_TOOL,
        extension = "replay",
    )
    return [DefaultInfo(files = depset([traces]), runfiles = ctx.runfiles([traces])), subject_of(ctx), TraceCoverageInfo(files = coverage)]

_ATTRS = {name: value for name, value in MODEL_ATTRS.items() if name not in ["expect", "tlc_flags"]} | {
    "actions": attr.string_list(doc = "Definitions that name a step even though they are a choice of other definitions."),
    "cinit": attr.string(doc = "For Apalache: a predicate on the constants, as a name or an expression."),
    "count": attr.int(doc = "The number of random walks, or the most traces of another strategy.", default = _UNSET),
    "engine": attr.string(doc = "The checker that generates.", default = "tlc", values = ["apalache", "tlc"]),
    "goals": attr.string_list(doc = "For `goals`: state predicates to reach. Each is a name or an expression."),
    "invariant": attr.string(doc = "For `counterexamples`: the predicate to violate, as a name or an expression."),
    "length": attr.int(doc = "The most steps in one trace.", default = _UNSET),
    "max_transitions": attr.int(doc = "The largest state graph to explore. By default 1,000,000.", default = _UNSET),
    "param_vars": attr.string_list(doc = "Variables in which the spec itself records each step's arguments."),
    "seed": attr.int(doc = "Decides the random walks, and the order in which transitions are taken."),
    "strategy": attr.string(doc = "Which traces to write. With TLC, by default `transitions`.", values = [""] + _STRATEGIES.keys()),
} | {
    # Their defaults leave out what the cfg says of checking.
    "check_deadlock": attr.string(default = "false", values = ["true", "false", BY_CHOICE]),
    "invariants": attr.string_list(),
    "properties": attr.string_list(),
    "symmetry": attr.string(),
}

tlc_traces = rule(implementation = _tla_traces_impl, attrs = _ATTRS, toolchains = TOOLCHAINS + [REPLAY_TOOL])

# A rule of its own, since asking for Apalache fetches it.
apalache_traces = rule(
    implementation = _tla_traces_impl,
    attrs = _ATTRS | APALACHE_RUNTIME_ATTRS,
    toolchains = TOOLCHAINS + [REPLAY_TOOL, OPTIONAL_APALACHE],
)

def tla_traces(name, module, goals = None, invariant = None, engine = "tlc", **kwargs):
    """A directory of ITF traces of a model, which has the same bytes on every build.

    Args:
        name: The target's name, and the directory's.
        module: The root module. It may be in one of `deps`, or stand alone.
        goals: For `strategy = "goals"`: state predicates, each of which gets a shortest path.
        invariant: For `strategy = "counterexamples"`: the predicate that the traces violate.
        engine: `tlc`, or `apalache`, whose `strategy` by default follows from `goals` or `invariant`, and is else `random`.
        **kwargs: `strategy`, `cinit`, `length`, `count`, `seed`, `view`, `actions`, `param_vars`, `max_transitions`, the
            attributes with which `tla_check` describes a model, and common attributes.
    """
    if "reachable" in kwargs:
        fail("tla_traces has no `reachable`. Use `goals`, with `strategy = \"goals\"`.")

    # A macro cannot look inside a select(), but it can print one.
    traces = apalache_traces if '"apalache"' in repr(engine) else tlc_traces
    model_target(traces, name, module, kwargs | {"engine": engine, "goals": goals, "invariant": invariant})
