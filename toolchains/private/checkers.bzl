"""The repository rules of Apalache, Dafny, Z3 and P."""

load(":artifacts.bzl", "ARTIFACTS_ATTR", "choose", "download", "extract", "reproducible")
load(":environment.bzl", "local_apalache")
load(":platforms.bzl", "PLATFORMS")
load(":repositories.bzl", "PLATFORM_ATTRS", "write_build")

_JAR = "lib/apalache.jar"

def _apalache_impl(ctx):
    write_build(ctx, "apalache")
    local = local_apalache(ctx)
    if local:
        ctx.watch(local)
        if not local.exists or local.is_dir:
            fail("RULES_FORMAL_APALACHE_JAR is %s, which is not a file. It should name a release's %s, or be `none`." % (local, _JAR))

        # A copy, because a sandbox may hide the file: it has a /tmp of its own.
        ctx.file(_JAR, ctx.read(local), executable = False, legacy_utf8 = False)
        return None
    [artifact] = choose(ctx)
    if artifact["file"].endswith(".jar"):
        download(ctx, artifact, _JAR)
    else:
        extract(ctx, artifact)
    if not ctx.path(_JAR).exists:
        fail("%s has no %s. Set the `apalache` tag's `strip_prefix` to the directory that holds lib." % (artifact["file"], _JAR))
    return reproducible(ctx)

apalache_repository = repository_rule(implementation = _apalache_impl, attrs = ARTIFACTS_ATTR)

def _nuget_tool_impl(ctx):
    [artifact] = choose(ctx)
    tool = artifact["tool"]
    extract(ctx, artifact, tool + ".dotnet")
    directory = ctx.path(tool + ".dotnet")
    if not directory.get_child(ctx.attr.entry).exists:
        fail("%s has no %s. Set the `%s` tag's `strip_prefix` to the directory that holds it." % (artifact["file"], ctx.attr.entry, tool))

    # .NET follows a sandbox's links back to here. So delete what is not staged, or it would work locally alone.
    for child in directory.readdir(watch = "no"):
        if child.is_dir or child.basename.endswith((".jar", ".pdb", ".xml")):
            ctx.delete(child)
    write_build(ctx, tool)
    return reproducible(ctx)

nuget_tool_repository = repository_rule(
    implementation = _nuget_tool_impl,
    attrs = ARTIFACTS_ATTR | {
        "dotnet": attr.label(doc = "The pinned `dotnet` for this host, if there is one."),
        "entry": attr.string(doc = "The assembly that `dotnet` runs.", mandatory = True),
    },
)

def _z3_impl(ctx):
    platform = ctx.attr.platform
    if not json.decode(ctx.attr.artifacts):
        fail(("Dafny has no release for %s, so no Z3 is pinned there. It has them for linux-x86_64, macOS and Windows. " +
              "Bring your own with `formal.z3(platform = %r, ...)` in MODULE.bazel (see docs/toolchains.md in rules_formal).") % (platform, platform))
    artifacts = choose(ctx)
    for artifact in artifacts:
        extract(ctx, artifact)

    # Dafny's release has several, each named for its version.
    names = ["bin/z3", "z3", "z3-" + artifacts[0].get("version", "")]
    found = [name + PLATFORMS[platform].exe for name in names if ctx.path(name + PLATFORMS[platform].exe).exists]
    if not found or ctx.path(found[0]).is_dir:
        fail("The Z3 for %s has neither bin/z3 nor z3. Set the `z3` tag's `strip_prefix` to the directory that holds one." % platform)
    write_build(ctx, "z3", z3 = found[0])
    return reproducible(ctx)

z3_repository = repository_rule(implementation = _z3_impl, attrs = PLATFORM_ATTRS)
