"""Rules for Quint. See docs/quint.md.

```starlark
load("@rules_formal//rules:quint.bzl", "quint_check", "quint_library", "quint_test")

quint_library(name = "pool", srcs = ["pool.qnt"])

quint_test(name = "tests", module = "pool_test.qnt", deps = [":pool"])

quint_check(name = "safety", module = "pool.qnt", constants = {"Permits": 2}, invariants = ["noLeak"])
```
"""

load("//rules/private/quint:quint_evaluation.bzl", _quint_runs_test = "quint_runs_test", _quint_simulate_test = "quint_simulate_test")
load("//rules/private/quint:quint_library.bzl", _quint_library = "quint_library")
load("//rules/private/quint:quint_macros.bzl", _quint_check = "quint_check", _quint_model = "quint_model", _quint_simulate = "quint_simulate", _quint_test = "quint_test")

quint_check = _quint_check
quint_library = _quint_library
quint_model = _quint_model
quint_runs_test = _quint_runs_test
quint_simulate = _quint_simulate
quint_simulate_test = _quint_simulate_test
quint_test = _quint_test
