"""The attributes of `tla_check` and `tla_simulate`."""

load("//rules/private/common:attributes.bzl", "BY_CHOICE")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:providers.bzl", "TlaInfo")
load(":engine.bzl", "ENGINE_ATTRS")
load(":tla_tool.bzl", "CHECK_TRANSLATION_ATTRS", "TLC_ATTRS")

# The default of an attribute that can replace a part of the cfg. An empty value removes that part.
FROM_CONFIG = "<from config>"

def _formula(doc):
    return attr.string(doc = doc, default = FROM_CONFIG)

def _formulas(doc, effect = "They replace the cfg's."):
    return attr.string_list(doc = "{} Each is a name or an expression. {}".format(doc, effect), default = [FROM_CONFIG])

_ADDED = "They are added to the cfg's, and `[]` leaves those out."

# Of every rule that runs TLC on a module and a cfg.
MODEL_ATTRS = TLC_ATTRS | CHECK_TRANSLATION_ATTRS | {
    "action_constraints": _formulas("Limits on the steps to explore."),
    "check_deadlock": attr.string(
        doc = "Whether a state with no successor is a violation. The macros also take `True` and `False`.",
        default = FROM_CONFIG,
        values = [FROM_CONFIG, "true", "false", BY_CHOICE],
    ),
    "config": attr.label(doc = "TLC's configuration file. The macros default to the cfg beside the module, and take `False` for none.", allow_single_file = True),
    "configs_nearby": attr.label_list(allow_files = [".cfg"]),
    "constants": attr.string_dict(
        doc = "Values of constants, as TLA+ expressions. A name that the model does not define is a model value.",
    ),
    "constraints": _formulas("Limits on the states to explore."),
    "data": attr.label_list(doc = "Files that the model reads.", allow_files = True),
    "deps": attr.label_list(doc = "The libraries that hold `module`, or what it imports.", providers = [TlaInfo]),
    "deadlock_choice": attr.bool(default = True),
    "edits": attr.string_dict(doc = "Text of the model to replace, as for a control. Each key must stand in it exactly once."),
    "env": attr.string_dict(doc = "TLC's environment, subject to `$(location)` expansion. It inherits nothing."),
    "expect": attr.string(
        doc = """The outcome that makes the test succeed: `pass`, `invariant:Name`, `property:Name`, `property`,
        `deadlock`, `assertion`, `assumption`, `postcondition`, or `rejected` for any of them.""",
        default = "pass",
    ),
    "finds_config": attr.bool(),
    "heap": attr.string(doc = "The JVM's heap, such as `512m` or `4g`. Bazel's scheduler reserves it.", default = "1g"),
    "ignore_layout": attr.bool(
        doc = "Whether to keep results when comment lines come and go. Messages then have no line numbers.",
    ),
    "init": _formula("The initial predicate, to go with `next`."),
    "invariants": _formulas("What must hold in every state.", _ADDED),
    "jvm_flags": attr.string_list(doc = "More flags for the JVM, subject to `$(location)` expansion."),
    "module": attr.label(doc = "The root module.", allow_single_file = [".tla"], mandatory = True),
    "next": _formula("The next-state relation, to go with `init`."),
    "only_listed": attr.bool(doc = "Whether to check only the target's own `invariants` and `properties`, and none of the cfg's."),
    "overrides": attr.string_dict(doc = "Definitions to replace: `{\"Send\": \"MCSend\"}` is `Send <- MCSend`."),
    "properties": _formulas("Temporal formulas that every behaviour must satisfy.", _ADDED),
    "spec": _formula("The behaviours to check, as one temporal formula."),
    "symmetry": _formula("A set of permutations of model values."),
    "tlc_flags": attr.string_list(doc = "More flags for TLC. Those that could weaken the verdict are refused."),
    "view": _formula("The part of a state that tells it from others."),
}

# The default of a number that the target may leave out.
UNSET = -1

# The attributes that fix a count. A macro puts a band in `<name>_band`.
COUNTS = {
    "distinct_states": "How many distinct states the model must have.",
    "generated_states": "How many states TLC must generate, repeats included.",
    "levels": "How many levels the search must have, which TLC calls its depth.",
}

_SEARCH_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | ENGINE_ATTRS | {
    "duration": attr.string(doc = "When to stop with what has been checked, such as `90s`, `10m` or `2h`. A pass states its bound."),
    "heap": attr.string(doc = "The JVM's heap, such as `512m` or `4g`. By default, that of the flag `//rules:heap`, which is `1g`."),
    "must_fire": attr.string_list(doc = "Actions, by name, that some step must take."),
    "reachable": attr.string_list(doc = "State predicates that must each hold in some reachable state."),
    "workers": attr.int(doc = "TLC's threads, or `\"auto\"` for every core. By default, those of the flag `//rules:workers`, which is 1.", default = UNSET),
    "workers_choice": attr.string(),
    "_heap": attr.label(default = "//rules:heap"),
    "_workers": attr.label(default = "//rules:workers"),
}

CHECK_ATTRS = _SEARCH_ATTRS | {
    "allow_liveness_with_symmetry": attr.bool(doc = "Whether to accept the doubt `liveness_with_symmetry`."),
    "declared_as": attr.string(default = "tla_check"),
    "max_depth": attr.int(doc = "The most steps to explore. A pass states this bound. By default there is none.", default = UNSET),
    "search_once": attr.bool(doc = "Whether the search is a build action, whose result is kept whatever the target's name and budget."),
    "state_graph": attr.bool(doc = "Whether `trace.html` draws the state graph, up to its first 1,000 states."),
} | {
    name: attr.int(doc = doc + " A pair is a band, whose ends may be `None`.", default = UNSET)
    for name, doc in COUNTS.items()
} | {name + "_band": attr.int_list() for name in COUNTS}

# No seed is likely to be this one.
SEED_OF_FLAG = -2147483647

SIMULATE_ATTRS = _SEARCH_ATTRS | {
    "depth": attr.int(doc = "The most steps in one behaviour.", default = 100),
    "seed": attr.int(doc = "Decides which behaviours are drawn. By default, that of the flag `//rules:seed`, which is 0.", default = SEED_OF_FLAG),
    "swarm_size": attr.int(default = 1),
    "traces": attr.int(doc = "How many behaviours to draw, over all shards. By default 1,000, or with `duration` no limit.", default = UNSET),
    "_seed": attr.label(default = "//rules:seed"),
}
