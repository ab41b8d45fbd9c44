load("@rules_formal//toolchains:apalache.bzl", "apalache_toolchain")

apalache_toolchain(
    name = "apalache",
    jar = "lib/apalache.jar",
    visibility = ["//visibility:public"],
)
