"""The macros of the Quint rules."""

load("//rules/private/tla:apalache_check.bzl", "apalache_check")
load("//rules/private/tla:tla_macros.bzl", "tla_check", "unsharded_control")
load(":quint_evaluation.bzl", "quint_runs_test", "quint_simulate_test")
load(":quint_model.bzl", "MODEL_ATTRS", _quint_model = "quint_model")

_SHARED = ["compatible_with", "exec_compatible_with", "target_compatible_with", "testonly"]

# These would be about the translation, and not about what the user wrote.
_NOT_FOR_QUINT = {
    "action_constraints": "Put the limit in `step`.",
    "cinit": "Give each constant a value in `constants`.",
    "config": "The target's attributes take its place.",
    "lemmas": "Join them in `inductive_invariant`.",
    "mode": "`inductive_invariant` asks for an induction.",
    "next": "Use `step`.",
    "overrides": "Use `edits`.",
    "reachable": "Use `witnesses`.",
    "spec": "Use `init` and `step`, and put fairness in the property.",
}

def _with_constants(kwargs):
    if type(kwargs.get("constants")) != "dict":
        return kwargs
    return kwargs | {"constants": {name: str(value).lower() if type(value) in ["bool", "int"] else value for name, value in kwargs["constants"].items()}}

def quint_test(name, module, **kwargs):
    """A test that runs a Quint module's tests, each as a case of its own. It obeys `--test_filter`.

    Args:
        name: The target's name.
        module: The root file. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `quint_runs_test`, and those common to all tests, such as `shard_count`.
    """
    quint_runs_test(name = name, module = module, **unsharded_control(_with_constants(kwargs)))

def quint_simulate(name, module, **kwargs):
    """A test that checks seeded random behaviours of a Quint model.

    Args:
        name: The target's name.
        module: The root file. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `quint_simulate_test`, and those common to all tests, such as `shard_count`.
    """
    quint_simulate_test(name = name, module = module, **unsharded_control(_with_constants(kwargs)))

def quint_model(name, module, **kwargs):
    """A Quint state machine that can be the `module` of `tla_traces`, `tla_trace_check` and the other TLA+ rules.

    They find its cfg by themselves. Beside a `mapping`, give it as `config = ":<name>.cfg"`.

    Args:
        name: The target's name.
        module: The root file. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of the rule `quint_model`, and common attributes.
    """
    _quint_model(name = name, module = module, **_with_constants(kwargs))
    shared = {key: value for key, value in kwargs.items() if key in ["compatible_with", "target_compatible_with", "testonly", "visibility"]}
    native.filegroup(name = name + ".cfg", srcs = [name], output_group = "config", tags = ["manual"], **shared)

def quint_check(name, module, engine = None, **kwargs):
    """A test that searches every reachable state of a Quint model with TLC or the compiled engine, or checks it with Apalache.

    Args:
        name: The target's name.
        module: The root file. It may be in one of `deps`, or stand alone.
        engine: `tlc`, `compiled`, or `apalache`, which checks `length` steps, or else `inductive_invariant`. By default,
            that of the flag `//rules:engine`, which is `tlc`.
        **kwargs: The attributes of the rule `quint_model`. The others, such as `expect`, `check_deadlock`, `workers`
            and `length`, are those of `tla_check` or `apalache_check`.
    """
    if engine not in [None, "tlc", "compiled", "apalache"]:
        fail("`engine` is {}, but must be \"tlc\", \"compiled\" or \"apalache\".".format(repr(engine)))
    for key in [key for key in kwargs if key in _NOT_FOR_QUINT]:
        fail("quint_check has no `{}`. {}".format(key, _NOT_FOR_QUINT[key]))
    witnesses, is_inductive = kwargs.get("witnesses") or [], bool(kwargs.get("inductive_invariant"))
    if type(witnesses) != "list":
        fail("`witnesses` must be a plain list, and not a select().")
    if engine == "apalache" and witnesses:
        fail("`witnesses` need TLC. With Apalache, make a control whose invariant denies the witness.")
    if engine != "apalache" and is_inductive:
        fail("`inductive_invariant` needs `engine = \"apalache\"`.")

    model = name + ".model"
    _quint_model(
        name = model,
        module = module,
        engine = "apalache" if engine == "apalache" else "tlc",
        tags = ["manual"],
        visibility = ["//visibility:private"],
        **_with_constants({"testonly": True} | {key: value for key, value in kwargs.items() if key in MODEL_ATTRS or key in _SHARED})
    )
    check = {key: value for key, value in kwargs.items() if key not in MODEL_ATTRS} | {"declared_as": "quint_check"}
    if engine != "apalache":
        tla_check(name = name, module = model, engine = engine, reachable = ["q_witness_{}".format(at + 1) for at in range(len(witnesses))], **check)
    elif is_inductive:
        apalache_check(name = name, module = model, mode = "inductive", inductive_invariant = "q_inductive_1", **check)
    else:
        apalache_check(name = name, module = model, **check)
