load("@rules_formal//toolchains:dotnet.bzl", "dotnet_toolchain")

# Only conda-forge's SDK has the libraries.
# buildifier: disable=constant-glob
dotnet_toolchain(
    name = "dotnet",
    srcs = glob(
        [
            "lib/dotnet/host/**",
            "lib/dotnet/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll",
            "lib/dotnet/sdk/*/Roslyn/bincore/*",
            "lib/dotnet/shared/Microsoft.NETCore.App/**",
            "lib/libcrypto.so.3",
            "lib/libgcc_s.so.1",
            "lib/libssl.so.3",
            "lib/libstdc++.so.6",
        ],
        allow_empty = True,
    ),
    dotnet = "%{dotnet}",
    visibility = ["//visibility:public"],
)
