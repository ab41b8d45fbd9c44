"""The test that checks recorded executions against a model."""

load("//rules/private/common:attributes.bzl", "BY_CHOICE", "OVERHEAD_MEGABYTES", "check_expect", "expand", "heap_megabytes", "require_positive")
load("//rules/private/common:binding_providers.bzl", "TlaBindingInfo")
load("//rules/private/common:claims.bzl", "TEST_PLATFORM")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path")
load("//rules/private/common:providers.bzl", "TlaInfo")
load("//rules/private/common:trace_sources.bzl", "FILTER_ATTRS", "merges", "trace_sources")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")
load(":tla_check_attrs.bzl", "FROM_CONFIG")
load(":tla_model.bzl", "data_file", "libraries_of", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS", "pluscal_options", "run_action", "tlc_check_test")
load(":tla_trace_check_attrs.bzl", "DEFAULTS", "FOLLOWING_ATTRS", "READING_ATTRS", "TRACE_CHECK_ATTRS")

_TOOL = Label("//toolchains:trace_tools_type")

_BARE_EXPECTATIONS = ["pass", "rejected", "event", "initial_state", "invariant", "property", "assertion", "postcondition"]
_NAMED_EXPECTATIONS = ["event", "invariant", "property", "postcondition"]

def _refuse(attr, names, reason):
    for name in names:
        if getattr(attr, name) and getattr(attr, name) not in [DEFAULTS.get(name), FROM_CONFIG, [FROM_CONFIG]]:
            fail("`{}` {}.".format(name, reason))

def _check_attributes(attr):
    check_expect(attr.expect, _BARE_EXPECTATIONS, _NAMED_EXPECTATIONS)
    if attr.binding:
        _refuse(attr, ["module"], "conflicts with `binding`, which brings the model")
    elif not (attr.module or attr.trace_spec):
        fail("give the model, as `module` or `binding`.")
    if attr.trace_spec:
        unused = READING_ATTRS.keys() + FOLLOWING_ATTRS.keys() + ["rotated"]
        _refuse(attr, unused, "has no effect on a `trace_spec`, which reads the trace by itself")
        if merges(attr):
            fail("`merge` has no effect on a `trace_spec`, which runs once for each file.")
        if not attr.trace_env:
            fail("`trace_spec` needs `trace_env`: the environment variable in which it looks for the trace.")
    else:
        _refuse(attr, ["trace_env", "trace_position", "tlc_flags"], "needs a `trace_spec`")
        _refuse(attr, ["view", "symmetry"], "has no place in a trace check: it would merge states that a trace tells apart")
        if attr.check_deadlock == "true" or (attr.check_deadlock == BY_CHOICE and attr.deadlock_choice):
            fail("`check_deadlock` has no place in a trace check: a log may end in any state. Use tla_check.")
        if not (attr.hidden_actions or attr.binding):
            _refuse(attr, ["constraints", "action_constraints"], "bounds only hidden steps, and there are no `hidden_actions`")
    if not attr.mapping:
        _refuse(attr, ["mapping_action"], "needs a `mapping`")
    else:
        _refuse(attr, ["partial_state"], "has no effect on a `mapping`, which compares the state by itself")
        if [key for key in attr.fields if key.split(".")[0] in ["args", "before", "state"]] or "(" in "".join(attr.events.values()):
            fail("a `mapping` finds the arguments and the state by itself, so `fields` and `events` cannot name them.")
        _refuse(attr, ["stutter_events"], "has no effect on a `mapping`. Say UNCHANGED there")

def _standalone_library(ctx, files, deps):
    """Makes importable those of `files` that are in none of `deps`."""
    known = {src.basename: None for src in depset(transitive = [dep.srcs for dep in deps]).to_list()}
    srcs = [file for file in files if file.basename not in known]
    if not srcs:
        return []
    parsed = ctx.actions.declare_file(ctx.label.name + ".parsed.json")
    run_action(
        ctx,
        kind = "library",
        request = {"jars": [], "output": parsed.path, "pluscal": pluscal_options(ctx), "srcs": [input_file(src) for src in srcs]},
        inputs = srcs,
        libraries = depset(transitive = [dep.parsed for dep in deps]),
        outputs = [parsed],
        mnemonic = "TlaParse",
        progress_message = "Parsing the model of %{label}",
    )
    return [TlaInfo(jars = depset(), parsed = depset([parsed]), srcs = depset(srcs), summaries = depset())]

def _following(attr):
    return {
        "hidden_actions": attr.hidden_actions,
        "mapping_action": attr.mapping_action if attr.mapping else None,
        "max_hidden_steps": require_positive("max_hidden_steps", attr.max_hidden_steps),
        "max_states": require_positive("max_states", attr.max_states),
        "own_constants": attr.constants.keys() + attr.overrides.keys(),
        "own_constraints": [attr.constraints != [FROM_CONFIG], attr.action_constraints != [FROM_CONFIG]],
        "trust_initial_state": attr.trust_initial_state,
    }

def _tla_trace_check_impl(ctx):
    attr = ctx.attr
    _check_attributes(attr)
    binding = attr.binding[TlaBindingInfo] if attr.binding else None
    module = binding.module if binding else ctx.file.module
    deps = libraries_of(ctx) + (binding.deps if binding else [])
    root = ctx.file.mapping or ctx.file.trace_spec or module
    if root != module:
        deps += _standalone_library(ctx, ([module] if module else []) + ([ctx.file._formal_trace] if attr.mapping else []), deps)
    model = prepare_model(ctx, root, deps)

    heap = heap_megabytes(attr.heap)
    sources = trace_sources(ctx)
    runfiles = ctx.runfiles([model] + ([binding.events] if binding else []), transitive_files = depset(transitive = [dep.jars for dep in deps]))
    return tlc_check_test(
        ctx,
        rule = "tla_trace_check",
        kind = "check",
        request = sources.request | {
            "data": [data_file(ctx, root, file) for file in ctx.files.data],
            "event_table": runfile_path(ctx, binding.events) if binding else None,
            "following": _following(attr),
            "model": runfile_path(ctx, model),
            "module": module.basename.removesuffix(".tla") if module else None,
            "reading": {"is_mapped": bool(attr.mapping)} | {name: getattr(attr, name) for name in FILTER_ATTRS | READING_ATTRS},
            "search": {
                "env": {name: expand(ctx, "env", value) for name, value in attr.env.items()},
                "heap_megabytes": heap,
                "jvm_flags": [expand(ctx, "jvm_flags", flag) for flag in attr.jvm_flags],
                "tlc_flags": [expand(ctx, "tlc_flags", flag) for flag in attr.tlc_flags],
                "watched_variable": attr.trace_position or None,
                "workers": 1,
            },
            "trace_spec": {"env": attr.trace_env} if attr.trace_spec else None,
        },
        runfiles = runfiles.merge(sources.runfiles),
        tool = _TOOL,
        extension = None if attr.trace_spec else "trace",
    ) + [testing.ExecutionInfo({"resources:cpu:1": "", "resources:memory:{}".format(heap + OVERHEAD_MEGABYTES): ""})]

tla_trace_check_test = rule(
    doc = "Checks that some behaviour of a model explains each recorded trace. The `tla_trace_check` macro wraps it.",
    implementation = _tla_trace_check_impl,
    attrs = TRACE_CHECK_ATTRS,
    exec_groups = {"test": exec_group(toolchains = [JDK, TLC, _TOOL] + TEST_PLATFORM)},
    test = True,
    toolchains = TOOLCHAINS,
)
