"""The test that runs Apalache."""

load("//rules/private/common:ahead.bzl", "check_ahead", "steering")
load("//rules/private/common:attributes.bzl", "check_expect", "heap_megabytes")
load("//rules/private/common:budgets.bzl", "reservation")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_label")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:optional_apalache.bzl", "OPTIONAL_APALACHE", "apalache_jar")
load(":apalache_runtime.bzl", "APALACHE_RUNTIME_ATTRS", "apalache_runtime")
load(":tla_check_attrs.bzl", "FROM_CONFIG", "MODEL_ATTRS", "UNSET")
load(":tla_macros.bzl", "model_target", "unsharded_control")
load(":tla_model.bzl", "libraries_of", "prepare_lemma", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS")

_TOOL = Label("//toolchains:apalache_tools_type")
_DEFAULT_LENGTH = 10

# The solver's memory is outside the heap.
_SOLVER_MEGABYTES = 768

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
    "lemmas": ["inductive"],
    "properties": ["bounded"],
}

def _check_attributes(attr):
    for name, modes in _MODES_OF.items():
        if attr.mode not in modes and getattr(attr, name) and getattr(attr, name) not in [FROM_CONFIG, [FROM_CONFIG]]:
            fail("`{}` has no meaning with `mode = \"{}\"`. It needs the mode {}.".format(name, attr.mode, " or ".join(modes)))
    if attr.length != UNSET and attr.mode != "bounded":
        fail("`length` has no meaning with `mode = \"{}\"`. It needs the mode bounded.".format(attr.mode))
    if attr.mode == "inductive" and not attr.inductive_invariant:
        fail("`mode = \"inductive\"` needs `inductive_invariant`.")
    if attr.length < UNSET or attr.smt_timeout < 0:
        fail("`length` and `smt_timeout` cannot be negative.")
    if attr.shard_count > 1 and attr.mode != "inductive":
        fail("only an induction can be sharded. Give each invariant a target of its own.")
    if attr.shard_count > 1 and attr.lemmas:
        fail("with `lemmas`, the pieces are build actions. The `apalache_check` macro makes `shard_count` split those.")
    for lemma, premises in attr.lemmas.items():
        for premise in [each for each in premises if each not in attr.lemmas and each != attr.inductive_invariant]:
            fail("in `lemmas`, {} relies on {}, which is no lemma. Nothing would show that it holds.".format(lemma, premise))
    check_expect(attr.expect, *_EXPECTATIONS[attr.mode])

def _conjunction(formulas):
    return formulas[0] if len(formulas) == 1 else " /\\ ".join([each if each.replace("_", "").isalnum() else "({})".format(each) for each in formulas])

def _premises(attr):
    """Returns what the step of each lemma may assume. `inductive_invariant` is one of them, and by default assumes all."""
    base = attr.inductive_invariant
    relied_on = {base: attr.lemmas.keys()} | attr.lemmas
    return {lemma: depset([base] + premises + [lemma]).to_list() for lemma, premises in relied_on.items()}

def _pieces(ctx, request, runtime, heap):
    """Declares an action for each lemma and group of transitions. Returns their directories."""
    attr, directories = ctx.attr, []
    for lemma, premises in _premises(attr).items():
        stem = "{}.pieces/{}".format(ctx.label.name, lemma if lemma != attr.inductive_invariant else "inductive_invariant")
        model = prepare_lemma(ctx, stem, libraries_of(ctx), {
            "cinit": attr.cinit or None,
            "inductive_invariant": lemma,
            "lemmas": [each for each in attr.lemmas if each != attr.inductive_invariant],
            "premises": _conjunction(premises),
            "purpose": "check",
        })
        directories += [check_ahead(
            ctx,
            stem = "{}.{}".format(stem, index + 1),
            terms = {"accept": steering(attr.accept), "label": shown_label(ctx.label), "rule": attr.declared_as},
            request = request | {"model": runfile_path(ctx, model), "piece": {"count": attr.transition_groups, "index": index}},
            files = depset([model] + runtime.values()),
            tool_files = ctx.exec_groups["test"].toolchains[JDK].files,
            tool = _TOOL,
            requirements = reservation(1, heap + _SOLVER_MEGABYTES),
            progress_message = "Checking the step of {} ({} of {})".format(lemma, index + 1, attr.transition_groups),
        ) for index in range(attr.transition_groups)]
    return directories

