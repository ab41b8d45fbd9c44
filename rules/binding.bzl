"""Rules that bind models to source code. See docs/bindings.md.

```starlark
source_set(name = "code", srcs = ["pool.rs"])

tla_binding(name = "links", module = "Pool.tla", sources = [":code"], required = ["pool::take"])
```
"""

load("//rules/private:binding_macros.bzl", _source_set = "source_set", _tla_binding = "tla_binding")
load("//rules/private:links.bzl", _tla_binding_test = "tla_binding_test")

source_set = _source_set
tla_binding = _tla_binding
tla_binding_test = _tla_binding_test
