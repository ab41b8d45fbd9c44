load("@rules_formal//toolchains:dafny.bzl", "z3_toolchain")

# Only conda-forge's Z3 has the libraries.
# buildifier: disable=constant-glob
z3_toolchain(
    name = "z3",
    srcs = glob(
        [
            "lib/libgcc_s.so.1",
            "lib/libstdc++.so.6",
        ],
        allow_empty = True,
    ),
    visibility = ["//visibility:public"],
    z3 = "%{z3}",
)