def _apalache_check_impl(ctx):
    attr, toolchains = ctx.attr, ctx.exec_groups["test"].toolchains
    _check_attributes(attr)
    runtime = apalache_runtime(ctx, toolchains, apalache_jar(ctx, toolchains))
    model = prepare_model(ctx, ctx.file.module, libraries_of(ctx), symbolic = {
        "cinit": attr.cinit or None,
        "inductive_invariant": _conjunction(_premises(attr).keys()) or None,
        "purpose": "typecheck" if attr.mode == "typecheck" else "check",
    })
    heap = heap_megabytes(attr.heap)
    request = {
        "apalache_flags": attr.apalache_flags,
        "heap_megabytes": heap,
        "jvm_flags": attr.jvm_flags,
        "length": _DEFAULT_LENGTH if attr.length == UNSET else attr.length,
        "mode": attr.mode,
        "model": runfile_path(ctx, model),
        "runtime": {name: runfile_path(ctx, file) for name, file in runtime.items()},
        "smt_timeout": attr.smt_timeout,
    }
    directories = _pieces(ctx, request, runtime, heap) if attr.lemmas else []
    pieces = {"directories": [runfile_path(ctx, each) for each in directories], "groups": attr.transition_groups, "lemmas": _premises(attr).keys()}
    return check_test(
        ctx,
        rule = attr.declared_as,
        kind = "check",
        request = request | ({"pieces": pieces} if directories else {}),
        runfiles = ctx.runfiles([model]),
        tool = _TOOL,
        tools = {"apalache": runtime["jar"], "apalache launcher": runtime["launcher"], "java": runtime["java"]},
        tool_files = toolchains[JDK].files,
        derived = directories,
    ) + [testing.ExecutionInfo(reservation(1, heap + _SOLVER_MEGABYTES))]

apalache_check_test = rule(
    doc = "Checks a model's types, its executions up to a length, or an inductive invariant. The `apalache_check` macro wraps it.",
    implementation = _apalache_check_impl,
    attrs = {name: value for name, value in MODEL_ATTRS.items() if name not in ["data", "env", "tlc_flags"]} | CLAIM_ATTRS | APALACHE_RUNTIME_ATTRS | {
        "apalache_flags": attr.string_list(doc = "More flags for Apalache. Those that could weaken the verdict are refused."),
        "cinit": attr.string(doc = "A predicate on the constants, as a name or an expression. The claim is for all values that satisfy it."),
        "declared_as": attr.string(default = "apalache_check"),
        "expect": attr.string(
            doc = """The outcome that makes the test succeed: `pass`, `invariant:Name`, `property:Name`, `property`,
            `deadlock`, `assumption`, `type_error`, `induction:base`, `induction:step`, `induction:implication`, or `rejected` for any violation.""",
            default = "pass",
        ),
        "inductive_invariant": attr.string(doc = "For `inductive`: a name or an expression that gives every variable a set."),
        "jvm_flags": attr.string_list(doc = "More flags for the JVM."),
        "lemmas": attr.string_list_dict(
            doc = """For `inductive`: more conjuncts of the invariant, by name, each with the others that its step relies on. In a
            list, each relies on all. Each step is a build action.""",
        ),
        "length": attr.int(doc = "For `bounded`: the number of steps, by default 10.", default = UNSET),
        "mode": attr.string(doc = "What to show.", default = "bounded", values = _EXPECTATIONS.keys()),
        "smt_timeout": attr.int(doc = "The seconds that the solver has for one question. By default there is no limit."),
        "transition_groups": attr.int(default = 1),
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
    lemmas = kwargs.get("lemmas")
    if lemmas:
        kwargs |= {
            "lemmas": {lemma: lemmas for lemma in lemmas} if type(lemmas) == "list" else lemmas,
            "shard_count": None,
            "transition_groups": kwargs.get("shard_count"),
        }
    model_target(apalache_check_test, name, module, (unsharded_control(kwargs) if mode == "inductive" else kwargs) | {"mode": mode})
