"""Chooses and gets a repository's pinned files: from the mirror, else as the profile says. Every hash is checked."""

load(":clients.bzl", "download_package")
load(":environment.bzl", "mirrored", "profile")

_SCRATCH = "_downloads"

ARTIFACTS_ATTR = {"artifacts": attr.string(doc = "The tool's entries of pins.json in all profiles, as JSON.", mandatory = True)}

_OWN = "or bring your own (see docs/toolchains.md in rules_formal)"

def choose(ctx):
    """Picks among the `artifacts` attribute.

    Args:
        ctx: the repository context.

    Returns:
        The entries that together make the tool.
    """
    artifacts = json.decode(ctx.attr.artifacts)
    originals = [artifact for artifact in artifacts if artifact["profile"] != "packages"]
    substitutes = [artifact for artifact in artifacts if artifact["profile"] == "packages"]
    if not originals:
        fail("toolchains/pins.json has no upstream file for %s" % ctx.name)
    if profile(ctx) == "packages" and substitutes and not all([mirrored(ctx, artifact) for artifact in originals]):
        return substitutes
    return originals

def _needs_mirror(ctx, artifact):
    # What its makers publish on npm serves both profiles.
    return (artifact["profile"], profile(ctx)) == ("upstream", "packages") and "npm" not in artifact

def is_obtainable(ctx, artifacts):
    """Whether `download` has a source for each of these entries of pins.json. It tries none."""
    return all([not _needs_mirror(ctx, artifact) or mirrored(ctx, artifact) for artifact in artifacts])

def file_url(path):
    """Makes a local file something to download, so that Bazel checks its hash.

    Args:
        path: an absolute path.

    Returns:
        Its URL.
    """
    text = str(path)
    for character, escape in [("%", "%25"), (" ", "%20"), ("#", "%23"), ("?", "%3F")]:
        text = text.replace(character, escape)
    return "file://" + ("" if text.startswith("/") else "/") + text

def download(ctx, artifact, output, executable = False):
    """Writes one artifact into the repository, or fails with what to do.

    Args:
        ctx: the repository context.
        artifact: an entry of pins.json.
        output: where to write it.
        executable: whether it is a program.
    """
    name = artifact["file"]

    def attempt(urls):
        return ctx.download(urls, output, sha256 = artifact["sha256"], executable = executable, allow_fail = True).success

    path = mirrored(ctx, artifact)
    if path:
        if not attempt([file_url(path)]):
            fail("%s does not have the pinned SHA-256 %s. Delete or replace it; `formal toolchain verify --repair` repairs the files that rules_formal pins." % (path, artifact["sha256"]))
    elif _needs_mirror(ctx, artifact):
        # Not even from Bazel's download cache, or the build would work on this machine alone.
        fail("The packages profile needs %s in a mirror. Save %s under that name in the directory RULES_FORMAL_MIRROR (`formal toolchain restore --profile upstream --tool %s --directory DIR` does), %s." % (
            name,
            artifact["urls"][0] if artifact["urls"] else "the NuGet package " + artifact["nuget"],
            "{tool}@{version}".format(**artifact),
            _OWN,
        ))
    elif artifact["urls"]:
        if not attempt(artifact["urls"]):
            fail("Could not get %s with SHA-256 %s from %s; the warning above says why. Put it in the directory RULES_FORMAL_MIRROR, %s." % (
                name,
                artifact["sha256"],
                " or ".join(artifact["urls"]),
                "or correct the tag in MODULE.bazel" if artifact["profile"] == "any" else "set RULES_FORMAL_PROFILE=packages, " + _OWN,
            ))
    elif not attempt([]):  # Without URLs, Bazel looks only in its download cache.
        scratch = ctx.path(_SCRATCH + "_client")
        if not attempt([file_url(download_package(ctx, artifact, scratch))]):
            fail("The registry's %s does not have the pinned SHA-256 %s. Put the right file in the directory RULES_FORMAL_MIRROR, %s." % (name, artifact["sha256"], _OWN))
        ctx.delete(scratch)

def extract(ctx, artifact, output = ""):
    """Unpacks one archive, less its prefix, into the repository.

    A conda package is unpacked rather than installed, as installing writes the install path into its files.

    Args:
        ctx: the repository context.
        artifact: an entry of pins.json.
        output: the directory to fill.
    """
    stem, _, extension = artifact["file"].rpartition(".")

    # Bazel goes by the extension.
    archive = "%s/%s.%s" % (_SCRATCH, stem, {"conda": "zip", "crate": "tar.gz", "nupkg": "zip", "whl": "zip"}.get(extension, extension))
    download(ctx, artifact, archive)
    if extension == "conda":
        ctx.extract(archive, _SCRATCH)
        archive = "%s/pkg-%s.tar.zst" % (_SCRATCH, stem)

    # By position: the prefix's keyword differs between Bazel versions.
    ctx.extract(archive, output, artifact.get("prefix", ""))
    ctx.delete(_SCRATCH)

def reproducible(ctx):
    """A repository rule's return value that lets Bazel 8.3 and later share the repository between workspaces."""
    return ctx.repo_metadata(reproducible = True) if hasattr(ctx, "repo_metadata") else None
