package(default_visibility = ["//visibility:public"])

exports_files(["zig"])

# What compiling C for glibc takes: a fifth of the distribution.
filegroup(
    name = "files",
    srcs = glob([
        "lib/*.zig",
        "lib/compiler_rt/**",
        "lib/include/**",
        "lib/libc/glibc/**",
        "lib/libc/include/%{arch}-linux-any/**",
        "lib/libc/include/%{arch}-linux-gnu/**",
        "lib/libc/include/any-linux-any/**",
        "lib/libc/include/generic-glibc/**",
        "lib/libunwind/**",
        "lib/std/**",
    ]),
)
