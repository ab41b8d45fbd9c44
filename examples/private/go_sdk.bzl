"""Fetches Go for the examples. It is a development dependency with pins of its own, so no user of the rules gets it."""

# buildifier: disable=bzl-visibility
load("//toolchains/private:artifacts.bzl", "ARTIFACTS_ATTR", "choose", "extract", "reproducible")

# buildifier: disable=bzl-visibility
load("//toolchains/private:platforms.bzl", "host_platform")

_BUILD = """
package(default_visibility = ["//visibility:public"])

exports_files(["bin/go", "bin/gofmt"])

alias(name = "compile", actual = glob(["pkg/tool/*/compile"])[0])

alias(name = "link", actual = glob(["pkg/tool/*/link"])[0])

filegroup(
    name = "files",
    srcs = glob(
        ["VERSION", "go.env", "pkg/include/*", "pkg/tool/*/*", "src/**"],
        exclude = ["src/cmd/**", "src/crypto/**", "src/net/**", "src/vendor/*/**", "**/*_test.go", "**/testdata/**"],
    ),
)
"""

def _go_impl(ctx):
    [artifact] = choose(ctx)
    extract(ctx, artifact)
    for unused in ["api", "test", "src/cmd"]:
        ctx.delete(unused)
    ctx.file("BUILD.bazel", _BUILD, executable = False)
    return reproducible(ctx)

_go_repository = repository_rule(implementation = _go_impl, attrs = ARTIFACTS_ATTR)

def _examples_impl(module_ctx):
    pins = json.decode(module_ctx.read(Label(":pins.json")))["artifacts"]
    host = host_platform(module_ctx.os)
    _go_repository(name = "examples_go", artifacts = json.encode([pin for pin in pins if pin["platform"] == host]))
    return module_ctx.extension_metadata(reproducible = True)

examples = module_extension(implementation = _examples_impl, os_dependent = True, arch_dependent = True)
