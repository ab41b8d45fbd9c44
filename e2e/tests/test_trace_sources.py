"""Traces that come through a mapping, from a program, or into a team's own trace spec."""

import json

import pytest

from tla_cases import module, run_table, use_tlc_under_test
from trace_cases import event, log, trace_case

TAKE, GIVE = event("Take", "w1", 2), event("Give", "w1")

MAPPING = r"""EXTENDS M, FormalTrace
RECURSIVE Drain
Drain == IF Busy = {} THEN UNCHANGED vars ELSE (\E w \in Busy : Give(w)) \cdot Drain
TraceStep(e, i) ==
    \/ e.op = "get" /\ free = e.was /\ Take(e.who, e.n)
    \/ e.op = "note" /\ UNCHANGED vars /\ TraceEvents[i - 1].op = "get"
    \/ e.op = "drain" /\ Drain /\ free' = e.free
    \/ e.op = "lose" /\ (Drop(e.who) \cdot Take(e.who, 1))
    \/ e.op = "mint" /\ free' = free + 1 /\ UNCHANGED held
Described(e) == Cardinality(Busy') = e.busy
"""
GET = {"op": "get", "who": "w1", "n": 2, "was": 3, "at": 0.5, "error": None}
OTHER = {"op": "get", "who": "w2", "n": 1, "was": 1}


def mapped(verdict, lines, *says, text=MAPPING, **attributes):
    return trace_case(verdict, lines, *says, files={"Map.tla": module(text, "Map")}, mapping="Map.tla", **attributes)


def program(verdict, script, *says, **attributes):
    files = {"run.sh": f"#!/bin/sh\n{script}\n", "good.ndjson": log(TAKE, GIVE), "bad.ndjson": log(TAKE, TAKE)}
    data = ["good.ndjson", "bad.ndjson"]
    env = {"GOOD": "$(location good.ndjson)"}
    arguments = ["$(location bad.ndjson)"]
    return trace_case(
        verdict, None, *says, files=files, program="run.sh", data=data, env=env, program_args=arguments, **attributes
    )


# TLC 1.7 has no Json module, so this spec's override reads one number a line. test_newer_tlc.py has a POSTCONDITION.
SPEC = r"""EXTENDS M
VARIABLE l
Frees == <<>>
TraceInit == Init /\ l = 1
TraceNext == l <= Len(Frees) /\ Next /\ free' = Frees[l] /\ l' = l + 1
"""
READER = """import java.nio.file.*;
import tlc2.value.impl.*;
public class Own {
    public static Value Frees() throws Exception {
        return new TupleValue(Files.readAllLines(Path.of(System.getenv("LOG"))).stream()
                .map(line -> IntValue.gen(Integer.parseInt(line.replaceAll("\\\\D", "")))).toArray(Value[]::new));
    }
}
"""
READER_JAR = """load("//:override_jar.bzl", "override_jar")
override_jar(name = "reader", src = "Own.java")
tla_library(name = "jar", jars = [":reader"])
"""


def own_spec(verdict, frees, *says, **attributes):
    attributes = {"trace_position": "l", "init": "TraceInit", "next": "TraceNext", **attributes}
    return trace_case(
        verdict,
        [line for free in frees for line in ("noise", f'> {{"free": {free}}}')],
        *says,
        files={"Own.tla": module(SPEC, "Own"), "Own.java": READER, "u.ndjson": '> {"free": 1}\n'},
        build=READER_JAR,
        deps=[":jar"],
        trace_spec="Own.tla",
        trace_env="LOG",
        line_pattern="^> ",
        check_deadlock=False,
        **attributes,
    )


