"""The repository rules of Node and Quint."""

load(":artifacts.bzl", "ARTIFACTS_ATTR", "choose", "download", "extract", "file_url", "reproducible")
load(":environment.bzl", "mirrored")
load(":repositories.bzl", "PLATFORM_ATTRS", "write_build")

_ARCHIVES = "_archives"
_PACKED = "_packed"

# Where a release has Node and npm: on Unix, and on Windows.
_LAYOUTS = {"bin/node": "lib/node_modules/npm/bin/npm-cli.js", "node.exe": "node_modules/npm/bin/npm-cli.js"}

def _node_impl(ctx):
    platform = ctx.attr.platform
    if not json.decode(ctx.attr.artifacts):
        fail("No Node is pinned for %s. Bring your own with `formal.node(platform = %r, ...)` in MODULE.bazel (see docs/toolchains.md in rules_formal)." % (platform, platform))
    for artifact in choose(ctx):
        extract(ctx, artifact)
    found = [node for node in _LAYOUTS if ctx.path(node).exists]
    if not found:
        fail("The Node for %s has neither bin/node nor node.exe. Set the `node` tag's `strip_prefix` to the directory that holds one." % platform)
    for unused in ["include", "share"]:
        ctx.delete(unused)
    write_build(ctx, "node", node = found[0])
    return reproducible(ctx)

node_repository = repository_rule(implementation = _node_impl, attrs = PLATFORM_ATTRS)

def _npm(ctx):
    """The pinned Node's own npm, or else the machine's. Both know the site's registry and credentials."""
    root = ctx.path(ctx.attr.node).dirname if ctx.attr.node else None
    for node, npm in _LAYOUTS.items():
        if root and root.get_child(node).exists and root.get_child(npm).exists:
            return [root.get_child(node), root.get_child(npm)]
    return [ctx.which("npm") or fail("Quint's packages come through npm, which is not on PATH. Install it, or put them in the directory RULES_FORMAL_MIRROR.")]

def _pack(ctx, artifacts):
    """One run of npm gets them all. It resolves nothing, and runs no package's script."""
    ctx.report_progress("Getting %d packages with npm" % len(artifacts))
    ctx.file(_PACKED + "/.keep")
    command = _npm(ctx) + ["pack", "--ignore-scripts", "--loglevel=error", "--no-update-notifier"] + [artifact["npm"] for artifact in artifacts]
    result = ctx.execute(command, working_directory = str(ctx.path(_PACKED)), timeout = 3600)
    if result.return_code != 0:
        fail("npm could not get Quint's packages. Check its access to the registry, or put them in the directory RULES_FORMAL_MIRROR (`formal toolchain restore --tool quint --directory DIR` does).\n" + result.stderr[-2000:])

def _quint_impl(ctx):
    artifacts = choose(ctx)

    def archive(artifact):
        return "%s/%s" % (_ARCHIVES, artifact["file"])

    def attempt(artifact, urls):
        return ctx.download(urls, archive(artifact), sha256 = artifact["sha256"], allow_fail = True).success

    missing = []
    for artifact in artifacts:
        if mirrored(ctx, artifact):
            download(ctx, artifact, archive(artifact))
        elif not attempt(artifact, []):  # Without URLs, Bazel looks only in its download cache.
            missing.append(artifact)
    if missing:
        _pack(ctx, missing)
    for artifact in missing:
        if not attempt(artifact, [file_url(ctx.path("%s/%s" % (_PACKED, artifact["file"])))]):
            fail("The registry's %s does not have the pinned SHA-256 %s. Put the right file in the directory RULES_FORMAL_MIRROR." % (artifact["file"], artifact["sha256"]))
    for artifact in artifacts:
        ctx.extract(archive(artifact), artifact["directory"], artifact["prefix"])
    ctx.delete(_ARCHIVES)
    ctx.delete(_PACKED)
    write_build(ctx, "quint")
    return reproducible(ctx)

quint_repository = repository_rule(
    implementation = _quint_impl,
    attrs = ARTIFACTS_ATTR | {"node": attr.label(doc = "A file at the root of the Node for this host, if there is one.")},
)
