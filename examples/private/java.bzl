"""Just enough to compile the Java examples. Real projects use rules_java."""

load(":launcher.bzl", "launcher")

_JDK = Label("//toolchains:jdk_type")
_QUICK_START = ["-XX:-UsePerfData", "-XX:+UseSerialGC"]

def _java_binary_impl(ctx):
    jdk = ctx.toolchains[_JDK]
    classes = ctx.actions.declare_directory(ctx.label.name + ".classes")
    arguments = ctx.actions.args().add_all(_QUICK_START + ["-XX:TieredStopAtLevel=1", "-m", "jdk.compiler/com.sun.tools.javac.Main"])
    arguments.add_all(["-encoding", "UTF-8", "-proc:none", "-Xlint:all", "-Werror", "-d", classes.path] + ctx.attr.javacopts)
    ctx.actions.run(
        executable = jdk.java,
        arguments = [arguments.add_all(ctx.files.srcs)],
        inputs = depset(ctx.files.srcs, transitive = [jdk.files]),
        outputs = [classes],
        mnemonic = "ExampleJavac",
        toolchain = _JDK,
    )
    return launcher(ctx, [jdk.java] + _QUICK_START + ["-cp", classes, ctx.attr.main_class], [jdk.files, depset([classes])])

java_binary = rule(
    implementation = _java_binary_impl,
    attrs = {
        "javacopts": attr.string_list(),
        "main_class": attr.string(mandatory = True),
        "srcs": attr.label_list(allow_files = [".java"]),
    },
    executable = True,
    toolchains = [_JDK],
)
