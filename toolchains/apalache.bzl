"""Bring your own Apalache. It runs on the JDK toolchain, which must then be version 21 or later.

```starlark
apalache_toolchain(name = "apalache", jar = "apalache.jar")

toolchain(name = "apalache_toolchain", toolchain = ":apalache", toolchain_type = "@rules_formal//toolchains:apalache_type")
```
"""

def _apalache_toolchain_impl(ctx):
    return [DefaultInfo(files = depset([ctx.file.jar])), platform_common.ToolchainInfo(jar = ctx.file.jar)]

apalache_toolchain = rule(
    implementation = _apalache_toolchain_impl,
    doc = "An Apalache for `@rules_formal//toolchains:apalache_type`.",
    attrs = {"jar": attr.label(doc = "A release's `lib/apalache.jar`.", mandatory = True, allow_single_file = [".jar"], cfg = "exec")},
)
