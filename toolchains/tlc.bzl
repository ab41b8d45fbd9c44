"""Bring your own TLC.

```starlark
load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")

tlc_toolchain(name = "nightly", jar = "tla2tools.jar")

tla_check(name = "safety", module = "Pool.tla", tlc = ":nightly")
```
"""

load("//rules/private:tlc_runtime.bzl", "tlc_runtime", _tlc_toolchain = "tlc_toolchain")

def tlc_toolchain(name, jar, **kwargs):
    """Makes a `tla2tools.jar` usable as the `tlc` of a target, or as a toolchain of type `tlc_type`.

    Args:
        name: The target's name.
        jar: A `tla2tools.jar` of version 1.7 or later. Its features are read from the jar itself.
        **kwargs: Common attributes, such as `visibility`.
    """
    tlc_runtime(
        name = name + ".runtime",
        jar = jar,
        tags = ["manual"],
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )
    _tlc_toolchain(name = name, runtime = name + ".runtime", **kwargs)
