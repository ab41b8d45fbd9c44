"""Asks whether a model's properties would notice a bug in its actions.

```starlark
load("@rules_formal//rules:mutation.bzl", "tla_mutation_check")

tla_mutation_check(name = "mutants", module = "Pool.tla", config = "Pool.cfg")
```
"""

load("//rules/private/common:selects.bzl", "is_list")
load("//rules/private/tla:engine.bzl", "with_engine")
load("//rules/private/tla:tla_macros.bzl", "model_target")
load("//rules/private/tla:tla_mutation_check.bzl", _tla_mutation_check_test = "tla_mutation_check_test")

tla_mutation_check_test = _tla_mutation_check_test

def tla_mutation_check(name, module, **kwargs):
    """A test that drops guards, weakens comparisons and skips updates, one at a time, and fails if none of the properties notices.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `tla_mutation_check_test`, and those common to all tests, such as `shard_count`.
            `accepted_survivors` may also be a list of names.
    """
    if is_list(kwargs.get("accepted_survivors")):
        kwargs["survivor_names"] = kwargs.pop("accepted_survivors")
    model_target(_tla_mutation_check_test, name, module, with_engine(kwargs))
