"""The test that runs logs through a P model's specs."""

load("//rules/private/common:attributes.bzl", "check_expect", "expand")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM")
load("//rules/private/common:trace_sources.bzl", "FILTER_ATTRS", "SOURCE_ATTRS", "trace_sources")
load(":p_tool.bzl", "RUNTIME_ATTRS", "RUN_TOOLCHAINS", "TOOLCHAINS", "p_test")

_NAMED_EXPECTATIONS = ["safety", "liveness", "runtime_error"]

def _p_log_check_impl(ctx):
    attr = ctx.attr
    check_expect(attr.expect, ["pass", "rejected"] + _NAMED_EXPECTATIONS, _NAMED_EXPECTATIONS)
    if not attr.traces and not attr.program:
        fail("give the logs, as `traces` or `program`.")
    sources = trace_sources(ctx)
    reading = ["broadcast_events", "events", "fields", "ignored_events", "order"] + FILTER_ATTRS.keys()
    return p_test(
        ctx,
        rule = "p_log_check",
        kind = "observe",
        request = sources.request | {
            "env": {name: expand(ctx, "env", value) for name, value in attr.env.items()},
            "params": attr.params,
            "reading": {name: getattr(attr, name) for name in reading},
            "specs": attr.specs,
        },
        runfiles = sources.runfiles,
    )

p_log_check_test = rule(
    doc = "Checks logs against a P model's specs, key by key. The `p_log_check` macro wraps it.",
    implementation = _p_log_check_impl,
    attrs = RUNTIME_ATTRS | CLAIM_ATTRS | SOURCE_ATTRS | FILTER_ATTRS | {
        "allow_hot_end": attr.bool(doc = "Whether a spec may be hot when the log ends, as in a log that stops in mid-run. It accepts the doubt `hot_end`."),
        "broadcast_events": attr.string_list(doc = "The P events that have no key, and go to the specs of every key."),
        "data": attr.label_list(doc = "Files that the program reads.", allow_files = True),
        "env": attr.string_dict(doc = "The program's environment, subject to `$(location)` expansion."),
        "events": attr.string_dict(doc = "The P event for each name that the log gives differently: `{\"granted\": \"eGrant\"}`."),
        "expect": attr.string(
            doc = """The outcome that makes the test succeed: `pass`, `rejected`, or one of `safety`, `liveness` and
            `runtime_error`, alone or before `:Spec`.""",
            default = "pass",
        ),
        "fields": attr.string_dict(doc = "Where lines have `event`, `payload`, `key` and so on: `{\"key\": \"payload.lock\"}`."),
        "ignored_events": attr.string_list(doc = "The names in the log that are no event of the model."),
        "order": attr.string(doc = "What puts the events in order.", default = "file", values = ["file", "timestamp"]),
        "params": attr.string_dict(doc = "The value, in JSON, of each `param` that the specs read."),
        "specs": attr.string_list(doc = "The specs to check, each of which must observe something. By default, all."),
        "traces": attr.label_list(doc = "Logs, or directories of them.", allow_files = True),
    },
    exec_groups = {"test": exec_group(toolchains = RUN_TOOLCHAINS + TEST_PLATFORM)},
    test = True,
    toolchains = TOOLCHAINS,
)
