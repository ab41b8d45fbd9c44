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

def _uclid_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(jars = ctx.files.jars)]

uclid_toolchain = rule(
    implementation = _uclid_toolchain_impl,
    doc = "A UCLID5, which PVerifier runs, for `@rules_formal//toolchains/p_engines:uclid_type`.",
    attrs = {
        "jars": attr.label_list(
            doc = "Its class path. That must have a Z3 whose jar holds the native library too, as `z3-turnkey` does.",
            allow_empty = False,
            allow_files = [".jar"],
            mandatory = True,
        ),
    },
)
