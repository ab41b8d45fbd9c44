"""The test that compares the checkers on generated cases."""

load("//rules/private/common:attributes.bzl", "check_expect", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_path")
load(":engine.bzl", "ENGINE_ATTRS", "engine_of")
load(":fuzz_tool.bzl", "FUZZ_ATTRS", "FUZZ_TOOL", "FUZZ_TOOLCHAINS", "apalache_files", "apalache_runfiles", "weights_of")
load(":tla_operator_library.bzl", "TlaOperatorsInfo")
load(":tla_tool.bzl", "TOOLCHAINS", "tlc_check_test")

_IF_PRESENT = -1
_KINDS = ["wrong_value", "error", "crash"]
_GENERATOR_SIZES = ["machine_percent", "max_collection_size", "max_nodes", "max_steps", "max_type_depth"]

# Each JVM's heap, and what it and our tool use beside that.
_TLC_MEGABYTES = 512
_APALACHE_MEGABYTES = 1536

_ATTRS = FUZZ_ATTRS | CLAIM_ATTRS | ENGINE_ATTRS | {
    "apalache_percent": attr.int(doc = "The share of the cases that Apalache also gets, which must then be present. By default it gets 1 if it is present.", default = _IF_PRESENT),
    "case_timeout": attr.int(doc = "The seconds that a checker may take to answer.", default = 60),
    "cases": attr.int(doc = "How many cases to generate, over all shards.", default = 10000),
    "engine": attr.string(
        doc = "With `compiled`, that engine gets every case too, and must agree with TLC. By default, the flag `//rules:engine`.",
        values = ["", "compiled", "tlc"],
    ),
    "expect": attr.string(
        doc = "The outcome that makes the test succeed: `pass`, `rejected`, or `wrong_value`, `error` or `crash`, which may end in `:` and an operator or a form.",
        default = "pass",
    ),
    "ignore": attr.string_list(doc = "Categories of forms not to generate, such as `variant`."),
    "known_differences": attr.label_list(doc = "Files of disagreements to count, and not to report.", allow_files = [".toml"]),
    "library": attr.label(doc = "Operators to call, beside the standard ones.", providers = [TlaOperatorsInfo]),
    "machine_percent": attr.int(doc = "The share of the cases that are state machines.", default = 1),
    "max_collection_size": attr.int(doc = "The most elements of a literal.", default = 4),
    "max_findings": attr.int(doc = "The run stops when it has this many.", default = 10),
    "max_nodes": attr.int(doc = "About the most operators in an expression, apart from its literals.", default = 8),
    "max_steps": attr.int(doc = "The most steps of a state machine.", default = 3),
    "max_type_depth": attr.int(doc = "How deep collections nest in a type.", default = 2),
    "seed": attr.int(doc = "With the settings, it determines every case."),
    "shipped_differences": attr.bool(doc = "Whether the checkers' faults that rules_formal knows of count as known differences.", default = True),
    "weights": attr.string_dict(doc = "How often to pick each form or `Module!Operator`, in the place of the library's weights."),
}

def _check_attributes(attr):
    check_expect(attr.expect, ["pass", "rejected"] + _KINDS, _KINDS)
    if attr.expect != "pass" and attr.shard_count > 1:
        fail("`expect` conflicts with `shard_count`: each shard would need a finding of its own.")
    for name in _GENERATOR_SIZES + ([] if attr.apalache_percent == _IF_PRESENT else ["apalache_percent"]):
        if getattr(attr, name) < 0:
            fail("`{}` is {}, but must not be negative.".format(name, getattr(attr, name)))

def _tla_fuzz_impl(ctx):
    attr = ctx.attr
    _check_attributes(attr)
    library = attr.library[TlaOperatorsInfo] if attr.library else None
    apalache = apalache_files(ctx, ctx.exec_groups["test"].toolchains) if attr.apalache_percent else {}
    engine = engine_of(ctx)
    megabytes = _TLC_MEGABYTES + (_APALACHE_MEGABYTES if apalache else 0)
    return tlc_check_test(
        ctx,
        rule = "tla_fuzz",
        kind = "fuzz",
        request = engine.request | {
            "apalache": apalache_runfiles(ctx, apalache),
            "cases": require_positive("cases", attr.cases),
            "generator": {name: getattr(attr, name) for name in _GENERATOR_SIZES + ["ignore"]} | {"weights": weights_of(ctx)},
            "known_differences": [[shown_path(file), runfile_path(ctx, file)] for file in ctx.files.known_differences],
            "library": runfile_path(ctx, library.prepared) if library else None,
            "needs_apalache": attr.apalache_percent > 0,
            "options": {
                "apalache_percent": 1 if attr.apalache_percent == _IF_PRESENT else attr.apalache_percent,
                "case_timeout": require_positive("case_timeout", attr.case_timeout),
                "max_findings": require_positive("max_findings", attr.max_findings),
                "seed": attr.seed,
                "shipped_differences": attr.shipped_differences,
            },
        },
        runfiles = ctx.runfiles(apalache.values() + ctx.files.known_differences + ([library.prepared] + library.java if library else [])),
        tool = FUZZ_TOOL,
        extension = "fuzz",
        tools = engine.tools,
    ) + [testing.ExecutionInfo({"resources:cpu:1": "", "resources:memory:{}".format(megabytes): ""})]

tla_fuzz_test = rule(
    doc = "Compares TLC, Apalache and a reference evaluator on generated cases. The `tla_fuzz` macro wraps it.",
    implementation = _tla_fuzz_impl,
    attrs = _ATTRS,
    exec_groups = {"test": exec_group(toolchains = FUZZ_TOOLCHAINS + TEST_PLATFORM)},
    test = True,
    toolchains = TOOLCHAINS,
)
