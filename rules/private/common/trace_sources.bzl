"""Where a check of recorded executions gets them: from files, or from a program that it runs."""

load(":attributes.bzl", "BY_CHOICE", "expand", "has_booleans", "require_positive")
load(":paths.bzl", "runfile_path", "shown_label", "shown_path")

SOURCE_ATTRS = {
    "merge": attr.string(
        doc = """Whether the logs are those of several processes, and make one trace. By default they are, unless `order` is
        `file`. The macro takes `True` and `False`.""",
        default = "auto",
        values = ["auto", "true", "false", BY_CHOICE],
    ),
    "merge_choice": attr.bool(),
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

_SYNTAXES = ["json", "logfmt", "csv", "tsv", "semicolon_csv", "text", "otel", "jepsen"]
_RUNTIMES = ["docker", "kubernetes"]

FILTER_ATTRS = {
    "format": attr.string(
        doc = """How the files are written: `json`, `logfmt`, `csv`, `tsv`, `semicolon_csv`, `text`, `otel`, `jepsen`, `itf` or
        `tlalink`. `docker` and `kubernetes` unwrap JSON, or another as in `docker+logfmt`. By default, the name decides.""",
    ),
    "line_pattern": attr.string(
        doc = """A regular expression. Lines that do not match are skipped. The event is its first group, or else the line's
        first JSON object. With `format = "text"`, its named groups are the fields.""",
    ),
    "rotated": attr.bool(doc = "Whether files whose names differ only by a count or a date are one log, oldest first."),
    "select": attr.string_dict(doc = "Objects are skipped unless they have these values: `{\"tag\": \"trace\"}`."),
}

def merges(attr):
    """Returns whether the target's logs make one trace."""
    return {"auto": attr.order != "file", "false": False, "true": True, BY_CHOICE: attr.merge_choice}[attr.merge]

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
    """Reads `SOURCE_ATTRS` and `FILTER_ATTRS`, in a rule that also has `order` and `data`.

    Args:
        ctx: The rule's context.

    Returns:
        A struct: the fields of a `request`, and the `runfiles` that they name.
    """
    attr = ctx.attr
    if attr.program and attr.traces:
        fail("`traces` conflicts with `program`. Use one target for each.")
    if not attr.program and (attr.program_args or attr.runs != 1 or attr.seed != 1):
        fail("`program_args`, `runs` and `seed` need a `program`.")
    logs = _SYNTAXES + _RUNTIMES + [runtime + "+" + syntax for runtime in _RUNTIMES for syntax in _SYNTAXES]
    if attr.format not in logs + ["", "itf", "tlalink"]:
        fail("`format` is {}, but takes only: {}.".format(repr(attr.format), ", ".join(_SYNTAXES + _RUNTIMES + ["docker+logfmt and the like", "itf", "tlalink"])))
    runfiles = ctx.runfiles(ctx.files.data + ctx.files.traces + ([ctx.executable.program] if attr.program else []))
    return struct(
        request = {
            "merge": merges(attr),
            "program": _program(ctx),
            "traces": [{"runfile": runfile_path(ctx, file), "shown": shown_path(file)} for file in ctx.files.traces],
        },
        runfiles = runfiles.merge_all([each[DefaultInfo].default_runfiles for each in attr.data + ([attr.program] if attr.program else [])]),
    )

def json_values(values):
    """Returns a dict with each value that is not yet a string in JSON."""
    return {key: value if type(value) == "string" else json.encode(value) for key, value in values.items()}

def with_plain_values(attributes):
    """Returns a macro's attributes, with `merge`, `nulls` and `select` as the rule takes them."""
    plain = {name: json_values(attributes[name]) for name in ["nulls", "select"] if type(attributes.get(name)) == "dict"}
    merge = attributes.get("merge")
    return attributes | plain | ({"merge": BY_CHOICE, "merge_choice": merge} if has_booleans(merge) else {})
