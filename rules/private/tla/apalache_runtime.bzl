"""What it takes to start Apalache: a JDK, its jar, and our launcher."""

load("//toolchains/shared:java.bzl", "JDK")

# For every rule that calls `apalache_runtime`.
APALACHE_RUNTIME_ATTRS = {
    "_apalache_launcher": attr.label(default = "//tools/tla/apalache/java:launcher", allow_single_file = True, cfg = "exec"),
}

def apalache_runtime(ctx, toolchains, jar):
    """Returns the files of `apalache::Runtime`, by the names of its fields. Running it also takes the JDK's `files`."""
    return {"jar": jar, "java": toolchains[JDK].java, "launcher": ctx.file._apalache_launcher}
