"""The attributes of `tla_trace_check`."""

load("//rules/private/common:binding_providers.bzl", "TlaBindingInfo")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:trace_sources.bzl", "FILTER_ATTRS", "SOURCE_ATTRS")
load(":tla_check_attrs.bzl", "MODEL_ATTRS")

# Those of `READING_ATTRS` and `FOLLOWING_ATTRS` that are not empty.
DEFAULTS = {"mapping_action": "TraceStep", "max_hidden_steps": 1000, "max_states": 2000000, "order": "file"}

READING_ATTRS = {
    "events": attr.string_dict(
        doc = "The action for each name in the log, with the fields of its arguments: `{\"granted\": \"Acquire(client)\"}`.",
    ),
    "fields": attr.string_dict(doc = "Where events have `action`, `actor`, `timestamp` and so on: `{\"actor\": \"event.node\", \"state.term[node]\": \"term\"}`."),
    "header": attr.bool(doc = "Whether each file's first line is a header, whatever it looks like."),
    "ids": attr.string_dict(doc = "The fields that hold opaque ids, each with the model's set for them: `{\"args\": \"Clients\"}`."),
    "ignored_events": attr.string_list(doc = "The names in the log that have nothing to do with the model. `\"\"` is for lines with no name."),
    "nulls": attr.string_dict(doc = "What `null` means in each field, or in all: `{\"state.holder\": \"none\", \"*\": 0}`."),
    "order": attr.string(
        doc = "What puts the events in order.",
        default = DEFAULTS["order"],
        values = ["file", "timestamp", "causal", "interval"],
    ),
    "partial_state": attr.string_list(doc = "The variables of which an event may give only some entries."),
    "partition_by": attr.string(doc = "The field whose value says which instance an event is of. Each is a trace of its own."),
    "ranks": attr.string_dict(doc = "The fields whose numbers or times become their ranks, each with a name for its scale: `{\"offset\": \"offsets\"}`."),
    "stutter_events": attr.string_list(doc = "The `action`s that are no step of the model. Their `state` is still compared."),
}

FOLLOWING_ATTRS = {
    "binding": attr.label(doc = "The `tla_binding` whose captures the traces record. It brings the model.", providers = [TlaBindingInfo]),
    "hidden_actions": attr.string_list(doc = "Actions that may occur between events, any number of times."),
    "mapping": attr.label(doc = "A module that extends the model, with an action over each raw event.", allow_single_file = [".tla"]),
    "mapping_action": attr.string(doc = "That action. It takes the event, and may take its index too.", default = DEFAULTS["mapping_action"]),
    "max_hidden_steps": attr.int(doc = "The most hidden steps in a row. A trace that needs more is incomplete.", default = DEFAULTS["max_hidden_steps"]),
    "max_states": attr.int(doc = "The most states to visit for a trace, beyond one for each event.", default = DEFAULTS["max_states"]),
    "trust_initial_state": attr.bool(doc = "Whether each trace starts in its header's `init`, even if `Init` does not allow that."),
}

_TRACE_SPEC = {
    "trace_env": attr.string(doc = "The environment variable in which `trace_spec` looks for the file's path."),
    "trace_position": attr.string(doc = "The variable of `trace_spec` that holds the number of the next event, from 1."),
    "trace_spec": attr.label(doc = "Your own trace spec, to run unchanged on plain TLC, once for each file.", allow_single_file = [".tla"]),
}

TRACE_CHECK_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | SOURCE_ATTRS | FILTER_ATTRS | READING_ATTRS | FOLLOWING_ATTRS | _TRACE_SPEC | {
    "data": attr.label_list(doc = "Files that the program or the model reads.", allow_files = True),
    "env": attr.string_dict(doc = "The environment of the program and of TLC, subject to `$(location)` expansion."),
    "expect": attr.string(
        doc = """The outcome that makes the test succeed: `pass`, `rejected`, `event:Name` (an action or a link),
        `invariant:Name`, `property:Name`, `assertion` or `initial_state`.""",
        default = "pass",
    ),
    "module": attr.label(doc = "The model's root module.", allow_single_file = [".tla"]),
    "_formal_trace": attr.label(default = "//rules/lib:FormalTrace.tla", allow_single_file = True),
}
