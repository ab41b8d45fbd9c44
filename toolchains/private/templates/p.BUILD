load("@rules_formal//toolchains:p.bzl", "p_toolchain")

p_toolchain(
    name = "p",
    srcs = glob(["p.dotnet/*"]),
    entry = "p.dotnet/p.dll",
    visibility = ["//visibility:public"],
)
