"""The verdict of tla_trace_check on logs, and what it says. The trace-log crate's tests cover faulty files."""

import json

import pytest

from tla_cases import module, run_table, use_tlc_under_test
from trace_cases import CFG, POOL, event, log, trace_case

TAKE, GIVE = event("Take", "w1", 2, actor="w1"), event("Give", "w1", actor="w1")
NO_LEAK = "NoLeak == Busy = {} => free = Size\n"

VALUES = r"""EXTENDS Integers
CONSTANT a, b
VARIABLE v
Init == v = 0
Set(x) == v' = x
Next == Set([set |-> {a, b}, pair |-> <<-1, "e\"">>, byName |-> [m \in {a, b} |-> m = a], none |-> <<>>,
             byNumber |-> [i \in 0..1 |-> i], byPair |-> [p \in {<<1, 2>>} |-> {}]])
"""
PLAIN = {
    "set": ["b", "a"],
    "pair": [-1, 'e"'],
    "byName": {"b": False, "a": True},
    "none": {},
    "byNumber": [0, 1],
    "byPair": {"#map": [[{"#tup": [{"#bigint": "1"}, 2]}, {"#set": []}]]},
}

# The relation has a common guard, an instance, an endless set, and an action passed to an operator.
SHAPES = r"""EXTENDS Naturals
VARIABLES x, steps
---- MODULE Inner ----
VARIABLE y
Bump(k) == y' = y + k
Next == Bump(1) \/ Bump(2)
====
In == INSTANCE Inner WITH y <- x
Init == x = 0 /\ steps = 0
Put(n) == x' = n
Halve == x' = x \div 2
WhenEven(A) == x % 2 = 0 /\ A
Next == /\ steps < 6
        /\ steps' = steps + 1
        /\ \/ \E n \in Nat : n < 50 /\ Put(n)
           \/ In!Next
           \/ WhenEven(Halve)
"""
CLOCK = r"""EXTENDS Naturals
VARIABLE now
Init == now = 0
Tick == now' = now + 1
Wake == now = 40 /\ now' = 0
Never == FALSE /\ now' = 0
Next == Tick \/ Wake \/ Never
"""
COIN = r"""EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Toss == x' \in {x + 1, x + 2}
Even == x % 2 = 0 /\ UNCHANGED x
Divide == x' = 6 \div (x - 1)
Insist == Assert(x > 0, "too early") /\ UNCHANGED x
Next == Toss \/ Even \/ Divide \/ Insist
"""
ABSTRACT = r"""EXTENDS Naturals
VARIABLE n
Spec == n = 3 /\ [][n' \in {n - 1, n + 1}]_n
"""


def itf(*frees: int, **members: object) -> str:
    states = [{"free": {"#bigint": str(n)}, "held": {"#map": [["w1", 3 - n], ["w2", 0]]}} for n in frees]
    return json.dumps({"vars": ["free", "held"], "states": states, **members}, indent=1)


