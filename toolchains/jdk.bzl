"""Bring your own JDK.

```starlark
jdk_toolchain(name = "jdk", java = "jdk/bin/java", srcs = glob(["jdk/**"]))

toolchain(name = "jdk_toolchain", toolchain = ":jdk", toolchain_type = "@rules_formal//toolchains:jdk_type")
```
"""

def _jdk_toolchain_impl(ctx):
    files = depset([ctx.file.java], transitive = [src.files for src in ctx.attr.srcs])
    return [DefaultInfo(files = files), platform_common.ToolchainInfo(java = ctx.file.java, files = files)]

jdk_toolchain = rule(
    implementation = _jdk_toolchain_impl,
    doc = "A JDK for `@rules_formal//toolchains:jdk_type`. It needs the `jdk.compiler` module, so a JRE will not do.",
    attrs = {
        "java": attr.label(doc = "The `bin/java` launcher.", mandatory = True, allow_single_file = True, cfg = "exec"),
        "srcs": attr.label_list(doc = "Every file that the launcher needs.", allow_files = True, cfg = "exec"),
    },
)
