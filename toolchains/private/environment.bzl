"""The settings that repository rules take from the environment."""

def profile(ctx):
    """Reads RULES_FORMAL_PROFILE.

    Args:
        ctx: the repository context.

    Returns:
        "upstream" or "packages".
    """
    name = ctx.getenv("RULES_FORMAL_PROFILE") or "upstream"
    if name not in ("upstream", "packages"):
        fail("RULES_FORMAL_PROFILE is %r, but must be upstream or packages" % name)
    return name

def _path(ctx, value):
    absolute = value.startswith("/") or value[1:2] == ":"
    return ctx.path(value) if absolute else ctx.workspace_root.get_child(value)

def directory(ctx, variable):
    """Finds the directory that a variable names.

    Args:
        ctx: the repository context.
        variable: its value is absolute, or relative to the workspace.

    Returns:
        A path, or None if the variable is unset or empty.
    """
    value = ctx.getenv(variable)
    if not value:
        return None
    path = _path(ctx, value)
    if not path.is_dir:
        fail("%s is %s, which is not a directory" % (variable, path))
    return path

def mirrored(ctx, artifact):
    """Finds an artifact in the mirror, and has the repository fetched again when that file comes or goes.

    Args:
        ctx: the repository context.
        artifact: an entry of pins.json.

    Returns:
        A path, or None.
    """
    mirror = directory(ctx, "RULES_FORMAL_MIRROR")
    if not mirror:
        return None
    path = mirror.get_child(artifact["file"])
    ctx.watch(path)
    return path if path.exists else None

def local_apalache(ctx):
    """Reads RULES_FORMAL_APALACHE_JAR.

    Args:
        ctx: the repository context.

    Returns:
        The jar's path; False if the variable is `none`, which turns Apalache off; or None if it is unset or empty.
    """
    value = ctx.getenv("RULES_FORMAL_APALACHE_JAR")
    if not value:
        return None
    return value != "none" and _path(ctx, value)
