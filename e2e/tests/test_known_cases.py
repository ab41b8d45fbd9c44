"""The inputs in `../shared/cases`, each of which stands for a kind of fault. They are read in place."""

import gzip

import pytest

from checkers import needs
from harness import REPO
from tla_cases import LOADS, target, use_tlc_under_test

CASES = REPO.parent / "shared" / "cases"
VERDICTS = {
    "arguments_not_read": "incomplete",
    "control_met_by_one_trace": "rejected",
    "empty_function_sets": "rejected",
    "enabled_through_instance": "rejected",
    "except_is_dropped": "rejected",
    "false_leads_to": "passed",
    "idle_spec": "incomplete",
    "liveness_under_constraint": "incomplete",
    "liveness_under_view": "rejected",
    "mutating_method_test": "rejected",
    "named_cfg": "rejected",
    "one_reading_violates": "incomplete",
    "random_element": "incomplete",
    "sampled_liveness": "passed",
    "sibling_cfg": "rejected",
    "untranslated": "incomplete",
    "write_through_guard_test": "rejected",
}
NAMES = {"lease.granted": "Acquire(client)", "lease.returned": "Release(client)"}
# What the user states; the last text that the wrong twin changes, and to what; and the line at which that is rejected.
LOGS = {
    "array.json": ({}, '"b"', '"a"', 20),
    "pretty.json": ({}, '"b"', '"a"', 19),
    "rotated.ndjson.gz": ({}, '"b"', '"a"', 4),
    "scalar_args.ndjson": ({}, '"b"', '"a"', 4),
    "whole_float.ndjson": ({}, "1.0", "2.0", 1),
    "plain_times.ndjson": ({"order": "timestamp"}, '"Release", "args": ["b"]', '"Release", "args": ["a"]', 1),
    "docker.log": ({"format": "docker"}, '\\"b\\"', '\\"a\\"', 4),
    "logfmt.log": ({"format": "logfmt", "fields": {"args": "client"}}, "client=b", "client=a", 4),
    "null_state.ndjson": ({"nulls": {"state.holder": "none"}}, '"holder": "b"', '"holder": null', 3),
    "large_ids.ndjson": ({"ids": {"args": "Clients"}}, "992", "993", 4),
    "own_names.ndjson": ({"fields": {"action": "event"}, "events": NAMES}, '"b"', '"a"', 4),
    "part_of_state.ndjson": ({"partial_state": ["grants"]}, '"b": 1', '"b": 2', 3),
    "two_leases.ndjson": ({"partition_by": "lease"}, '"b"', '"a"', 4),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    if not CASES.is_dir():
        pytest.skip(f"the cases are not at {CASES}")
    use_tlc_under_test(module_workspace)
    module_workspace.copy(CASES / "doubt", "doubt")
    module_workspace.copy(CASES / "logs", "logs")
    build = LOADS
    for name, (attributes, right, wrong, _) in LOGS.items():
        unpack, pack = (gzip.decompress, gzip.compress) if name.endswith(".gz") else (bytes, bytes)
        head, found, tail = unpack((CASES / "logs" / name).read_bytes()).rpartition(right.encode())
        assert found, name
        module_workspace.write({f"logs/wrong_{name}": pack(head + wrong.encode() + tail)})
        for log in (name, f"wrong_{name}"):
            build += target("tla_trace_check", f"{log}_test", module="Lease.tla", traces=[log], **attributes)
    module_workspace.write({"logs/BUILD.bazel": build})
    return module_workspace.test("//doubt:all", "//logs:all")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=needs("p")) if name == "idle_spec" else name for name in VERDICTS]
)
def test_verdict(tested, name):
    outcome = tested[f"//doubt:{name}"]
    assert outcome.result["verdict"] == VERDICTS[name], outcome.log
    assert outcome.status == ("PASSED" if VERDICTS[name] == "passed" else "FAILED")


@pytest.mark.parametrize("name", LOGS)
def test_a_log_passes_and_its_wrong_twin_is_rejected_at_its_line(tested, name):
    right, wrong = tested[f"//logs:{name}_test"], tested[f"//logs:wrong_{name}_test"]
    assert right.status == "PASSED", right.log
    assert wrong.result["verdict"] == "rejected", wrong.log
    assert wrong.result["rejection"]["event"]["line"] == LOGS[name][3]
