"""One repository rule for each kind of fetched tool."""

load(":artifacts.bzl", "ARTIFACTS_ATTR", "choose", "download", "extract", "reproducible")
load(":environment.bzl", "directory")
load(":names.bzl", "repository_name")
load(":platforms.bzl", "PLATFORMS", "host_platform")

PLATFORM_ATTRS = ARTIFACTS_ATTR | {"platform": attr.string(mandatory = True)}

def write_build(ctx, template, **values):
    """Writes the repository's BUILD file.

    Args:
        ctx: the repository context.
        template: the name of a file in `templates`, less its extension.
        **values: a string replaces `%{name}`. Any other replaces `"%{name}"`, whose quotes keep the template parsable.
    """
    substitutions = {}
    for name, value in values.items():
        if type(value) == "string":
            substitutions["%{" + name + "}"] = value
        else:
            substitutions['"%{' + name + '}"'] = repr(value)
    ctx.template("BUILD.bazel", Label("//toolchains/private:templates/%s.BUILD" % template), substitutions, executable = False)

def _jdk_impl(ctx):
    for artifact in choose(ctx):
        # conda-forge's JDK is in lib/jvm, and loads libz and libstdc++ from lib.
        extract(ctx, artifact, "" if "conda" in artifact else "lib/jvm")
    java = "lib/jvm/bin/java" + PLATFORMS[ctx.attr.platform].exe
    if not ctx.path(java).exists:
        fail("The JDK for %s has no bin/java. Set the `jdk` tag's `strip_prefix` to the directory that holds bin and lib." % ctx.attr.platform)
    write_build(ctx, "jdk", java = java)
    return reproducible(ctx)

jdk_repository = repository_rule(implementation = _jdk_impl, attrs = PLATFORM_ATTRS)

def _dotnet_impl(ctx):
    for artifact in choose(ctx):
        # conda-forge's SDK is in lib/dotnet, and loads libstdc++ and OpenSSL from lib.
        extract(ctx, artifact, "" if "conda" in artifact else "lib/dotnet")
    dotnet = "lib/dotnet/dotnet" + PLATFORMS[ctx.attr.platform].exe
    if not ctx.path(dotnet).exists:
        fail("The .NET SDK for %s has no `dotnet`. Set the `dotnet` tag's `strip_prefix` to the directory that holds it." % ctx.attr.platform)
    write_build(ctx, "dotnet", dotnet = dotnet)
    return reproducible(ctx)

dotnet_repository = repository_rule(implementation = _dotnet_impl, attrs = PLATFORM_ATTRS)

def _download_only_file(ctx):
    [artifact] = choose(ctx)
    download(ctx, artifact, artifact["file"])
    return artifact["file"]

def _tlc_impl(ctx):
    write_build(ctx, "tlc", name = ctx.attr.target, jar = _download_only_file(ctx))
    return reproducible(ctx)

tlc_repository = repository_rule(implementation = _tlc_impl, attrs = ARTIFACTS_ATTR | {"target": attr.string(mandatory = True)})

def _jar_impl(ctx):
    write_build(ctx, "file", name = "jar", file = _download_only_file(ctx))
    return reproducible(ctx)

jar_repository = repository_rule(implementation = _jar_impl, attrs = ARTIFACTS_ATTR)

def _binary_impl(ctx):
    [artifact] = choose(ctx)
    file = artifact["tool"] + PLATFORMS[artifact["platform"]].exe
    download(ctx, artifact, file, executable = True)
    write_build(ctx, "file", name = "binary", file = file)
    return reproducible(ctx)

binary_repository = repository_rule(implementation = _binary_impl, attrs = ARTIFACTS_ATTR)

def _local_binary_impl(ctx):
    file = ctx.attr.binary + (".exe" if host_platform(ctx.os).startswith("windows") else "")
    path = directory(ctx, "RULES_FORMAL_TOOLS_DIR").get_child(file)
    ctx.watch(path)
    if not path.exists:
        fail("RULES_FORMAL_TOOLS_DIR has no %s. Build it with `cargo build --package %s`, or unset the variable." % (path, ctx.attr.binary))

    # A copy, because a sandbox may hide the directory: it has a /tmp of its own.
    ctx.file(file, ctx.read(path), executable = True, legacy_utf8 = False)
    write_build(ctx, "file", name = "binary", file = file)

local_binary_repository = repository_rule(implementation = _local_binary_impl, attrs = {"binary": attr.string(mandatory = True)})

def _rust_impl(ctx):
    for artifact in choose(ctx):
        extract(ctx, artifact)
    ctx.delete("share")
    platform = PLATFORMS[ctx.attr.platform]
    zig = repository_name("zig", ctx.attr.platform)
    write_build(
        ctx,
        "rust",
        constraints = platform.constraints,
        target = platform.rust_target,
        zig = "@%s//:zig" % zig if platform.zig_target else None,
        zig_files = "@%s//:files" % zig if platform.zig_target else None,
        zig_target = platform.zig_target or "",
    )
    return reproducible(ctx)

rust_repository = repository_rule(implementation = _rust_impl, attrs = PLATFORM_ATTRS)

def _zig_impl(ctx):
    [artifact] = choose(ctx)
    extract(ctx, artifact)
    write_build(ctx, "zig", arch = "x86" if ctx.attr.platform.endswith("x86_64") else "aarch64")
    return reproducible(ctx)

zig_repository = repository_rule(implementation = _zig_impl, attrs = PLATFORM_ATTRS)
