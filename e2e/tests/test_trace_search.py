"""The trace search and its tool, on logs as services write them. These tests start no Bazel."""

import gzip
import itertools
import json
import random

import pytest

from action_cases import MODULES, RELATIONS
from harness import raises
from tla_cases import module
from trace_cases import CFG, POOL, event, log
from trace_runs import check_trace, statuses  # noqa: F401

BIG = 2**53


@pytest.fixture
def check(check_trace):  # noqa: F811
    def check(logs, body=POOL, cfg=CFG, **attributes):
        return check_trace({"M.tla": module(body), "M.cfg": cfg, **logs}, **attributes)

    return check


# Each makes a log in which `giver` gives back on line 2 or 3 what w1 took, and has what the target must say of it.
LOGS = {
    "csv": (
        lambda giver: f"event,who,n,left\ntook,w1,2,1\ngave,{giver},,3\n",
        {
            "format": "csv",
            "fields": {"action": "event", "state.free": "left"},
            "events": {"took": "Take(who, n)", "gave": "Give(who)"},
        },
    ),
    "text": (
        lambda giver: f"10:00 w1 took 2\n10:01 {giver} gave\n10:02 bye\n",
        {
            "format": "text",
            "line_pattern": r"(?P<who>\w+) (?P<action>took|gave) ?(?P<n>\d*)",
            "events": {"took": "Take(who, n)", "gave": "Give(who)"},
        },
    ),
    "ids": (
        lambda giver: log(
            event("Take", BIG + 1, 2, state={"held": {BIG: 0, BIG + 1: 2}}), event("Give", BIG + (giver == "w1"))
        ),
        {"ids": {"args.0": "Workers", "keys(state.held)": "Workers"}},
    ),
    "part": (
        lambda giver: log(event("Take", "w1", 2), event("Take", "w2", 1, state={"held": {giver: 2}})),
        {"partial_state": ["held"]},
    ),
    "entry": (
        lambda giver: log(event("Take", "w1", 2), event("Take", "w2", 1, node=giver, has=2.0)),
        {"fields": {"state.held[node]": "has"}},
    ),
    "null": (
        lambda giver: log(event("Take", "w1", 2), event("Give", state={"held": {"w1": None, "w2": None}})).replace(
            '"w2": null', '"w2": null' if giver == "w1" else '"w2": 1'
        ),
        {"nulls": {"state.held": "0"}},
    ),
    "keys": (
        lambda giver: log(
            event("Take", "w2", 2, pool="a"), event("Take", "w1", 2, pool="b"), event("Give", giver, pool="b")
        ),
        {"partition_by": "pool"},
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_passes_and_its_twin_is_rejected_at_its_line(check, name):
    write, attributes = LOGS[name]
    result = check({"good": write("w1"), "bad": write("w2")}, **attributes)
    assert (statuses(result)["good"], statuses(result)["bad"]) == ("holds", "violated")
    assert result["rejection"]["event"]["line"] == (3 if name in ("csv", "keys") else 2)
    assert {"ids": f"Give({BIG} as w", "keys": 'pool "b" in bad'}.get(name, "") in result["summary"]


def test_each_key_has_its_own_state_and_its_own_ids(check):
    lines = [event("Take", f"u{pool}{worker}", 1, pool=pool) for worker in (1, 2) for pool in range(50)]
    result = check({"t": log(*lines)}, partition_by="pool", ids={"args.0": "Workers"})
    assert (result["verdict"], result["bounds"]["traces"]) == ("passed", 50)
    assert raises(result, "keys_checked_apart")
    assert (
        "100 different ids for Workers, which has only 2" in check({"t": log(*lines)}, ids={"args.0": "Workers"})["log"]
    )


def test_rotated_files_are_one_log(check):
    files = {"a.log": log(event("Give", "w2")), "a.log.1": log(event("Give", "w1"), event("Take", "w2", 3))}
    files["a.log.2.gz"] = gzip.compress(log(event("Take", "w1", 3)).encode())
    assert check(files, rotated=True)["verdict"] == "passed"
    assert check(files)["verdict"] == "rejected"


def test_a_trace_of_tlalinks_is_checked_against_todays_captures(check):
    step = {"binding": "p::take", "point": "commit", "classification": "transition", "action": "Take", "arity": 2}
    step |= {
        "has_entity": False,
        "argument_count": 1,
        "observe": [],
        "location": {"path": "P.cs", "line": 1, "column": 1},
    }
    table = {"label": "//:links", "alias": "p", "binding_id": "b", "steps": [step]}
    table |= {"errors": [], "states": [], "hidden_actions": []}
    taken = {"sequence": 1, "step": "p::take", "point": "commit", "actor": "w1", "operation": 1, "thread": 1}
    trace = {"schema_version": 4, "kind": "trace", "complete": True, "event_count": 1}
    for amount, verdict in [(9, "rejected"), (2, "passed")]:
        files = {"t.json": trace | {"events": [taken | {"arguments": [amount]}]}, "links.table": table}
        result = check({name: json.dumps(each) for name, each in files.items()}, event_table="links.table")
        assert result["verdict"] == verdict
    assert raises(result, "recording_of_unknown_code")


RING = r"""EXTENDS Naturals
CONSTANT N
VARIABLE token
Nodes == 1..N
Init == token = N
Pass(from, to) == token = from /\ to = (from % N) + 1 /\ token' = to
Next == \E from, to \in Nodes : Pass(from, to)
"""


def test_ids_are_tried_every_way_where_the_model_tells_members_apart(check):
    logs = {"good": log(event("Pass", "x", "y"), event("Pass", "y", "z"))}
    logs["bad"] = log(event("Pass", "x", "y"), event("Pass", "y", "x"))
    result = check(logs, RING, "INIT Init NEXT Next CONSTANT N = 3", ids={"args": "Nodes"})
    assert statuses(result) == {"good": "holds", "bad": "violated"}
    assert "The ids: 3 is x, 1 is y" in result["log"]
    assert raises(check(logs, RING, "INIT Init NEXT Next CONSTANT N = 99", ids={"args": "Nodes"}), "ids_in_order")


def test_ranks_keep_order_and_zero(check):
    body = "EXTENDS Naturals\nVARIABLE at\nInit == at = 0\nNext == \\E n \\in Nat : Seek(n)"
    body = body.replace("Next", "Seek(n) == n > at /\\ at' = n\nNext")
    offsets = {"good": [0.5, BIG, BIG + 1], "back": [BIG + 1, BIG], "zero": [0], "same": [7, 7.0]}
    logs = {name: log(*(event("Seek", offset) for offset in each)) for name, each in offsets.items()}
    result = check(logs, body, "INIT Init NEXT Next", ranks={"args": "offsets"})
    assert statuses(result) == {"good": "holds", "back": "violated", "zero": "violated", "same": "violated"}
    assert f"Seek({BIG} as 1)" in result["summary"]
    assert raises(result, "ranked_numbers")


REGISTER = r"""EXTENDS Integers
VARIABLE value
Init == value = -1
Read(v) == v = value /\ UNCHANGED value
Write(v) == value' = v
Cas(old, new) == value = old /\ value' = new
Next == \E v \in -1..2 : Read(v) \/ Write(v) \/ \E new \in 0..2 : Cas(v, new)
"""


def draw_history(rng):
    """Returns its lines, and each call that may have had an effect: its step, its start, and its end or None."""
    lines, calls, running = [], [], {}
    processes = itertools.count()
    while len(calls) + len(running) < 6 or running:
        if len(calls) + len(running) < 6 and (not running or rng.random() < 0.4):
            name, old, new = rng.choice(["read", "write", "cas"]), rng.randint(0, 1), rng.randint(0, 1)
            running[process := next(processes)] = (name, old, new, len(lines))
            lines.append(f"{process} :invoke :{name} {({'read': 'nil', 'write': new, 'cas': f'[{old} {new}]'})[name]}")
            continue
        name, old, new, start = running.pop(process := rng.choice(list(running)))
        outcome = rng.choice(["ok", "ok", "info", "fail"])
        if outcome != "fail" and (name, outcome) != ("read", "info"):
            step = {"read": (new, new), "write": (None, new), "cas": (old, new)}[name]
            calls.append((step, start, len(lines) if outcome == "ok" else None))
        lines.append(f"{process} :{outcome} :{name} {f'[{old} {new}]' if name == 'cas' else new}")
    return "\n".join(lines), calls


def is_linearizable(calls, value=-1):
    ends = [end for _, _, end in calls if end is not None]
    return not ends or any(
        is_linearizable([other for other in calls if other is not call], call[0][1])
        for call in calls
        if call[1] < min(ends) and call[0][0] in (None, value)
    )


def test_a_call_that_never_returned_may_or_may_not_have_had_its_effect(check):
    rng = random.Random(1)
    histories = {f"{number}.edn": draw_history(rng) for number in range(300)}
    names = {"read": "Read", "write": "Write", "cas": "Cas"}
    logs = {name: text for name, (text, _) in histories.items()}
    result = check(logs, REGISTER, "INIT Init NEXT Next", events=names, nulls={"*": "-1"})
    wanted = {name: "holds" if is_linearizable(calls) else "violated" for name, (_, calls) in histories.items()}
    assert statuses(result) == wanted
    assert min(list(wanted.values()).count(status) for status in ("holds", "violated")) > 50


@pytest.mark.parametrize("relation", RELATIONS)
def test_steps_count_under_the_names_of_the_table(check_trace, relation):  # noqa: F811
    files = {**MODULES, "M.tla": module("EXTENDS Actions"), "M.cfg": f"INIT Init NEXT {relation}"}
    result = check_trace(files | {f"x{case['x']}": log({"state": {"x": case["x"]}}) for case in RELATIONS[relation]})
    names = [case["action"] for case in RELATIONS[relation]]
    assert result["metrics"]["actions"] == {name: names.count(name) for name in names}
