"""Bring your own Quint or Node. Our bridge calls Quint's own modules, and is tested with the pinned version alone.

```starlark
quint_toolchain(
    name = "quint",
    package = "node_modules/@informalsystems/quint/package.json",
    srcs = glob(["node_modules/**/*.js", "node_modules/**/*.json"]),
)

toolchain(name = "quint_toolchain", toolchain = ":quint", toolchain_type = "@rules_formal//toolchains:quint_type")
```
"""

_NODE = Label("//toolchains:node_type")

def _node_toolchain_impl(ctx):
    files = depset([ctx.file.node] + ctx.files.srcs)
    return [DefaultInfo(files = files), platform_common.ToolchainInfo(node = ctx.file.node, files = files)]

node_toolchain = rule(
    implementation = _node_toolchain_impl,
    doc = "A Node for `@rules_formal//toolchains:node_type`.",
    attrs = {
        "node": attr.label(doc = "The program.", mandatory = True, allow_single_file = True),
        "srcs": attr.label_list(doc = "The libraries that it loads.", allow_files = True),
    },
)

def _quint_toolchain_impl(ctx):
    node, bundle = ctx.toolchains[_NODE], ctx.actions.declare_file(ctx.label.name + ".bundle.cjs")
    ctx.actions.run(
        executable = node.node,
        arguments = ["--preserve-symlinks", "--preserve-symlinks-main", ctx.file._bundler.path, ctx.file.package.path, bundle.path],
        inputs = depset([ctx.file._bundler, ctx.file.package] + ctx.files._bridge + ctx.files.srcs, transitive = [node.files]),
        outputs = [bundle],
        mnemonic = "QuintBundle",
        progress_message = "Joining Quint and its bridge into one file",
        toolchain = _NODE,
    )
    return [DefaultInfo(files = depset([bundle])), platform_common.ToolchainInfo(bundle = bundle)]

quint_toolchain = rule(
    implementation = _quint_toolchain_impl,
    doc = "A Quint for `@rules_formal//toolchains:quint_type`.",
    attrs = {
        "package": attr.label(doc = "The `package.json` of `@informalsystems/quint`.", mandatory = True, allow_single_file = True),
        "srcs": attr.label_list(doc = "The files of that package, and of those that it depends on.", allow_files = True),
        "_bridge": attr.label(default = "//tools/quint/quint/js:bridge"),
        "_bundler": attr.label(default = "//tools/quint/quint/js:bundle.cjs", allow_single_file = True),
    },
    toolchains = [_NODE],
)
