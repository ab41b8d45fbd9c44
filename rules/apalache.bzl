"""Rules that check TLA+ models symbolically, with Apalache.

```starlark
load("@rules_formal//rules:apalache.bzl", "apalache_check")

apalache_check(
    name = "never_overdrawn",
    module = "Bank.tla",
    mode = "inductive",
    inductive_invariant = "IndInv",
    invariants = ["NeverOverdrawn"],
)
```
"""

load("//rules/private/tla:apalache_check.bzl", _apalache_check = "apalache_check", _apalache_check_test = "apalache_check_test")

apalache_check = _apalache_check
apalache_check_test = _apalache_check_test
