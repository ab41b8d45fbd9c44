load("@rules_formal//toolchains:dafny.bzl", "dafny_toolchain")

dafny_toolchain(
    name = "dafny",
    srcs = glob(["dafny.dotnet/*"]),
    entry = "dafny.dotnet/Dafny.dll",
    visibility = ["//visibility:public"],
)
