load("@rules_formal//toolchains:quint.bzl", "quint_toolchain")

quint_toolchain(
    name = "quint",
    srcs = glob([
        "node_modules/**/*.js",
        "node_modules/**/*.json",
    ]),
    package = "node_modules/@informalsystems/quint/package.json",
    visibility = ["//visibility:public"],
)
