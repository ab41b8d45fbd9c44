"""The repository that declares every toolchain. It downloads nothing, so registering them all is free."""

load(":artifacts.bzl", "is_obtainable")
load(":environment.bzl", "local_apalache", "mirrored", "profile")
load(":families.bzl", "FAMILIES")
load(":names.bzl", "repository_name")
load(":platforms.bzl", "PLATFORMS", "host_platform")

def _call(function, **attrs):
    return "%s(\n%s)\n" % (function, "".join(["    %s = %r,\n" % item for item in attrs.items()]))

def _package(ctx, path, loads, targets):
    header = ['load("@rules_formal//%s", "%s")' % entry for entry in loads]
    ctx.file(path, "\n".join(header + ['package(default_visibility = ["//visibility:public"])\n'] + targets), executable = False)

def _toolchain(name, toolchain_type, implementation, constraints):
    return _call(
        "toolchain",
        name = name,
        exec_compatible_with = constraints,
        toolchain = implementation,
        toolchain_type = "@rules_formal//toolchains:" + toolchain_type,
    )

def _binary(ctx, binary, platform):
    """The label of one of our binaries: from a directory, else from the release, else from source."""
    if ctx.getenv("RULES_FORMAL_TOOLS_DIR"):
        return "@%s//:binary" % repository_name(binary, "local")
    for artifact in json.decode(ctx.attr.prebuilt):
        if (artifact["tool"], artifact["platform"]) == (binary, platform):
            if profile(ctx) == "upstream" or mirrored(ctx, artifact):
                return "@%s//:binary" % repository_name(binary, platform)
    return "@%s//:%s" % (repository_name(binary, "source"), platform)

def _availability(ctx):
    """Which of the checkers that have no substitute in the packages profile can be had."""
    available = {checker: is_obtainable(ctx, json.decode(artifacts)) for checker, artifacts in ctx.attr.checkers.items()}
    jar = local_apalache(ctx)
    return available if jar == None else available | {"apalache": bool(jar)}

def _hub_impl(ctx):
    available = _availability(ctx)
    toolchains = [_toolchain("tlc_default", "tlc_type", ctx.attr.default_tlc, [])]
    toolchains.append(_toolchain("quint", "quint_type", "@%s//:quint" % repository_name("quint"), []))
    for checker in available:
        # Some rules do without Apalache, and must not fail on fetching it. For the others, that failure names the fix.
        if available[checker] or checker != "apalache":
            toolchains.append(_toolchain(checker, checker + "_type", "@%s//:%s" % (repository_name(checker), checker), []))
    implementations = []
    commands = []
    for platform, details in PLATFORMS.items():
        for tool in ["dotnet", "jdk", "node", "z3"]:
            implementation = "@%s//:%s" % (repository_name(tool, platform), tool)
            toolchains.append(_toolchain("%s_%s" % (tool, platform), tool + "_type", implementation, details.constraints))
        commands.append(_call("config_setting", name = platform, constraint_values = details.constraints))
        for binary, family in FAMILIES.items():
            name = "%s_%s" % (binary, platform)
            label = _binary(ctx, binary, platform)
            if family.toolchain_type:
                toolchains.append(_toolchain(name, family.toolchain_type, "//implementations:" + name, details.constraints))
                implementations.append(_call("tools_toolchain", name = name, binary = label, tags = ["manual"]))
            commands.append(_call("runnable", name = name, binary = label, exec_compatible_with = details.constraints, tags = ["manual"]))
    for binary in FAMILIES:
        choices = {":" + platform: ":%s_%s" % (binary, platform) for platform in PLATFORMS}
        commands.append('alias(name = %r, actual = select(%r), tags = ["manual"])\n' % (binary, choices))
    sdks = {":" + name: "@%s//:sdk" % repository_name("rust", name) for name, details in PLATFORMS.items() if details.rust_target}
    commands.append('alias(name = "rust_sdk", actual = select(%r), tags = ["manual"])\n' % sdks)

    # Always from source, in one action, so that shared crates are compiled once.
    builds = {":" + name: "@%s//:%s" % (repository_name("all", "source"), name) for name in PLATFORMS}
    commands.append('alias(name = "all_binaries", actual = select(%r), tags = ["manual"])\n' % builds)

    _package(ctx, "BUILD.bazel", [], toolchains + [_call("filegroup", name = "bzl", srcs = ["versions.bzl"])])
    _package(ctx, "implementations/BUILD.bazel", [("toolchains:tools.bzl", "tools_toolchain")], implementations)
    _package(ctx, "bin/BUILD.bazel", [("toolchains/private:runnable.bzl", "runnable")], commands)
    _package(ctx, "tlc/BUILD.bazel", [], [
        _call("alias", name = version, actual = "@" + repository_name("tlc", version), tags = ["manual"])
        for version in ctx.attr.tlc_versions
    ])
    bazel_major = int(native.bazel_version.partition(".")[0] or "999")
    host = PLATFORMS.get(host_platform(ctx.os))
    constants = {
        "AVAILABLE": available,
        "BAZEL_MAJOR": bazel_major,
        "HOST_CONSTRAINTS": host.constraints if host else [],
        "TLC_VERSIONS": ctx.attr.tlc_versions,
    }
    ctx.file("versions.bzl", "".join(["%s = %r\n" % item for item in constants.items()]), executable = False)

hub_repository = repository_rule(
    implementation = _hub_impl,
    attrs = {
        "checkers": attr.string_dict(doc = "The artifacts of Apalache, Dafny and P, each as JSON.", mandatory = True),
        "default_tlc": attr.string(doc = "The label of a `tlc_toolchain`.", mandatory = True),
        "prebuilt": attr.string(doc = "The entries of prebuilt.json, as JSON.", mandatory = True),
        "tlc_versions": attr.string_list(doc = "The pinned versions.", mandatory = True),
    },
)
