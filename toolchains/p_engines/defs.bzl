"""Bring your own engine for P. Its release has none of them, so they have no pins.

```starlark
pex_toolchain(name = "pex", jar = "pex-jar-with-dependencies.jar")

toolchain(name = "pex_toolchain", toolchain = ":pex", toolchain_type = "@rules_formal//toolchains/p_engines:pex_type")
```
"""

def _pex_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(jar = ctx.file.jar)]

pex_toolchain = rule(
    implementation = _pex_toolchain_impl,
    doc = "A PEx for `@rules_formal//toolchains/p_engines:pex_type`, from the same release of P as the compiler.",
    attrs = {"jar": attr.label(doc = "PEx's runtime, with its dependencies.", mandatory = True, allow_single_file = [".jar"])},
)
