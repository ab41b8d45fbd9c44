load("@rules_formal//toolchains:quint.bzl", "node_toolchain")

# Only conda-forge's Node has the libraries.
# buildifier: disable=constant-glob
node_toolchain(
    name = "node",
    srcs = glob(
        [
            "lib/libcrypto.so.3",
            "lib/libgcc_s.so.1",
            "lib/libicudata.so.78",
            "lib/libicui18n.so.78",
            "lib/libicuuc.so.78",
            "lib/libnode.so.*",
            "lib/libssl.so.3",
            "lib/libstdc++.so.6",
            "lib/libuv.so.1",
            "lib/libz.so.1",
        ],
        allow_empty = True,
    ),
    node = "%{node}",
    visibility = ["//visibility:public"],
)
