"""Rules that drive programs through a model's behaviours.

```starlark
load("@rules_formal//rules:replay.bzl", "tla_replay_check", "tla_traces")

tla_traces(name = "traces", module = "Queue.tla")

tla_replay_check(name = "conforms", traces = [":traces"], driver = ":queue_driver")
```
"""

load(
    "//rules/private/tla:tla_replay_check.bzl",
    _tla_replay_check = "tla_replay_check",
    _tla_replay_check_test = "tla_replay_check_test",
)
load("//rules/private/tla:tla_traces.bzl", _tla_traces = "tla_traces")

tla_replay_check = _tla_replay_check
tla_replay_check_test = _tla_replay_check_test
tla_traces = _tla_traces
