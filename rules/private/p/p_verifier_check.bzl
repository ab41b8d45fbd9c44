"""The test that proves a P model's invariants with PVerifier, which runs UCLID5."""

load("//rules/private/common:attributes.bzl", "check_expect")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:java.bzl", "JDK")
load(":p_library.bzl", "MODEL_ATTRS", "model_files", "translate")
load(":p_tool.bzl", "P_TOOL", "TOOLCHAINS")

_NAMED_EXPECTATIONS = ["invariant"]

_UCLID = Label("//toolchains/p_engines:uclid_type")

def _p_verifier_check_impl(ctx):
    check_expect(ctx.attr.expect, ["pass", "rejected", "safety", "unhandled_event"] + _NAMED_EXPECTATIONS, _NAMED_EXPECTATIONS)
    toolchains = ctx.exec_groups["test"].toolchains
    if not toolchains[_UCLID]:
        fail("`engine = \"pverifier\"` needs UCLID5, which P's release lacks. Register a `uclid_toolchain`: see docs/p.md in rules_formal.")
    if ctx.attr.shard_count > 1:
        fail("a proof cannot be sharded.")
    jars, jdk = toolchains[_UCLID].jars, toolchains[JDK]
    translated = translate(ctx, model_files(ctx).to_list(), "PVerifier", "proof.json")
    return check_test(
        ctx,
        rule = "p_check",
        kind = "prove",
        request = {
            "description": runfile_path(ctx, translated.description),
            "jars": [runfile_path(ctx, jar) for jar in jars],
            "java": runfile_path(ctx, jdk.java),
            "proof": runfile_path(ctx, translated.code),
        },
        runfiles = ctx.runfiles([translated.code, translated.description]),
        tool = P_TOOL,
        tools = {"java": jdk.java} | {jar.basename: jar for jar in jars},
        tool_files = depset(jars, transitive = [jdk.files]),
        digester = P_TOOL,
    )

p_verifier_check_test = rule(
    doc = "Proves a P model's invariants by induction. `p_check(engine = \"pverifier\")` declares one.",
    implementation = _p_verifier_check_impl,
    attrs = MODEL_ATTRS | CLAIM_ATTRS | {
        "expect": attr.string(
            doc = "The outcome that makes the test succeed: `pass`, `rejected`, `invariant`, `invariant:Name`, `safety` or `unhandled_event`.",
            default = "pass",
        ),
    },
    exec_groups = {"test": exec_group(toolchains = [JDK, P_TOOL, config_common.toolchain_type(_UCLID, mandatory = False)])},
    test = True,
    toolchains = TOOLCHAINS,
)
