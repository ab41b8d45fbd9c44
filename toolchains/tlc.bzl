"""Bring your own TLC.

```starlark
load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")

tlc_toolchain(name = "nightly", jar = "tla2tools.jar")

tla_check(name = "safety", module = "Pool.tla", tlc = ":nightly")
```
"""

load("//toolchains/private:tlc_runtime.bzl", _tlc_toolchain = "tlc_toolchain")

tlc_toolchain = _tlc_toolchain
