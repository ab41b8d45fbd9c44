"""The test that runs Apalache."""

load("//rules/private/common:attributes.bzl", "check_expect", "heap_megabytes")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:optional_apalache.bzl", "OPTIONAL_APALACHE", "apalache_jar")
load(":apalache_runtime.bzl", "APALACHE_RUNTIME_ATTRS", "apalache_runtime")
load(":tla_check_attrs.bzl", "FROM_CONFIG", "MODEL_ATTRS")
load(":tla_macros.bzl", "model_target")
load(":tla_model.bzl", "libraries_of", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS")

_TOOL = Label("//toolchains:apalache_tools_type")
_UNSET = -1
_DEFAULT_LENGTH = 10

# The solver's memory is outside the heap.
_OVERHEAD_MEGABYTES = 1024

# What `expect` can be, without a name and with one.
_EXPECTATIONS = {
    "bounded": (["pass", "rejected", "property", "deadlock", "assumption"], ["invariant", "property"]),
    "inductive": (["pass", "rejected", "assumption", "induction:base", "induction:step", "induction:implication"], ["invariant"]),
    "typecheck": (["pass", "rejected", "type_error"], []),
}

_FORMULAS = ["action_constraints", "cinit", "config", "constants", "constraints", "init", "invariants", "next", "overrides", "spec", "symmetry", "view"]

# The modes in which an attribute means something.
_MODES_OF = {name: ["bounded", "inductive"] for name in _FORMULAS + ["apalache_flags", "check_deadlock", "only_listed", "smt_timeout"]} | {
    "inductive_invariant": ["inductive"],
    "properties": ["bounded"],
}

def _check_attributes(attr):
    for name, modes in _MODES_OF.items():
        if attr.mode not in modes and getattr(attr, name) and getattr(attr, name) not in [FROM_CONFIG, [FROM_CONFIG]]:
            fail("`{}` has no meaning with `mode = \"{}\"`. It needs the mode {}.".format(name, attr.mode, " or ".join(modes)))
    if attr.length != _UNSET and attr.mode != "bounded":
        fail("`length` has no meaning with `mode = \"{}\"`. It needs the mode bounded.".format(attr.mode))
    if attr.mode == "inductive" and not attr.inductive_invariant:
        fail("`mode = \"inductive\"` needs `inductive_invariant`.")
    if attr.length < _UNSET or attr.smt_timeout < 0:
        fail("`length` and `smt_timeout` cannot be negative.")
    if attr.shard_count > 1:
        fail("one search cannot be sharded. Give each invariant a target of its own.")
    check_expect(attr.expect, *_EXPECTATIONS[attr.mode])

def _apalache_check_impl(ctx):
    attr, toolchains = ctx.attr, ctx.exec_groups["test"].toolchains
    _check_attributes(attr)
    runtime = apalache_runtime(ctx, toolchains, apalache_jar(ctx, toolchains))
    model = prepare_model(ctx, ctx.file.module, libraries_of(ctx), symbolic = {
        "cinit": attr.cinit or None,
        "inductive_invariant": attr.inductive_invariant or None,
        "purpose": "typecheck" if attr.mode == "typecheck" else "check",
    })
    heap = heap_megabytes(attr.heap)
    return check_test(
        ctx,
        rule = "apalache_check",
        kind = "check",
        request = {
            "apalache_flags": attr.apalache_flags,
            "heap_megabytes": heap,
            "jvm_flags": attr.jvm_flags,
            "length": _DEFAULT_LENGTH if attr.length == _UNSET else attr.length,
            "mode": attr.mode,
            "model": runfile_path(ctx, model),
            "runtime": {name: runfile_path(ctx, file) for name, file in runtime.items()},
            "smt_timeout": attr.smt_timeout,
        },
        runfiles = ctx.runfiles([model]),
        tool = _TOOL,
        tools = {"apalache": runtime["jar"], "apalache launcher": runtime["launcher"], "java": runtime["java"]},
        tool_files = toolchains[JDK].files,
    ) + [testing.ExecutionInfo({"resources:memory:{}".format(heap + _OVERHEAD_MEGABYTES): ""})]

apalache_check_test = rule(
    doc = "Checks a model's types, its executions up to a length, or an inductive invariant. The `apalache_check` macro wraps it.",
    implementation = _apalache_check_impl,
    attrs = {name: value for name, value in MODEL_ATTRS.items() if name not in ["data", "env", "tlc_flags"]} | CLAIM_ATTRS | APALACHE_RUNTIME_ATTRS | {
        "apalache_flags": attr.string_list(doc = "More flags for Apalache. Those that could weaken the verdict are refused."),
        "cinit": attr.string(doc = "A predicate on the constants, as a name or an expression. The claim is for all values that satisfy it."),
        "expect": attr.string(
            doc = """The outcome that makes the test succeed: `pass`, `invariant:Name`, `property:Name`, `property`,
            `deadlock`, `assumption`, `type_error`, `induction:base`, `induction:step`, `induction:implication`, or `rejected` for any violation.""",
            default = "pass",
        ),
        "inductive_invariant": attr.string(doc = "For `inductive`: a name or an expression that gives every variable a set."),
        "jvm_flags": attr.string_list(doc = "More flags for the JVM."),
        "length": attr.int(doc = "For `bounded`: the number of steps, by default 10.", default = _UNSET),
        "mode": attr.string(doc = "What to show.", default = "bounded", values = _EXPECTATIONS.keys()),
        "smt_timeout": attr.int(doc = "The seconds that the solver has for one question. By default there is no limit."),
    },
    exec_groups = {"test": exec_group(toolchains = [JDK, _TOOL, OPTIONAL_APALACHE])},
    test = True,
    toolchains = TOOLCHAINS,
)

def apalache_check(name, module, mode = "bounded", **kwargs):
    """A test that checks a model with Apalache.

    Except to check types, a target with no `config` reads the cfg that bears the module's name, if there is one.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        mode: `typecheck`, `bounded` or `inductive`.
        **kwargs: The attributes of `apalache_check_test`, and those common to all tests.
    """
    model_target(apalache_check_test, name, module, kwargs | {"mode": mode})
