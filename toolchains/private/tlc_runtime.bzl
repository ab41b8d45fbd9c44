"""Prepares a TLC jar, once for all the targets that use it."""

load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:requests.bzl", "write_request")
load("//toolchains/shared:tlc.bzl", "TOOL", "TlcInfo", "runtime_files")

_ENGINE = "//tools/tla/formal-engine/java:sources"

# Each is a jar of its own, built only on demand, so that a change to one re-runs no check of another family.
_EXTENSIONS = {
    "engine": [_ENGINE],
    "explore": ["//tools/tla/formal-explore/java:sources"],
    "format": ["//tools/tla/formal-format/java:sources"],
    "fuzz": ["//tools/tla/formal-fuzz/java:sources", _ENGINE],
    "links": ["//tools/source/formal-source/java:sources"],
    "mutation": ["//tools/tla/formal-mutation/java:sources", _ENGINE],
    "replay": ["//tools/tla/trace-generation/java:sources"],
    "trace": ["//tools/tla/formal-trace/java:sources"],
}

def _extension(ctx, name, bridge):
    jdk, sources = ctx.toolchains[JDK], getattr(ctx.files, "_" + name)
    jar = ctx.actions.declare_file("{}/{}.jar".format(ctx.label.name, name))
    ctx.actions.run(
        executable = jdk.java,
        arguments = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", ctx.file._builder.path, "--extension"] +
                    [file.path for file in [ctx.file.jar, bridge, jar] + sources],
        inputs = depset([ctx.file._builder, ctx.file.jar, bridge] + sources, transitive = [jdk.files]),
        outputs = [jar],
        mnemonic = "TlcExtension",
        progress_message = "Compiling %{output}",
        toolchain = JDK,
    )
    return jar

def _tlc_runtime_impl(ctx):
    jdk = ctx.toolchains[JDK]
    bridge = ctx.actions.declare_file(ctx.label.name + "/bridge.jar")
    tlc = TlcInfo(
        archive = ctx.actions.declare_file(ctx.label.name + "/classes.jsa"),
        bridge = bridge,
        extensions = {name: _extension(ctx, name, bridge) for name in _EXTENSIONS},
        features = ctx.actions.declare_file(ctx.label.name + "/features.json"),
        jar = ctx.file.jar,
    )
    request = write_request(ctx, "runtime", {
        "builder": ctx.file._builder.path,
        "class_list": ctx.file._class_list.path,
        "probes": [probe.path for probe in ctx.files._probes],
        "runtime": {name: file.path for name, file in runtime_files(jdk, tlc).items()},
    })
    outputs = [tlc.archive, tlc.bridge, tlc.features]
    ctx.actions.run(
        executable = ctx.toolchains[TOOL].binary,
        arguments = [request.path],
        inputs = depset([request, tlc.jar, ctx.file._builder, ctx.file._class_list] + ctx.files._probes + ctx.files._sources, transitive = [jdk.files]),
        outputs = outputs,
        mnemonic = "TlcRuntime",
        progress_message = "Preparing TLC %{label}",
        toolchain = TOOL,
    )
    return [DefaultInfo(files = depset(outputs)), tlc]

_tlc_runtime = rule(
    implementation = _tlc_runtime_impl,
    attrs = {
        "jar": attr.label(allow_single_file = True, mandatory = True),
        "_builder": attr.label(default = "//tools/tla/tlc/java:BuildBridge.java", allow_single_file = True),
        "_class_list": attr.label(default = "//tools/tla/tlc/java:startup.classlist", allow_single_file = True),
        "_probes": attr.label(default = "//tools/tla/tlc/probes"),
        "_sources": attr.label(default = "//tools/tla/tlc/java:sources"),
    } | {"_" + name: attr.label_list(default = sources) for name, sources in _EXTENSIONS.items()},
    toolchains = [JDK, TOOL],
)

def _tlc_toolchain_impl(ctx):
    tlc = ctx.attr.runtime[TlcInfo]
    return [DefaultInfo(files = depset([tlc.jar])), tlc, platform_common.ToolchainInfo(jar = tlc.jar, tlc = tlc)]

_tlc_toolchain = rule(
    implementation = _tlc_toolchain_impl,
    # In the execution configuration, each platform has its own outputs, and `-c opt` rebuilds none.
    attrs = {"runtime": attr.label(cfg = "exec", providers = [TlcInfo], mandatory = True)},
)

def tlc_toolchain(name, jar, **kwargs):
    """Makes a `tla2tools.jar` usable as the `tlc` of a target, or as a toolchain of type `tlc_type`.

    Args:
        name: The target's name.
        jar: A `tla2tools.jar` of version 1.7 or later. Its features are read from the jar itself.
        **kwargs: Common attributes, such as `visibility`.
    """
    _tlc_runtime(
        name = name + ".runtime",
        jar = jar,
        tags = ["manual"],
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )
    _tlc_toolchain(name = name, runtime = name + ".runtime", **kwargs)
