"""Gets pinned files through the package registries' ordinary clients, which know the site's mirrors and credentials."""

def _conda(spec, directory):
    return struct(
        command = ["micromamba", "create", "--yes", "--prefix", "%s/unused" % directory, "--download-only", "--no-deps"] +
                  ["--override-channels", "--channel", "conda-forge", spec],
        environment = {"CONDA_PKGS_DIRS": str(directory)},
    )

def _maven(coordinates, directory):
    return struct(
        command = ["mvn", "--batch-mode", "--quiet", "dependency:copy", "-Dartifact=" + coordinates, "-DoutputDirectory=%s" % directory],
        environment = {},
    )

def _pypi(requirement, directory):
    return struct(
        command = ["python3", "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", "--dest", directory, requirement],
        environment = {},
    )

def _nuget(package, directory):
    return struct(
        command = ["dotnet", "package", "download", package, "--output", directory],
        environment = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
    )

# By the key that holds the package's name in pins.json.
_CLIENTS = {"conda": _conda, "maven": _maven, "nuget": _nuget, "pypi": _pypi}

def _find(directory, name):
    # micromamba files a package under the parts of its channel's URL.
    level = [directory]
    for _ in range(12):
        for parent in level:
            if parent.get_child(name).exists:
                return parent.get_child(name)
        level = [child for parent in level for child in parent.readdir(watch = "no") if child.is_dir]
    return None

def download_package(ctx, artifact, directory):
    """Runs the client for an artifact that has no URL.

    Args:
        ctx: the repository context.
        artifact: an entry of pins.json.
        directory: scratch space, inside the repository.

    Returns:
        The path of the file, whose hash is yet to be checked.
    """
    kind = [kind for kind in _CLIENTS if kind in artifact][0]
    client = _CLIENTS[kind](artifact[kind], directory)
    program = client.command[0]
    or_mirror = "or put %s in the directory RULES_FORMAL_MIRROR" % artifact["file"]

    # NuGet's client is part of the pinned SDK, which these packages need anyway.
    executable = ctx.path(ctx.attr.dotnet) if kind == "nuget" and ctx.attr.dotnet else ctx.which(program)
    if not executable:
        fail("The packages profile gets %s with %s, which is not on PATH. Install it, %s." % (artifact[kind], program, or_mirror))

    ctx.report_progress("Getting %s with %s" % (artifact[kind], program))
    ctx.file(directory.get_child(".keep"))
    result = ctx.execute([executable] + client.command[1:], environment = client.environment, timeout = 3600)
    path = _find(directory, artifact["file"]) if result.return_code == 0 else None
    if not path:
        fail("%s could not get %s. Check its access to the registry, %s.\n%s%s" % (
            program,
            artifact[kind],
            or_mirror,
            result.stdout[-2000:],
            result.stderr[-2000:],
        ))
    return path
