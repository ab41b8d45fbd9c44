"""Rules that check TLA+ and PlusCal models with TLC.

```starlark
load("@rules_formal//rules:tla.bzl", "tla_check", "tla_library")

tla_library(name = "model", srcs = ["Pool.tla"])

tla_check(name = "safety", module = "Pool.tla", config = "Pool.cfg", deps = [":model"])
```
"""

load("//rules/private/tla:tla_check.bzl", _tla_check_test = "tla_check_test", _tla_simulate_test = "tla_simulate_test")
load("//rules/private/tla:tla_format.bzl", _tla_format_test = "tla_format_test")
load("//rules/private/tla:tla_macros.bzl", _pluscal_library = "pluscal_library", _tla_check = "tla_check", _tla_library = "tla_library", _tla_simulate = "tla_simulate")
load("//rules/private/tla:tla_matrix.bzl", _tla_matrix = "tla_matrix")

pluscal_library = _pluscal_library
tla_check = _tla_check
tla_check_test = _tla_check_test
tla_format_test = _tla_format_test
tla_library = _tla_library
tla_matrix = _tla_matrix
tla_simulate = _tla_simulate
tla_simulate_test = _tla_simulate_test
