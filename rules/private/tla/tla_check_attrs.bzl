"""The attributes of `tla_check` and `tla_simulate`."""

load("//rules/private/common:attributes.bzl", "BY_CHOICE")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:providers.bzl", "TlaInfo")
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

CHECK_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | {
    "allow_liveness_with_symmetry": attr.bool(doc = "Whether to accept the doubt `liveness_with_symmetry`."),
    "distinct_states": attr.int(doc = "The exact number of distinct states that the model must have.", default = -1),
    "max_depth": attr.int(doc = "The most steps to explore. A pass states this bound. By default there is none.", default = -1),
    "must_fire": attr.string_list(doc = "Actions, by name, that some step must take."),
    "reachable": attr.string_list(doc = "State predicates that must each hold in some reachable state."),
    "state_graph": attr.bool(doc = "Whether `trace.html` draws the state graph, up to its first 1,000 states."),
    "workers": attr.int(doc = "TLC's threads. Bazel's scheduler reserves as many cores.", default = 1),
}

SIMULATE_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | {
    "depth": attr.int(doc = "The most steps in one behaviour.", default = 100),
    "seed": attr.int(doc = "Decides which behaviours are drawn."),
    "traces": attr.int(doc = "How many behaviours to draw, over all shards.", default = 1000),
}