CASES = {
    "zero_one_and_several_steps": mapped(
        "passed",
        ["INFO {x} starting", f"T {json.dumps(GET)} (ok)", 'T {"op": "note"}', 'T {"kind": "gc", "op": "?"}']
        + [f"T {json.dumps(line)}" for line in (OTHER, {"op": "drain", "free": 3})],
        "explains the trace: 4 events",
        "No trace took these actions: Drop.",
        line_pattern=r'^T (?:\{"[^k])',
    ),
    "state_before": mapped(
        "rejected", [GET, {**OTHER, "was": 2}], "this is false: free = e.was\n      free is 1", 'The event is: {"op"'
    ),
    "after_several_steps": mapped(
        "rejected", [GET, OTHER, {"op": "drain", "free": 2}], "free' is 3\n      e.free is 2"
    ),
    "between_two_steps": mapped(
        "rejected", [GET, {"op": "lose", "who": "w1"}], invariants=["Busy # {} \\/ free = 3"], expect="invariant"
    ),
    "a_mapping_adds_no_behaviour": mapped("rejected", [{"op": "mint"}], "no action of the next-state relation"),
    "described_step": mapped(
        "rejected",
        [{"busy": 1}, {"busy": 2}, {"busy": 0}],
        "2 of the 3 events",
        "Cardinality(Busy') is",
        "Map.tla:11:17 gives a variable no value",
        mapping_action="Described",
        raises=("open_mapping",),
    ),
    "a_big_integer_is_never_narrowed": mapped(
        "incomplete", [{**GET, "was": 2**32 + 3}], "reach the mapping as strings: at, was.", expect="rejected"
    ),
    "narrowed_start": mapped("rejected", [GET], "free = 2", text=MAPPING + "TraceInit == free = 2"),
    "no_mapping_action": mapped("incomplete", [GET], "the mapping defines no TraceStep", text="EXTENDS M"),
    "no_model": mapped("incomplete", [GET], "Add `EXTENDS M`", text="VARIABLE x\nSpec == x = 0 /\\ [][x' = 0]_x"),
    "files": program(
        "passed", 'echo chatter; cp "$GOOD" "$FORMAL_TRACE_DIR/a"', "each of 2 traces", runs=4, shard_count=2
    ),
    "stdout": program(
        "rejected",
        'if [ "$FORMAL_SEED" = 12 ]; then cat "$1"; else cat "$GOOD"; fi',
        "traces/seed_12/stdout:2:1: Take(w1, 2) does not fit",
        "Of 3 traces, 1 did not fit",
        runs=3,
        seed=11,
    ),
    "crash": program("incomplete", 'cat "$1"; echo boom >&2; exit 3', "exited with code 3", "boom", expect="rejected"),
    "no_shard_of_its_own": program("passed", 'env | grep -q SHARD || cat "$GOOD"', runs=2, shard_count=2),
    "silent": program("incomplete", "true", "wrote no trace"),
    "unfinished": program("incomplete", """echo '{"header": {"has_end": true}}'; cat "$GOOD" """, "is unfinished"),
    "spare_shard": program("incomplete", 'cat "$GOOD"', "Lower `shard_count`", shard_count=2),
    "own_spec": own_spec(
        "passed", [1, 3, 0], "The trace spec Own accepts 1 trace, of 3 lines.", raises=("own_trace_spec",)
    ),
    "own_spec_control_of_two": own_spec(
        "rejected", [4], "u.ndjson did not", traces=["t.ndjson", "u.ndjson"], expect="rejected", succeeds=False
    ),
    "own_spec_rejects": own_spec("rejected", [1, 3, 4, 3], "t.ndjson:6:1: `trace_position` never", expect="rejected"),
    "own_spec_shows_no_end": own_spec("incomplete", [1], "Give the cfg a POSTCONDITION", trace_position=""),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    rule = (module_workspace.rules / "e2e/remote/override_jar.bzl").read_text()
    module_workspace.write({"override_jar.bzl": rule, "BUILD.bazel": ""})
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    CASES[name].verify(tested, name)


def test_only_the_trace_of_a_run_that_failed_is_kept(tested):
    kept = {name: data for name, data in tested["//stdout:t"].outputs.items() if name.startswith("traces/")}
    assert kept == {"traces/seed_12/stdout": log(TAKE, TAKE).encode()}


def test_a_program_that_hangs_is_stopped_in_time_for_a_result(module_workspace, tested):
    module_workspace.write(program("incomplete", "exec sleep 600").package("hang"))
    check = module_workspace.test("//hang:t", "--test_timeout=4")["//hang:t"]
    assert (check.status, check.result["verdict"]) == ("FAILED", "incomplete")
    assert "ran out of time" in check.log
