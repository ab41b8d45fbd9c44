"""Builds the binaries behind the rules, and nothing else."""

_TYPES = ["@rules_formal//toolchains:tla_tools_type"]

def _own_tools_impl(ctx):
    return [DefaultInfo(files = depset([ctx.toolchains[type].binary for type in _TYPES]))]

own_tools = rule(implementation = _own_tools_impl, toolchains = _TYPES)