CASES = {
    "fits": trace_case(
        "passed",
        [TAKE, event("Take", state={"free": 0, "Busy": ["w2", "w1"]}), {"state": {"free": 2}, "level": "info"}],
        "A behaviour of M explains the trace: 3 events.",
        "No trace took these actions: Drop.",
        "The search chose arguments for Take.",
        "These fields of the events were not read: level.",
        raises=("recorded_executions", "actions_not_traced", "arguments_not_recorded"),
    ),
    "disabled": trace_case(
        "rejected",
        [TAKE, event("Take", "w2", 2, actor="w2", source="pool.go:41"), GIVE],
        "1 of the 3 events of disabled/t.ndjson fit, and then Take(w2, 2) by w2 on line 2 does not.",
        "disabled/M.tla:8:18: in Take(w2, 2), this is false: free >= n\n      free is 1\n      n is 2",
        "It was recorded at pool.go:41.",
        "held = (w1 :> 2 @@ w2 :> 0)",
        expect="event:Take",
    ),
    "differs": trace_case(
        "rejected",
        [TAKE, event("Take", "w2", 1, state={"free": 0, "held": {"w1": 2, "w2": 2}})],
        "the state after it differs.\n    held[w2]: the model has 1, and the trace has 2",
        expect="rejected",
    ),
    "differs_before": trace_case("rejected", [{**TAKE, "before": {"free": 1}}], "the state before it differs"),
    "not_offered": trace_case("rejected", [event("Take", "w1", 0)], "does not offer", "It offers: Take(w1, 1), "),
    "wrong_control": trace_case("rejected", [GIVE], "it expects event:Take", expect="event:Take", succeeds=False),
    "control_that_passes": trace_case("passed", [TAKE], "it expects a rejection", expect="rejected"),
    "stutter_event": trace_case(
        "rejected",
        [TAKE, event("Ping", state={"free": 1}), event("Ping", state={"free": 2})],
        "Ping on line 3 does not",
        stutter_events=["Ping"],
    ),
    "values": trace_case(
        "passed", [event("Set", PLAIN, state={"v": PLAIN})], body=VALUES, cfg=None, constants={"a": "a", "b": "b"}
    ),
    "a_repeat_is_no_set": trace_case(
        "rejected",
        [event("Set", state={"v": {**PLAIN, "set": ["a", "a"]}})],
        "v.set: the model has {a, b}",
        body=VALUES,
        cfg=None,
        constants={"a": "a", "b": "b"},
    ),
    "shapes": trace_case(
        "passed",
        [event("Put", 40), event("Halve"), event("In!Bump", 2), event("Bump", 1, state={"x": 23, "steps": 4})],
        body=SHAPES,
        cfg=None,
    ),
    "guard_around_the_call": trace_case("rejected", [event("Put", 50)], "this is false: n < 50", body=SHAPES, cfg=None),
    "guard_of_an_operator": trace_case(
        "rejected", [event("Put", 3), event("Halve")], "x % 2 = 0", body=SHAPES, cfg=None
    ),
    "wrapper": trace_case("passed", [TAKE, event("End", "w1", 9, state={"free": 3})], more="End(w, op) == Give(w)"),
    "action_outside_next": trace_case(
        "rejected", [event("Mint")], "no action of the next-state", more="Mint == free' = 9 /\\ UNCHANGED held"
    ),
    # Verdicts of the cfg
    "invariant": trace_case(
        "rejected",
        [TAKE, event("Drop", "w1")],
        "on line 2 violates invariant:NoLeak",
        "this is false: free = Size",
        more=NO_LEAK,
        cfg=CFG + "INVARIANT NoLeak",
        expect="invariant:NoLeak",
    ),
    "invariant_at_the_start": trace_case("rejected", [TAKE], invariants=["free < 3"], expect="invariant:free < 3"),
    "refinement": trace_case(
        "rejected",
        [event("Take", "w2", 1), TAKE],
        "on line 2 violates property:Refines",
        more="A == INSTANCE Abstract WITH n <- free\nRefines == A!Spec\nCalm == [][free' >= 0]_vars\n",
        cfg=CFG + "PROPERTIES Calm Refines",
        files={"Abstract.tla": module(ABSTRACT, "Abstract")},
        deps=[":abstract"],
        build='tla_library(name = "abstract", srcs = ["Abstract.tla"])\n',
        expect="property:Refines",
    ),
    "nothing_is_dropped_silently": trace_case(
        "passed",
        [TAKE, event("Take", "w2", 1), GIVE],
        "cannot settle them: PROPERTY Live, fairness, deadlock.",
        "do not apply to a trace: CONSTRAINT Few, VIEW Busy, SYMMETRY Swap.",
        more="Live == <>(free = 0)\nSafe == [](free >= 0)\nFew == free > 0\nSwap == Permutations(Workers)\n",
        cfg=CFG + "PROPERTIES Live Safe\nCONSTRAINT Few\nVIEW Busy\nSYMMETRY Swap",
        raises=("beyond_a_trace",),
    ),
    "a_violation_that_a_later_event_rules_out": trace_case(
        "passed", [event("Toss"), event("Even")], body=COIN, cfg=None, invariants=["x # 1"]
    ),
    "assertion": trace_case("rejected", [event("Insist")], "too early", body=COIN, cfg=None, expect="assertion"),
    # Hidden steps
    "hidden": trace_case("passed", [TAKE, TAKE], "took these actions: Drop.", hidden_actions=["Give"]),
    "long_hidden_run": trace_case(
        "passed", [event("Wake")] * 2, body=CLOCK, cfg=None, hidden_actions=["Tick"], raises=("some_readings",)
    ),
    "endless_hidden_run": trace_case(
        "incomplete", [event("Never")], "budget of 1,000 hidden steps", body=CLOCK, cfg=None, hidden_actions=["Tick"]
    ),
    "bounded_hidden_run": trace_case(
        "rejected", [event("Never")], body=CLOCK, cfg=None, hidden_actions=["Tick"], constraints=["now < 99"]
    ),
    # Headers
    "header": trace_case(
        "passed",
        [{"header": {"constants": {"Size": 9, "Workers": ["w1", "é"]}}}, event("Take", "é", 9), event("Give", "é")],
        "These constants came from a trace's header: Size, Workers.",
    ),
    "bare_header": trace_case("passed", [{"Size": 9, "host": "a"}, event("Take", "w1", 9)], header=True),
    "the_target_outranks_the_header": trace_case(
        "rejected", [{"constants": {"Size": 9}}, TAKE], "The target sets Size", constants={"Size": "1"}
    ),
    "header_cannot_set_a_definition": trace_case(
        "incomplete", [{"constants": {"Busy": []}}, TAKE], "t.ndjson:1:1: module M declares no constant Busy"
    ),
    "wrong_start": trace_case(
        "rejected", [{"init": {"free": 1}}, GIVE], "free: the model has 3, and the trace has 1", expect="initial_state"
    ),
    "trusted_start": trace_case(
        "passed",
        [{"init": {"free": 1, "held": {"w1": 2, "w2": 0}}}, GIVE],
        "taken on trust",
        trust_initial_state=True,
        raises=("trusted_initial_state",),
    ),
    "endless_init": trace_case(
        "passed", [{"init": {"now": 40}}, event("Wake")], body=CLOCK.replace("now = 0", "now \\in Nat"), cfg=None
    ),
    # Other formats
    "itf": trace_case("passed", None, "3 events", files={"t.itf.json": itf(3, 1, 1, loop=0)}, traces=["t.itf.json"]),
    "itf_jump": trace_case("rejected", None, "does not", files={"t.itf.json": itf(3, 1, 2)}, traces=["t.itf.json"]),
    "merged": trace_case(
        "rejected",
        [{**TAKE, "timestamp": 1}, {**GIVE, "timestamp": 3}],
        "merged/u.ndjson:1:1: Take(w2, 2) does not fit",
        files={"u.ndjson": log(event("Take", "w2", 2, timestamp=2))},
        traces=["t.ndjson", "u.ndjson"],
        order="timestamp",
    ),
    # Incomplete, each in its own words
    "no_initial_state": trace_case(
        "incomplete",
        [TAKE],
        "No state satisfies",
        body=POOL.replace("Init == ", "Init == FALSE /\\ "),
        expect="rejected",
    ),
    "empty": trace_case("incomplete", [], "t.ndjson:1:1: the trace has no events"),
    "no_traces": trace_case("incomplete", None, "there are 0 traces"),
    "malformed": trace_case(
        "incomplete", [TAKE, '{"action": "Give", "args": [w1]}'], "t.ndjson:2:29: this is not JSON"
    ),
    "unknown_action": trace_case(
        "incomplete",
        [GIVE, event("Taek", "w1", 1)],
        "t.ndjson:2:1: the model has no action Taek. Did you mean Take?",
        expect="rejected",
    ),
    "unknown_variable": trace_case("incomplete", [{**TAKE, "state": {"fre": 1}}], "Did you mean free?"),
    "misspelt_path": trace_case(
        "incomplete", [{**TAKE, "model": {"vars": {"free": 9}}}], "names `model.var`", fields={"state": "model.var"}
    ),
    "unknown_hidden_action": trace_case(
        "incomplete", [TAKE], "`hidden_actions`: the model has no", hidden_actions=["X"]
    ),
    "wrong_arity": trace_case("incomplete", [event("Take", "w1")], "Take takes 2 arguments, and this event has 1"),
    "big_integer": trace_case("incomplete", [event("Take", "w1", 2**32 + 1)], "`args.1` is 4294967297, which TLC"),
    "budget": trace_case(
        "incomplete", [event("Toss")] * 30 + [{"state": {"x": -1}}], "budget of 50", body=COIN, cfg=None, max_states=50
    ),
    "evaluation_error": trace_case(
        "incomplete",
        [event("Toss", state={"x": 1}), event("Divide")],
        "t.ndjson:2:1: Divide: TLC could not evaluate it.",
        "evaluation_error/M.tla:7:11: in Divide, this fails",
        body=COIN,
        cfg=None,
        expect="rejected",
    ),
    "false_assumption": trace_case(
        "incomplete", [TAKE], "false_assumption/M.tla:16:8 is false", more="ASSUME Size > 5"
    ),
    "missing_constant": trace_case("incomplete", [TAKE], "constant parameter Size", cfg=CFG.replace("Size = 3", "")),
    "doubt_outranks_a_rejection": trace_case(
        "incomplete",
        [GIVE],
        "Of 2 traces, 1 did not fit and 1 could not be checked.",
        files={"u.ndjson": "{"},
        traces=["t.ndjson", "u.ndjson"],
        expect="rejected",
    ),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    CASES[name].verify(tested, name)


def test_a_rejection_is_in_the_result_and_its_files(tested):
    check = tested["//disabled:t"]
    rejection = check.result["rejection"]
    assert (rejection["prefix"], rejection["events"], rejection["state"]["free"]) == (1, 3, {"#bigint": "1"})
    assert rejection["event"] == {
        "path": "disabled/t.ndjson",
        "line": 2,
        "name": "Take",
        "text": "Take(w2, 2)",
        "actor": "w2",
        "source": "pool.go:41",
    }
    assert rejection["reason"]["conjunct"]["code"] == "free >= n"
    assert check.outputs["prefix.txt"] == b"disabled/t.ndjson:1\n"
    states = json.loads(check.outputs["counterexample.itf.json"])["states"]
    assert [state["free"]["#bigint"] for state in states] == ["3", "1"]


def test_a_pass_settles_only_what_a_trace_can(tested):
    result = tested["//nothing_is_dropped_silently:t"].result
    statuses = {each["name"]: each["status"] for each in result["properties"] if each["kind"] == "property"}
    assert statuses == {"Live": "unknown", "Safe": "holds"}
    assert (result["metrics"]["actions"], result["bounds"]["scope"]) == ({"Give": 1, "Take": 2}, "recorded_traces")
