"""Bring your own P, from the files of its NuGet package.

```starlark
p_toolchain(name = "p", entry = "P/p.dll", srcs = glob(["P/*"]))

toolchain(name = "p_toolchain", toolchain = ":p", toolchain_type = "@rules_formal//toolchains:p_type")
```

The toolchain has `entry`, `libraries` and `files`, as in dafny.bzl.
"""

load("//toolchains/private:dotnet_tool.bzl", "dotnet_tool_toolchain")

p_toolchain = dotnet_tool_toolchain("A P for `@rules_formal//toolchains:p_type`.", "p.dll")
