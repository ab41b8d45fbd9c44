"""Compiles a TLC override with the pinned JDK, without depending on rules_java."""

_JDK = "@rules_formal//toolchains:jdk_type"
_TLC = "@rules_formal//toolchains:tlc_type"

def _override_jar_impl(ctx):
    jdk, tlc = ctx.toolchains[_JDK], ctx.toolchains[_TLC]
    classes = ctx.actions.declare_directory(ctx.label.name + ".classes")
    jar = ctx.actions.declare_file(ctx.label.name + ".jar")
    ctx.actions.run(
        executable = jdk.java,
        arguments = ["--module", "jdk.compiler/com.sun.tools.javac.Main", "-cp", tlc.jar.path, "-d", classes.path, ctx.file.src.path],
        inputs = depset([ctx.file.src, tlc.jar], transitive = [jdk.files]),
        outputs = [classes],
        mnemonic = "OverrideCompile",
        toolchain = _JDK,
    )
    ctx.actions.run(
        executable = jdk.java,
        arguments = ["--module", "jdk.jartool/sun.tools.jar.Main", "--create", "--date=2000-01-01T00:00:00Z"] +
                    ["--file", jar.path, "-C", classes.path, "."],
        inputs = depset([classes], transitive = [jdk.files]),
        outputs = [jar],
        mnemonic = "OverrideJar",
        toolchain = _JDK,
    )
    return [DefaultInfo(files = depset([jar]))]

override_jar = rule(
    implementation = _override_jar_impl,
    attrs = {"src": attr.label(mandatory = True, allow_single_file = [".java"])},
    toolchains = [_JDK, _TLC],
)
