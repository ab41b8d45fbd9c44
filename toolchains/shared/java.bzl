"""The JDK, and the compiling of our own Java."""

JDK = Label("//toolchains:jdk_type")

def _apalache_launcher_impl(ctx):
    jdk, jar = ctx.toolchains[JDK], ctx.actions.declare_file(ctx.label.name + ".jar")
    flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
    ctx.actions.run(
        executable = jdk.java,
        # The two empty arguments are its class path: it is compiled against nothing.
        arguments = flags + [ctx.file._builder.path, "--extension", "", "", jar.path] + [src.path for src in ctx.files.srcs],
        inputs = depset([ctx.file._builder] + ctx.files.srcs, transitive = [jdk.files]),
        outputs = [jar],
        mnemonic = "ApalacheLauncher",
        progress_message = "Compiling %{output}",
        toolchain = JDK,
    )
    return [DefaultInfo(files = depset([jar]))]

apalache_launcher = rule(
    implementation = _apalache_launcher_impl,
    attrs = {
        "srcs": attr.label_list(allow_files = [".java"]),
        "_builder": attr.label(default = "//tools/tla/tlc/java:BuildBridge.java", allow_single_file = True),
    },
    toolchains = [JDK],
)
