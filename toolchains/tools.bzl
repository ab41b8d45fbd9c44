"""Bring your own build of one of rules_formal's binaries."""

def _tools_toolchain_impl(ctx):
    return [DefaultInfo(files = depset([ctx.file.binary])), platform_common.ToolchainInfo(binary = ctx.file.binary)]

tools_toolchain = rule(
    implementation = _tools_toolchain_impl,
    doc = "A binary for a toolchain type such as `@rules_formal//toolchains:tla_tools_type`.",
    attrs = {
        "binary": attr.label(
            doc = "The executable, from the same version of rules_formal. It gets no runfiles.",
            mandatory = True,
            allow_single_file = True,
            cfg = "exec",
        ),
    },
)
