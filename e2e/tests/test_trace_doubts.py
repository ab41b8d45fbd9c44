"""A trace that fits is no pass while the real run may be a bad one."""

import pytest

from tla_cases import LOADS, module, run_table, target, use_tlc_under_test
from trace_cases import CFG, POOL, event, log, trace_case

TAKE = event("Take", "w1", 2)
NOISE = {"level": "info", "msg": "took some", "took_ms": 2, "request_id": "f00d", "ts": 1.5, "host": {"pid": 7}}

# The search tries 1 first, which is harmless.
TANK = r"""EXTENDS Integers, TLC
VARIABLE level
Init == level = 3
Drain(duration) == level' = level - duration
Share == level' = 6 \div level
Sip == \E n \in 1..2 : level' = level - n
Insist == Assert(level > 0, "dry") /\ UNCHANGED level
Fill == level' = level + 1
Next == (\E n \in 1..2 : Drain(n)) \/ Share \/ Sip \/ Insist \/ Fill
Wet == level >= 0
"""
DRAIN = event("Drain")
TWO = {"files": {"u.ndjson": log(event("Drain", 1))}, "traces": ["t.ndjson", "u.ndjson"], "expect": "invariant:Wet"}


def tank(verdict, lines, *says, body=TANK, **attributes):
    return trace_case(verdict, lines, *says, body=body, cfg=None, **{"invariants": ["Wet"], **attributes})


CASES = {
    "late_reading": tank("incomplete", [DRAIN] * 2, "t.ndjson:2:1", "the invariant Wet", raises=("violating_reading",)),
    "accepted": tank("passed", [DRAIN] * 2, "Accepted doubt", accept={"violating_reading": "The pump is slow."}),
    "ruled_out": tank("passed", [DRAIN, DRAIN, event("Fill", state={"level": 2})]),
    "mended_later": tank("incomplete", [DRAIN, DRAIN, event("Fill"), event("Fill")], raises=("violating_reading",)),
    "other_order": tank(
        "incomplete",
        [event("Fill", actor=1), event("Drain", 2, actor=2), event("Drain", 2, actor=2)],
        order="causal",
        raises=("violating_reading",),
    ),
    "other_start": tank(
        "incomplete", [event("Fill")], body=TANK.replace("= 3", "\\in {-1, 3}"), raises=("violating_reading",)
    ),
    "other_step": tank("incomplete", [DRAIN], "the property", properties=["[][level' >= level - 1]_level"]),
    "assertion": tank("incomplete", [DRAIN, DRAIN, event("Insist")], "violates an assertion", invariants=[]),
    "unevaluated": tank(
        "incomplete", [DRAIN, event("Drain", 1), event("Share")], "is 0", invariants=[], raises=("unevaluated_reading",)
    ),
    "untried": tank("incomplete", [event("Fill")], hidden_actions=["Fill"], raises=("untried_readings",)),
    "bounded": tank("passed", [event("Fill")], hidden_actions=["Fill"], constraints=["level < 9"]),
    "control_of_two": tank("rejected", [event("Drain", 2)] * 2, "u.ndjson did not", succeeds=False, **TWO),
    # Fields that are not read
    "arguments": trace_case("incomplete", [event("Take", params=["w1", 9])], "`params`", raises=("unread_field",)),
    "nested_arguments": trace_case("incomplete", [event("Take", data={"who": "zed"})], "`data.who`"),
    "arguments_in_a_message": trace_case("incomplete", [TAKE, event("Give", msg="w2")], "`msg`"),
    "named_like_a_parameter": tank("incomplete", [event("Drain", duration=9)], "`duration`"),
    "inner_choice": tank("incomplete", [event("Sip", amount=9)], "`amount`"),
    "state": trace_case("incomplete", [{**TAKE, "after": {"free": 9}}], "`after.free`", "the value of free"),
    "flat_state": trace_case("incomplete", [{**TAKE, "Free": 9}], "the value of free"),
    "beside_what_is_read": trace_case(
        "incomplete", [{"e": {"name": "Take", "with": [1]}}], "`e.with`", fields={"action": "e.name"}
    ),
    "noise": trace_case("passed", [event("Take", **NOISE), {**event("Give", "w1"), "color": "red", **NOISE}]),
    "the_loggers_own_level": tank("passed", [event("Drain", **NOISE)]),
    "said_to_be_unknown": trace_case("passed", [event("Take", who="w1", color="red")], events={"Take": "Take(who, _)"}),
}

REFUSED = {
    "view": ({"view": "free"}, "`view` has no place in a trace check"),
    "symmetry": ({"symmetry": "Permutations(Workers)"}, "`symmetry` has no place"),
    "deadlock": ({"check_deadlock": True}, "`check_deadlock` has no place"),
    "constraints": ({"constraints": ["free > 0"]}, "bounds only hidden steps"),
    "mapping_action": ({"mapping_action": "Step"}, "needs a `mapping`"),
    "seed": ({"seed": 4}, "need a `program`"),
    "format": ({"format": "yaml"}, "takes only: json"),
    "budget_of_a_spec": ({"trace_spec": "M.tla", "trace_env": "LOG", "max_states": 9}, "`max_states` has no effect"),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    CASES[name].verify(tested, name)


def test_each_shard_of_a_control_must_meet_it(module_workspace, tested):
    module_workspace.write(tank("rejected", [event("Drain", 2)] * 2, shard_count=2, **TWO).package("shards"))
    check = module_workspace.test("//shards:t")["//shards:t"]
    assert (check.status, sorted(run.result["expectation_met"] for run in check.runs)) == ("FAILED", [False, True])


def test_an_attribute_that_would_be_ignored_is_refused(module_workspace, tested):
    targets = [target("tla_trace_check", name, module="M.tla", **given) for name, (given, _) in REFUSED.items()]
    module_workspace.write({"refused/M.tla": module(POOL), "refused/BUILD.bazel": LOADS + "".join(targets)})
    output = module_workspace.bazel("build", "--keep_going", "//refused:all", check=False).output
    assert [name for name, (_, message) in REFUSED.items() if message not in output] == []


def test_every_attribute_takes_a_select(module_workspace, tested):
    attributes = {
        "module": "M.tla",
        "traces": ["a.log", "b.log"],
        "merge": True,
        "order": "timestamp",
        "format": "logfmt",
        "select": {"on": "true"},
        "events": {"give": "Give(w)", "take": "Take(w, n)"},
        "nulls": {"n": "1"},
        "check_deadlock": False,
        "trace_spec": None,
        "mapping": None,
        "rotated": False,
        "partition_by": "on",
    }
    selects = "".join(f", {key} = select({{'//conditions:default': {value!r}}})" for key, value in attributes.items())
    files = {"M.tla": module(POOL), "M.cfg": CFG, "BUILD.bazel": f"{LOADS}tla_trace_check(name = 't'{selects})"}
    files |= {"a.log": "on=true action=give w=w1 timestamp=2", "b.log": "on=true action=take w=w1 n=nil timestamp=1"}
    module_workspace.write({f"selects/{name}": text for name, text in files.items()})
    check = module_workspace.test("//selects:t")["//selects:t"]
    assert (check.status, check.result["bounds"]["events"]) == ("PASSED", 2), check.log
