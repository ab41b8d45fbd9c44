"""Rules that check recorded executions against a model.

```starlark
load("@rules_formal//rules:trace.bzl", "tla_trace_check")

tla_trace_check(name = "conforms", module = "Pool.tla", config = "Pool.cfg", traces = ["run.ndjson"])
```
"""

load("//rules/private/common:trace_sources.bzl", "with_plain_values")
load("//rules/private/tla:tla_macros.bzl", "model_target")
load("//rules/private/tla:tla_trace_check.bzl", _tla_trace_check_test = "tla_trace_check_test")

tla_trace_check_test = _tla_trace_check_test

def tla_trace_check(name, module = None, **kwargs):
    """A test that some behaviour of a model explains the whole of each recorded trace.

    Args:
        name: The target's name.
        module: The model's root module. With `binding` or `trace_spec`, it may be left out.
        **kwargs: The attributes of `tla_trace_check_test`, and those common to all tests, such as `shard_count`.
    """
    kwargs = with_plain_values(kwargs)
    if not kwargs.get("trace_spec"):
        model_target(_tla_trace_check_test, name, module, kwargs)
        return

    # The cfg to look for is the trace spec's.
    def rule(**attributes):
        _tla_trace_check_test(**(attributes | {"module": module}))

    model_target(rule, name, kwargs["trace_spec"], kwargs)
