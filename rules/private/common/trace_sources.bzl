"""Where a check of recorded executions gets them: from files, or from a program that it runs."""

load(":attributes.bzl", "expand", "require_positive")
load(":paths.bzl", "runfile_path", "shown_label", "shown_path")

SOURCE_ATTRS = {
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

FILTER_ATTRS = {
    "line_pattern": attr.string(
        doc = """A regular expression. Lines that do not match are skipped. The event is its first group, or else the line's
        first JSON object.""",
    ),
    "select": attr.string_dict(doc = "Objects are skipped unless they have these values: `{\"tag\": \"trace\"}`."),
}

def _program(ctx):
    if not ctx.attr.program:
        return None
    return {
        "args": [expand(ctx, "program_args", argument) for argument in ctx.attr.program_args],
        "label": shown_label(ctx.attr.program.label),
        "runfile": runfile_path(ctx, ctx.executable.program),
        "runs": require_positive("runs", ctx.attr.runs),
        "seed": ctx.attr.seed,
    }

def trace_sources(ctx):
    """Reads `SOURCE_ATTRS`, in a rule that also has `order` and `data`.

    Args:
        ctx: The rule's context.

    Returns:
        A struct: the fields of a `request`, and the `runfiles` that they name.
    """
    attr = ctx.attr
    if attr.program and attr.traces:
        fail("`traces` conflicts with `program`. Use one target for each.")
    if not attr.program and (attr.program_args or attr.runs != 1):
        fail("`program_args` and `runs` need a `program`.")
    runfiles = ctx.runfiles(ctx.files.data + ctx.files.traces + ([ctx.executable.program] if attr.program else []))
    return struct(
        request = {
            "merge": attr.merge == "true" or (attr.merge == "auto" and attr.order != "file"),
            "program": _program(ctx),
            "traces": [{"runfile": runfile_path(ctx, file), "shown": shown_path(file)} for file in ctx.files.traces],
        },
        runfiles = runfiles.merge_all([each[DefaultInfo].default_runfiles for each in attr.data + ([attr.program] if attr.program else [])]),
    )

def json_values(values):
    """Returns a dict with each value that is not yet a string in JSON."""
    return {key: value if type(value) == "string" else json.encode(value) for key, value in values.items()}

def with_plain_values(attributes):
    """Returns a macro's attributes, with `merge` and `select` as the rule takes them."""
    merge, select = attributes.get("merge"), attributes.get("select")
    return attributes | ({"merge": str(merge).lower()} if type(merge) == "bool" else {}) | ({"select": json_values(select)} if type(select) == "dict" else {})
