load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")

tlc_toolchain(
    name = "%{name}",
    jar = "%{jar}",
    visibility = ["//visibility:public"],
)
