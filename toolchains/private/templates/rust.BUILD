load("@rules_formal//toolchains/private:cargo.bzl", "rust_sdk")

# Each file named exists in only some distributions.
# buildifier: disable=constant-glob
rust_sdk(
    name = "sdk",
    srcs = glob(
        [
            "lib/libLLVM*",
            "lib/libgcc_s.so.1",
            "lib/librustc_driver*",
            "lib/libz.so.1",
            "lib/rustlib/%{target}/bin/gcc-ld/ld.lld",
            "lib/rustlib/%{target}/bin/rust-objcopy",
            "lib/rustlib/%{target}/lib/*.rlib",
            "lib/rustlib/%{target}/lib/*.rmeta",
        ],
        allow_empty = True,
    ),
    cargo = "bin/cargo",
    exec_compatible_with = "%{constraints}",
    rustc = "bin/rustc",
    visibility = ["//visibility:public"],
    zig = "%{zig}",
    zig_files = "%{zig_files}",
    zig_target = "%{zig_target}",
)
