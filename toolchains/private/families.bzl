"""Our own binaries. Each family of rules has one, so that a change to one family re-runs no check of another."""

# By Cargo package, which is also the name of its binary and of its directory in tools/crates.
FAMILIES = {
    "formal": struct(toolchain_type = None),
    "formal-tla": struct(toolchain_type = "tla_tools_type"),
}
