"""What it takes to start Apalache: a JDK, its jar, and our launcher."""

load(":tla_tool.bzl", "JDK")

# For every rule that calls `apalache_runtime`.
APALACHE_RUNTIME_ATTRS = {
    "_apalache_launcher": attr.label(default = "//tools/tla/apalache/java:launcher", allow_single_file = True, cfg = "exec"),
}

def apalache_runtime(ctx, toolchains, jar):
    """Returns the files of `apalache::Runtime`, by the names of its fields. Running it also takes the JDK's `files`."""
    return {"jar": jar, "java": toolchains[JDK].java, "launcher": ctx.file._apalache_launcher}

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
