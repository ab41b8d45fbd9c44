"""The files that a check leaves, and those that a model reads and writes."""

import json
import re
from xml.etree import ElementTree

import pytest

from tla_cases import CYCLE, ENDLESS, Case, run_table, use_tlc_under_test

RICH = r"""EXTENDS Integers, TLC
CONSTANT W
VARIABLES n, fixed
Init == n = -1 /\ fixed = [set |-> 1..2, map |-> [w \in W |-> <<TRUE>>], text |-> "</script><&\"]]>"]
Flip == n' = -n /\ UNCHANGED fixed
Spec == Init /\ [][Flip]_<<n, fixed>> /\ WF_n(Flip)
Signed == n # 0
Settles == <>[](n = 1)"""
# The JVM copies its class list and its flags, which shows what it could read and what it was given.
FILES = {
    "data": ["in/flags.txt"],
    "env": {"WHERE": "$(location in/flags.txt)"},
    "tlc_flags": ["-dump", "dot", "graph.dot", "-userFile", "result.json"],
    "jvm_flags": ["-XX:CompileCommandFile=$(location in/flags.txt)", "-XshowSettings:properties", "-Dgiven=yes"],
}

CASES = {
    "lasso": Case(RICH, "rejected", {"constants": {"W": "{w1}"}, "invariants": ["Signed"], "properties": ["Settles"]}),
    "passes": Case(CYCLE, "passed", {"invariants": ["x < 4"], "properties": ["[]<>(x = 0)"], "must_fire": ["Up"]}),
    "control": Case(CYCLE, "rejected", {"invariants": ["x < 2"], "expect": "invariant:x < 2"}),
    "control_passes": Case(CYCLE, "passed", {"expect": "deadlock"}),
    "incomplete": Case(CYCLE + "Bad == x' = <<1>>[x + 1]", "incomplete", {"init": "Init", "next": "Bad"}),
    "files": Case(CYCLE + 'ASSUME PrintT("printed")', "passed", FILES, files={"in/flags.txt": "exclude Marker.seen\n"}),
    "long": Case(
        "EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1 /\\ PrintT(x)",
        "rejected",
        {"invariants": ["x < 1000"]},
    ),
    "shards": Case(
        ENDLESS + "Rare == x + y < 12",
        "rejected",
        {"invariants": ["Rare"], "traces": 7, "shard_count": 2},
        rule="tla_simulate",
    ),
    "shares": Case(ENDLESS, "passed", {"traces": 7, "depth": 3, "shard_count": 3}, rule="tla_simulate"),
    "resources": Case(CYCLE, "passed", {"workers": 2, "heap": "300m"}),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    outcomes = run_table(module_workspace, CASES)
    for name, case in CASES.items():
        case.verify(outcomes, name)
    return outcomes


def test_a_counterexample_is_itf_with_its_loop(tested):
    itf = json.loads(tested["//lasso:t"].outputs["counterexample.itf.json"])
    fixed = {
        "set": {"#set": [{"#bigint": "1"}, {"#bigint": "2"}]},
        "map": {"#map": [["w1", [True]]]},
        "text": '</script><&"]]>',
    }
    assert (itf["vars"], itf["loop"]) == (["fixed", "n"], 0)
    assert itf["states"] == [
        {"#meta": {"index": 0}, "n": {"#bigint": "-1"}, "fixed": fixed},
        {"#meta": {"index": 1, "action": "Flip"}, "n": {"#bigint": "1"}, "fixed": fixed},
    ]


def test_the_log_has_only_changes_at_workspace_paths(tested):
    assert "  2. Flip  at lasso/M.tla:6:1\n       n = 1\n  Loop: Flip leads back to step 1" in tested["//lasso:t"].log


def test_each_verdict_leaves_its_own_files(tested):
    assert sorted(tested["//lasso:t"].outputs) == ["counterexample.itf.json", "result.json", "tlc.log", "trace.html"]
    assert sorted(tested["//incomplete:t"].outputs) == ["result.json", "tlc.log", "trace.html"]
    assert sorted(tested["//passes:t"].outputs) == ["result.json", "tlc.log"]
    assert b"Model checking completed" in tested["//passes:t"].outputs["tlc.log"]


def test_the_result_names_its_tools_and_inputs(tested):
    result = tested["//passes:t"].result
    assert (result["schema_version"], result["label"], result["metrics"]["distinct_states"]) == (1, "//passes:t", 4)
    assert [tool["name"] for tool in result["tools"] if tool["version"]] == ["tlc", "java", "formal-tla"]
    assert re.fullmatch("[0-9a-f]{64}", result["tools"][0]["sha256"])
    assert [each["path"] for each in result["inputs"]] == ["passes/M.tla", "<configuration>"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("passes", {"invariant:x < 4": [], "property:[]<>(x = 0)": [], "deadlock": [], "must_fire:Up": []}),
        ("lasso", {"property:Settles": ["failure"], "invariant:Signed": ["skipped"], "deadlock": ["skipped"]}),
        ("control", {"invariant:x < 2": [], "deadlock": ["skipped"]}),
        ("control_passes", {"deadlock": [], "expect deadlock": ["failure"]}),
        ("incomplete", {"deadlock": ["skipped"], "expect pass": ["error"]}),
    ],
)
def test_the_xml_has_a_case_for_each_property(tested, name, expected):
    cases = ElementTree.fromstring(tested[f"//{name}:t"].xml).iter("testcase")
    assert {case.get("name"): [child.tag for child in case] for case in cases} == expected


def test_data_and_flags_reach_the_jvm_and_written_files_come_back(tested):
    outcome = tested["//files:t"]
    assert "Marker.seen" in outcome.log
    assert "given = yes" in outcome.log
    assert outcome.outputs["graph.dot"].count(b" -> ") == 4
    assert outcome.outputs["model/result.json"] == b'"printed"\n'
    assert outcome.result["metrics"]["actions"]["Up"] == 3


def test_a_long_trace_is_cut_only_in_the_log(tested):
    outcome = tested["//long:t"]
    assert "801 steps left out" in outcome.log
    assert "The rest of what the model prints is in tlc.log" in outcome.log
    assert len(json.loads(outcome.outputs["counterexample.itf.json"])["states"]) == 1001


def test_shards_split_the_traces_and_draw_different_ones(tested):
    assert [run.result["metrics"]["traces"] for run in tested["//shares:t"].runs] == [3, 2, 2]
    first, second = (json.loads(run.outputs["counterexample.itf.json"])["states"] for run in tested["//shards:t"].runs)
    assert first != second


def test_a_seed_draws_the_same_behaviours_again(module_workspace, tested):
    again = module_workspace.test("//shards:t")["//shards:t"]
    assert again.ran
    assert [run.log for run in again.runs] == [run.log for run in tested["//shards:t"].runs]


def test_the_scheduler_knows_workers_and_heap(module_workspace, tested):
    assert b"with 2 workers" in tested["//resources:t"].outputs["tlc.log"]
    action = module_workspace.bazel("aquery", "mnemonic(TestRunner, //resources:t)").stdout
    assert "resources:cpu:2" in action
    assert "resources:memory:556" in action
