"""The test that searches every state of a P model with PEx."""

load("//rules/private/common:attributes.bzl", "OVERHEAD_MEGABYTES", "heap_megabytes", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:java.bzl", "JDK")
load(":p_check.bzl", "TEST_CASE_ATTRS", "check_test_case_attributes")
load(":p_library.bzl", "MODEL_ATTRS", "model_files", "translate")
load(":p_tool.bzl", "P_TOOL", "TOOLCHAINS")

_PEX = Label("//toolchains/p_engines:pex_type")

def _compile_java(ctx, srcs, jar):
    classes = ctx.actions.declare_directory(ctx.label.name + ".p_model/classes")
    arguments = ctx.actions.args().add_all(["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-m", "jdk.compiler/com.sun.tools.javac.Main"])
    arguments.add_all(["-encoding", "UTF-8", "-nowarn", "-proc:none", "-cp", jar, "-d", classes.path]).add_all(srcs)
    ctx.actions.run(
        executable = ctx.toolchains[JDK].java,
        arguments = [arguments],
        inputs = depset(srcs + [jar], transitive = [ctx.toolchains[JDK].files]),
        outputs = [classes],
        mnemonic = "PCompile",
        progress_message = "Compiling P model %{label} for PEx",
        toolchain = JDK,
    )
    return classes

def _p_pex_check_impl(ctx):
    check_test_case_attributes(ctx.attr)
    if not ctx.toolchains[_PEX]:
        fail("`engine = \"pex\"` needs PEx, which P's release lacks. Build its jar, and register a `pex_toolchain`: see docs/p.md in rules_formal.")
    if ctx.attr.shard_count > 1:
        fail("PEx's search cannot be sharded. Give each test case a target of its own.")
    jar, jdk, files = ctx.toolchains[_PEX].jar, ctx.exec_groups["test"].toolchains[JDK], model_files(ctx).to_list()
    translated = translate(ctx, files, "PEx", "ModelPModel.java")
    classes = _compile_java(ctx, [translated.code] + ctx.files._bridge + [file for file in files if file.extension == "java"], jar)
    named = {"classes": classes, "description": translated.description, "jar": jar, "java": jdk.java}
    heap = heap_megabytes(ctx.attr.heap)
    return check_test(
        ctx,
        rule = "p_check",
        kind = "pex",
        request = {
            "heap_megabytes": heap,
            "max_steps": require_positive("max_steps", ctx.attr.max_steps),
            "runtime": {name: runfile_path(ctx, file) for name, file in named.items()},
            "seed": ctx.attr.seed,
            "test_cases": ctx.attr.test_cases,
        },
        runfiles = ctx.runfiles([classes, translated.description]),
        tool = P_TOOL,
        tools = {"java": jdk.java, "pex": jar},
        tool_files = jdk.files,
        digester = P_TOOL,
    ) + [testing.ExecutionInfo({"resources:memory:{}".format(heap + OVERHEAD_MEGABYTES): ""})]

p_pex_check_test = rule(
    doc = "Searches every state of a P model's test cases with PEx. `p_check(engine = \"pex\")` declares one.",
    implementation = _p_pex_check_impl,
    attrs = MODEL_ATTRS | CLAIM_ATTRS | TEST_CASE_ATTRS | {
        "heap": attr.string(doc = "The JVM's heap, such as `512m` or `4g`.", default = "2g"),
        "max_steps": attr.int(doc = "The most steps in a schedule. A search that reaches it is incomplete.", default = 10000),
        "_bridge": attr.label(default = "//tools/p/formal-p/java:pex"),
    },
    exec_groups = {"test": exec_group(toolchains = [JDK, P_TOOL])},
    test = True,
    toolchains = TOOLCHAINS + [JDK, config_common.toolchain_type(_PEX, mandatory = False)],
)
