"""Rules that bind models to source code. See docs/bindings.md.

```starlark
source_set(name = "code", srcs = ["pool.rs"])

tla_binding(name = "links", module = "Pool.tla", sources = [":code"], required = ["pool::take"])

dafny_binding(name = "proof_links", srcs = ["Pool.dfy"], sources = [":code"])
```
"""

load("//rules/private/source:binding_macros.bzl", _dafny_binding = "dafny_binding", _p_binding = "p_binding", _quint_binding = "quint_binding", _source_set = "source_set", _tla_binding = "tla_binding")
load("//rules/private/source:links.bzl", _dafny_binding_test = "dafny_binding_test", _p_binding_test = "p_binding_test", _quint_binding_test = "quint_binding_test", _tla_binding_test = "tla_binding_test")

dafny_binding = _dafny_binding
dafny_binding_test = _dafny_binding_test
p_binding = _p_binding
p_binding_test = _p_binding_test
quint_binding = _quint_binding
quint_binding_test = _quint_binding_test
source_set = _source_set
tla_binding = _tla_binding
tla_binding_test = _tla_binding_test
