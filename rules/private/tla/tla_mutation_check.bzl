"""The test that searches each mutant of a model."""

load("//rules/private/common:attributes.bzl", "OVERHEAD_MEGABYTES", "check_expect", "expand", "heap_megabytes", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")
load(":engine.bzl", "ENGINE_ATTRS", "engine_of")
load(":tla_check_attrs.bzl", "MODEL_ATTRS")
load(":tla_model.bzl", "data_file", "libraries_of", "prepare_model")
load(":tla_tool.bzl", "TOOLCHAINS", "tlc_check_test")

_TOOL = Label("//toolchains:mutation_tools_type")

_ATTRS = MODEL_ATTRS | CLAIM_ATTRS | ENGINE_ATTRS | {
    "accepted_survivors": attr.string_dict(
        doc = "Mutants that may survive or stay undecided, by the names in the test's log, each with the reason. A stale entry is an error.",
    ),
    "expect": attr.string(
        doc = "The outcome that makes the test succeed: `pass`, `rejected`, or `survivor:` and a mutant's name.",
        default = "pass",
    ),
    "max_states": attr.int(
        doc = "The most distinct states of one mutant. By default ten times the unmutated model's, and at least 10,000.",
        default = -1,
    ),
    "survivor_names": attr.string_list(),
    "tlc_flags": attr.string_list(doc = "Only `-maxSetSize` and its value."),
}

def _check_attributes(attr):
    check_expect(attr.expect, ["pass", "rejected", "survivor"], ["survivor"])
    if attr.tlc_flags and not (len(attr.tlc_flags) == 2 and attr.tlc_flags[0] == "-maxSetSize" and attr.tlc_flags[1].isdigit()):
        fail("`tlc_flags` is {}, but a mutation check takes only `-maxSetSize` and a number.".format(attr.tlc_flags))

def _tla_mutation_check_impl(ctx):
    attr = ctx.attr
    _check_attributes(attr)
    deps = libraries_of(ctx)
    model = prepare_model(ctx, ctx.file.module, deps)
    engine = engine_of(ctx)
    heap = heap_megabytes(attr.heap)
    runfiles = ctx.runfiles([model] + ctx.files.data, transitive_files = depset(transitive = [dep.jars for dep in deps]))
    return tlc_check_test(
        ctx,
        rule = "tla_mutation_check",
        kind = "mutate",
        request = {
            "accepted_survivors": {name: "" for name in attr.survivor_names} | attr.accepted_survivors,
            "data": [data_file(ctx, ctx.file.module, file) for file in ctx.files.data],
            "max_states": None if attr.max_states == -1 else require_positive("max_states", attr.max_states),
            "model": runfile_path(ctx, model),
            "search": engine.request | {
                "env": {name: expand(ctx, "env", value) for name, value in attr.env.items()},
                "heap_megabytes": heap,
                "jvm_flags": [expand(ctx, "jvm_flags", flag) for flag in attr.jvm_flags],
                "tlc_flags": attr.tlc_flags,
                "workers": 1,
            },
        },
        runfiles = runfiles.merge_all([data[DefaultInfo].default_runfiles for data in attr.data]),
        tool = _TOOL,
        extension = "mutation",
        tools = engine.tools,
    ) + [testing.ExecutionInfo({"resources:cpu:1": "", "resources:memory:{}".format(heap + OVERHEAD_MEGABYTES): ""})]

tla_mutation_check_test = rule(
    doc = "Checks that a model's properties notice small changes to its actions. The `tla_mutation_check` macro wraps it.",
    implementation = _tla_mutation_check_impl,
    attrs = _ATTRS,
    exec_groups = {"test": exec_group(toolchains = [JDK, TLC, _TOOL] + TEST_PLATFORM)},
    test = True,
    toolchains = TOOLCHAINS,
)
