"""Our own binaries. Each family of rules has one, so that a change to one family re-runs no check of another."""

# By Cargo package, which is also the name of its binary and of its directory.
FAMILIES = {
    "formal": struct(toolchain_type = None),
    "formal-apalache": struct(toolchain_type = "apalache_tools_type"),
    "formal-dafny": struct(toolchain_type = "dafny_tools_type"),
    "formal-engine": struct(toolchain_type = "engine_tools_type"),
    "formal-evidence": struct(toolchain_type = "evidence_tools_type"),
    "formal-explore": struct(toolchain_type = "explore_tools_type"),
    "formal-format": struct(toolchain_type = "format_tools_type"),
    "formal-fuzz": struct(toolchain_type = "fuzz_tools_type"),
    "formal-mirror": struct(toolchain_type = "mirror_tools_type"),
    "formal-mutation": struct(toolchain_type = "mutation_tools_type"),
    "formal-p": struct(toolchain_type = "p_tools_type"),
    "formal-quint": struct(toolchain_type = "quint_tools_type"),
    "formal-replay": struct(toolchain_type = "replay_tools_type"),
    "formal-source": struct(toolchain_type = "source_tools_type"),
    "formal-tla": struct(toolchain_type = "tla_tools_type"),
    "formal-trace": struct(toolchain_type = "trace_tools_type"),
}
