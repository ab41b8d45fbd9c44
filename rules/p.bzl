"""Rules for P: communicating state machines, and the specs that watch them.

```starlark
load("@rules_formal//rules:p.bzl", "p_check", "p_library", "p_log_check")

p_library(name = "model", srcs = ["Lock.p", "Specs.p"])

p_check(name = "safe", srcs = ["Tests.p"], deps = [":model"], test_cases = ["tcTwoClients"])

p_log_check(name = "conforms", deps = [":model"], traces = ["server.ndjson"])
```
"""

load("//rules/private/common:trace_sources.bzl", "json_values", "with_plain_values")
load("//rules/private/p:p_check.bzl", "p_replay", _p_check_test = "p_check_test")
load("//rules/private/p:p_library.bzl", _p_library = "p_library")
load("//rules/private/p:p_log_check.bzl", _p_log_check_test = "p_log_check_test")
load("//rules/private/p:p_pex_check.bzl", _p_pex_check_test = "p_pex_check_test")
load("//rules/private/p:p_verifier_check.bzl", _p_verifier_check_test = "p_verifier_check_test")

p_check_test = _p_check_test
p_library = _p_library
p_log_check_test = _p_log_check_test
p_pex_check_test = _p_pex_check_test
p_verifier_check_test = _p_verifier_check_test

_OTHER_ENGINES = {"pex": _p_pex_check_test, "pverifier": _p_verifier_check_test}

def p_check(name, srcs = [], deps = [], engine = "pchecker", **kwargs):
    """A test that runs a P model's test cases on many seeded schedules.

    `bazel run <name>.replay` replays a schedule that it found.

    Args:
        name: The target's name.
        srcs: P files and foreign C#, beyond those of `deps`.
        deps: `p_library` targets.
        engine: `pchecker`; or, with a toolchain of your own, `pex` to search every state or `pverifier` to prove invariants.
        **kwargs: The attributes of `p_check_test` or of the other engine's rule, and those common to all tests.
    """
    if type(engine) == "select":
        fail("`engine` chooses the rule, so it cannot be a select(). Declare a check for each, with `target_compatible_with`.")
    if engine != "pchecker":
        if engine not in _OTHER_ENGINES:
            fail("`engine` is {}, but must be one of: pchecker, {}".format(repr(engine), ", ".join(_OTHER_ENGINES)))
        _OTHER_ENGINES[engine](name = name, srcs = srcs, deps = deps, **kwargs)
        return
    helper = {key: kwargs[key] for key in ["exec_compatible_with", "target_compatible_with"] if key in kwargs}
    helper |= {"tags": ["manual"], "testonly": True, "visibility": ["//visibility:private"]}
    _p_library(name = name + ".model", srcs = srcs, deps = deps, **helper)
    _p_check_test(name = name, deps = [name + ".model"], **kwargs)
    p_replay(name = name + ".replay", check = name, deps = [name + ".model"], **helper)

def p_log_check(name, **kwargs):
    """A test that runs logs through a P model's specs, with new specs for each key.

    Args:
        name: The target's name.
        **kwargs: The attributes of `p_log_check_test`, and those common to all tests, such as `shard_count`.
    """
    if type(kwargs.get("params")) == "dict":
        kwargs["params"] = json_values(kwargs["params"])
    _p_log_check_test(name = name, **with_plain_values(kwargs))
