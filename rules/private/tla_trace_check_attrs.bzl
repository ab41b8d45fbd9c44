"""The attributes of `tla_trace_check`."""

load(":binding_providers.bzl", "TlaBindingInfo")
load(":claims.bzl", "CLAIM_ATTRS")
load(":tla_check_attrs.bzl", "MODEL_ATTRS")

_SOURCES = {
    "merge": attr.string(
        doc = """Whether the logs are those of several processes, and make one trace. By default they are, unless `order` is
        `file`. The macro takes `True` and `False`.""",
        default = "auto",
        values = ["auto", "true", "false"],
    ),
    "program": attr.label(
        doc = "An executable to run, which writes its traces into `$FORMAL_TRACE_DIR` or to standard output.",
        executable = True,
        allow_files = True,
        cfg = "target",
    ),
    "program_args": attr.string_list(doc = "Its arguments, subject to `$(location)` expansion."),
    "runs": attr.int(doc = "How often to run it, over all shards.", default = 1),
    "seed": attr.int(doc = "`$FORMAL_SEED` of the first run. Each further run gets the next number.", default = 1),
    "traces": attr.label_list(doc = "Logs, ITF files or TlaLink's traces, or directories of them.", allow_files = True),
}

_READING = {
    "fields": attr.string_dict(doc = "Where events have `action`, `actor`, `timestamp` and so on: `{\"actor\": \"event.node\"}`."),
    "header": attr.bool(doc = "Whether each file's first line is a header, whatever it looks like."),
    "line_pattern": attr.string(
        doc = """A regular expression. Lines that do not match are skipped. The event is its first group, or else the line's
        first JSON object.""",
    ),
    "order": attr.string(
        doc = "What puts the events in order.",
        default = "file",
        values = ["file", "timestamp", "causal", "interval"],
    ),
    "select": attr.string_dict(doc = "Objects are skipped unless they have these values: `{\"tag\": \"trace\"}`."),
    "stutter_events": attr.string_list(doc = "The `action`s that are no step of the model. Their `state` is still compared."),
}

_FOLLOWING = {
    "binding": attr.label(doc = "The `tla_binding` whose captures the traces record. It brings the model.", providers = [TlaBindingInfo]),
    "hidden_actions": attr.string_list(doc = "Actions that may occur between events, any number of times."),
    "mapping": attr.label(doc = "A module that extends the model, with an action over each raw event.", allow_single_file = [".tla"]),
    "mapping_action": attr.string(doc = "That action. It takes the event, and may take its index too.", default = "TraceStep"),
    "max_hidden_steps": attr.int(doc = "The most hidden steps in a row. A trace that needs more is incomplete.", default = 1000),
    "max_states": attr.int(doc = "The most states to visit for a trace, beyond one for each event.", default = 2000000),
    "trust_initial_state": attr.bool(doc = "Whether each trace starts in its header's `init`, even if `Init` does not allow that."),
}

_TRACE_SPEC = {
    "trace_env": attr.string(doc = "The environment variable in which `trace_spec` looks for the file's path."),
    "trace_position": attr.string(doc = "The variable of `trace_spec` that holds the number of the next event, from 1."),
    "trace_spec": attr.label(doc = "Your own trace spec, to run unchanged on plain TLC, once for each file.", allow_single_file = [".tla"]),
}

TRACE_CHECK_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | _SOURCES | _READING | _FOLLOWING | _TRACE_SPEC | {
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
