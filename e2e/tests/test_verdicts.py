"""Each way in which a check passes, rejects, or is incomplete."""

import pytest

from tla_cases import CYCLE, ENDLESS, Case, run_table, use_tlc_under_test

SMALL = CYCLE + "Small == x < 2\nBounded == x < 4"
LIVE = CYCLE + "Returns == []<>(x = 0)\nSettles == <>[](x = 0)\nGrows == Init /\\ [][x' > x]_x\nStarts == x = 1"
STOPS = "VARIABLE x\nInit == x = 0\nNext == x = 0 /\\ x' = 1"
ASSERTS = CYCLE + 'Checked == Next /\\ Assert(x < 2, "too large")'
SYMMETRIC = """EXTENDS TLC
CONSTANT P
VARIABLE x
Spec == x \\in P /\\ [][x' \\in P]_x
Swap == Permutations(P)
Steps == [][x' \\in P]_x
Stays == []<>(x \\in P)"""
WITH_SYMMETRY = {"constants": {"P": "{a, b}"}, "symmetry": "Swap"}
# TLC sees one action here, since the set that it chooses from is not constant.
MAILBOX = r"""VARIABLE box
Init == box = {"ping"}
Handle(m) == m = "ping" /\ box' = {"pong"}
Drop(m) == m = "junk" /\ box' = {}
Answer(m) == m = "pong" /\ box' = {"ping"}
Receive(m) == Handle(m) \/ Drop(m) \/ Answer(m)
Forgotten == box' = {"pong"}
Next == \E m \in box : Receive(m)"""
TWO_INSTANCES = r"""EXTENDS Naturals
VARIABLES a, b
A == INSTANCE Inner WITH v <- a
B == INSTANCE Inner WITH v <- b
Init == a = 0 /\ b = 1
Next == (A!Next /\ UNCHANGED b) \/ (B!Next /\ UNCHANGED a)
AIdle == A!Idle
BIdle == B!Idle"""
INNER = {
    "files": {
        "Inner.tla": "---- MODULE Inner ----\nVARIABLE v\nSet == v = 0 /\\ v' = 1\nWait == v' = v\n"
        "Next == Set \\/ Wait\nIdle == [][FALSE]_v\n====\n"
    },
    "build": 'tla_library(name = "inner", srcs = ["Inner.tla"])',
}


def with_inner(verdict, says, **attributes):
    return Case(TWO_INSTANCES, verdict, {"deps": [":inner"], **attributes}, says, **INNER)


def simulate(body, verdict, says, **attributes):
    return Case(body, verdict, {"traces": 20, "depth": 10, **attributes}, says, rule="tla_simulate")


CASES = {
    # `expect`
    "passes": Case(SMALL, "passed", {"invariants": ["Bounded"]}, ("every reachable state: 4 distinct states",)),
    "invariant": Case(
        SMALL,
        "rejected",
        {"invariants": ["Bounded", "Small"]},
        ("Small is violated after 2 steps", "invariant/M.tla:10:1"),
    ),
    "invariant_at_start": Case(CYCLE, "rejected", {"invariants": ["x > 0"], "expect": "invariant:x > 0"}, ("x = 0",)),
    "other_violation": Case(
        SMALL,
        "rejected",
        {"invariants": ["Bounded", "Small"], "expect": "invariant:Bounded"},
        ("expects invariant:Bounded, and found invariant:Small",),
        succeeds=False,
    ),
    "no_violation": Case(SMALL, "passed", {"expect": "deadlock"}, ("nothing was violated",)),
    "deadlock": Case(STOPS, "rejected", {"expect": "deadlock"}, ("Deadlock after 1 step",)),
    "deadlock_allowed": Case(STOPS, "passed", {"check_deadlock": False, "invariants": ["x < 2"]}),
    "deadlock_over_cfg": Case(
        STOPS, "rejected", {"check_deadlock": True}, cfg="INIT Init NEXT Next CHECK_DEADLOCK FALSE"
    ),
    "assertion": Case(
        ASSERTS, "rejected", {"init": "Init", "next": "Checked", "expect": "assertion"}, ('"too large"', "M.tla:10:20")
    ),
    "assertion_in_invariant": Case(CYCLE, "rejected", {"invariants": ['Assert(x < 2, "no")'], "expect": "assertion"}),
    "assumption": Case(CYCLE + "ASSUME 1 > 2", "rejected", {"expect": "assumption"}, ("assumption/M.tla:10:8",)),
    "assumptions_only": Case("ASSUME TRUE # FALSE", "passed", {}, ("assumptions only",), cfg=""),
    # TLC 1.7 does not say which property a lasso violates.
    "liveness_is_named": Case(
        LIVE,
        "rejected",
        {"properties": ["Returns", "Settles"], "expect": "property:Settles"},
        ("Property Settles is violated", "<-- the loop starts here", "leads back to step"),
    ),
    "liveness_other_name": Case(
        LIVE, "rejected", {"properties": ["Returns", "Settles"], "expect": "property:Returns"}, succeeds=False
    ),
    "stuttering": Case(
        LIVE,
        "rejected",
        {"init": "Init", "next": "Next", "properties": ["<>(x = 3)"], "expect": "property"},
        ("stuttering",),
    ),
    "action_property": Case(LIVE, "rejected", {"properties": ["Returns", "Grows"], "expect": "property:Grows"}),
    "initial_property": Case(LIVE, "rejected", {"properties": ["Returns", "Starts"], "expect": "property:Starts"}),
    "always_property": Case(
        SMALL + "\nP == []Small", "rejected", {"properties": ["[]Bounded", "P"], "expect": "property:P"}
    ),
    "property_of_instance": with_inner(
        "rejected", ("Property AIdle is violated",), properties=["BIdle", "AIdle"], expect="property:AIdle"
    ),
    "liveness_workers": Case(LIVE, "rejected", {"properties": ["Settles"], "workers": 2, "expect": "property"}),
    # Passes that should not be.
    "no_initial_state": Case(CYCLE, "incomplete", {"init": "x \\in {}", "next": "Next"}, ("No state satisfies",)),
    "all_constrained_away": Case(CYCLE, "incomplete", {"constraints": ["x > 0"]}, ("No state satisfies",)),
    "exits_early": Case(
        CYCLE + 'Quit == Next /\\ (x = 1 => TLCSet("exit", TRUE))',
        "incomplete",
        {"init": "Init", "next": "Quit"},
        ("1 state unexplored", 'TLCSet("exit", TRUE)'),
    ),
    "continue_flag": Case(
        SMALL, "incomplete", {"invariants": ["Small"], "tlc_flags": ["-continue"]}, ("`-continue` is refused",)
    ),
    "continue_argument": Case(SMALL, "incomplete", {"args": ["-continue"]}, ("`-continue` is refused",)),
    "checkpoints": Case(CYCLE, "incomplete", {"tlc_flags": ["-recover", "old"]}, ("checkpoints are off",)),
    "flags_by_environment": Case(CYCLE, "incomplete", {"env": {"JAVA_TOOL_OPTIONS": "-Xmx1m"}}, ("use `jvm_flags`",)),
    "symmetry_safety": Case(
        SYMMETRIC, "passed", {**WITH_SYMMETRY, "properties": ["Steps"]}, ("1 distinct state, up to",)
    ),
    "symmetry_liveness": Case(
        SYMMETRIC, "incomplete", {**WITH_SYMMETRY, "properties": ["Stays"]}, raises=("liveness_with_symmetry",)
    ),
    "symmetry_liveness_allowed": Case(
        SYMMETRIC,
        "passed",
        {**WITH_SYMMETRY, "properties": ["Stays"], "allow_liveness_with_symmetry": True},
        ("Accepted doubt `liveness_with_symmetry`",),
    ),
    # Vacuous models.
    "witnesses": Case(
        CYCLE,
        "passed",
        {"reachable": ["x = 0", "x = 3"], "must_fire": ["Up", "Reset", "Next"], "distinct_states": 4},
        ("never taken: Never",),
    ),
    "unreachable": Case(CYCLE, "rejected", {"reachable": ["x = 1", "x = 4"]}, ("No reachable state satisfies x = 4",)),
    "unreachable_in_constraint": Case(CYCLE, "rejected", {"reachable": ["x = 2"], "constraints": ["x < 2"]}),
    "undefined_predicate": Case(
        CYCLE, "incomplete", {"reachable": ["<<1>>[x] = 2"]}, ("could not evaluate `<<1>>[x] = 2`",)
    ),
    "step_is_named_as_in_replay": Case(
        "VARIABLE x\nInit == x = 0\nWrite(v) == x' = v\nSet(v) == Write(v)\nNext == \\E v \\in {1} : Set(v)\n",
        "rejected",
        {"init": "Init", "next": "Next", "invariants": ["x = 0"]},
        ("Set(1)",),
    ),
    "never_fires": Case(CYCLE, "rejected", {"must_fire": ["Never"]}, ("Action Never is never taken",)),
    "nested_actions_fire": Case(MAILBOX, "passed", {"must_fire": ["Receive", "Handle", "Answer"]}),
    "nested_action_idle": Case(MAILBOX, "rejected", {"must_fire": ["Drop"]}, ("Action Drop is never taken",)),
    "action_outside_next": Case(MAILBOX, "rejected", {"must_fire": ["Forgotten"]}),
    "nested_steps_are_named": Case(MAILBOX, "rejected", {"invariants": ['"ping" \\in box']}, ('2. Handle("ping")',)),
    "instance_fires": with_inner("passed", (), must_fire=["A!Set", "B!Wait"]),
    "other_instance_idle": with_inner("rejected", ("Action B!Set is never taken",), must_fire=["B!Set"]),
    "wrong_count": Case(
        CYCLE, "rejected", {"distinct_states": 5}, ("has 4 distinct states, and `distinct_states` says 5",)
    ),
    # `max_depth` is exact.
    "within_depth": Case(
        ENDLESS, "passed", {"max_depth": 4, "invariants": ["x < 5"], "distinct_states": 25}, ("up to 4 steps",)
    ),
    "at_depth": Case(ENDLESS, "rejected", {"max_depth": 5, "invariants": ["x < 5"], "workers": 2}, ("after 5 steps",)),
    "deadlock_at_depth": Case(STOPS, "rejected", {"max_depth": 1, "expect": "deadlock"}),
    "depth_not_needed": Case(LIVE, "passed", {"max_depth": 9, "properties": ["Returns"]}, ("every reachable state",)),
    "depth_and_liveness": Case(
        LIVE, "incomplete", {"max_depth": 2, "properties": ["Settles"]}, ("nothing about liveness",)
    ),
    "depth_and_witness": Case(ENDLESS, "incomplete", {"max_depth": 2, "reachable": ["x = 3"]}, ("Raise `max_depth`",)),
    # Simulation.
    "simulation": simulate(ENDLESS, "passed", ("20 random behaviours of up to 10 steps",), invariants=["x < 11"]),
    "simulation_rejects": simulate(SMALL, "rejected", ("3. Up",), invariants=["Small"], expect="invariant:Small"),
    "simulation_liveness": simulate(LIVE, "rejected", (), properties=["Returns", "Settles"], expect="property:Settles"),
    "simulation_initial_property": simulate(LIVE, "rejected", (), properties=["Starts"], expect="property:Starts"),
    "simulation_assertion": simulate(ASSERTS, "rejected", (), init="Init", next="Checked", expect="assertion"),
    "simulation_no_initial_state": simulate(CYCLE, "incomplete", ("No state satisfies",), constraints=["x > 0"]),
    "simulation_stops_early": simulate(
        CYCLE, "incomplete", ("TLC stopped after",), traces=2_000_000_000, jvm_flags=["-Dtlc2.TLC.stopAfter=1"]
    ),
    "simulation_overflows_stack": simulate(
        CYCLE + "RECURSIVE F(_)\nF(n) == F(n + 1)", "incomplete", ("stack overflowed",), invariants=["x = 0 \\/ F(x)"]
    ),
    # Searches that break off.
    "evaluation_error": Case(
        CYCLE + "Bad == x' = <<1>>[x + 1]",
        "incomplete",
        {"init": "Init", "next": "Bad", "expect": "deadlock"},
        ("evaluation_error/M.tla:10:", "2. Bad", "which an incomplete check never meets"),
    ),
    "invariant_error": Case(
        CYCLE + "Bad == <<0>>[x + 1] = 0",
        "incomplete",
        {"invariants": ["Bad"], "expect": "invariant:Bad"},
        ("M.tla:10:1",),
    ),
    "unassigned_variable": Case(ENDLESS, "incomplete", {"init": "Init", "next": "x' = x"}, ("UNCHANGED",)),
    "infinite_set": Case(CYCLE, "incomplete", {"init": "x \\in Nat", "next": "Next"}, ("`overrides`",)),
    "out_of_memory": Case(
        CYCLE,
        "incomplete",
        {"invariants": ["[i \\in 1..900000 |-> <<i, x>>] # <<>>"], "heap": "32m"},
        ("Raise `heap`",),
    ),
    "stack_overflow": Case(
        CYCLE + "RECURSIVE F(_)\nF(n) == F(n + 1)", "incomplete", {"invariants": ["x = 0 \\/ F(x)"]}, ("-Xss",)
    ),
    "jvm_does_not_start": Case(
        CYCLE, "incomplete", {"jvm_flags": ["-XX:+NoSuchOption"]}, ("NoSuchOption", "`jvm_flags`")
    ),
    # The JVM exits with 0, and TLC never runs.
    "unrecognised_output": Case(CYCLE, "incomplete", {"jvm_flags": ["-version"]}, ("not that of a finished search",)),
    "model_imitates_tlc": Case(
        CYCLE + 'ASSUME PrintT("@!@!@STARTMSG 2110:1 @!@!@")', "passed", {}, ('"@!@!@STARTMSG 2110:1 @!@!@"',)
    ),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    CASES[name].verify(tested, name)


def test_a_bounded_pass_states_its_bound(tested):
    assert tested["//within_depth:t"].result["bounds"] == {"scope": "bounded_depth", "max_depth": 4}
    assert tested["//passes:t"].result["bounds"] == {"scope": "every_reachable_state"}
    assert tested["//assumptions_only:t"].result["bounds"] == {"scope": "assumptions_only"}


def test_a_metric_that_is_unknown_is_absent(tested):
    assert "distinct_states" not in tested["//simulation:t"].result["metrics"]
    assert tested["//assumptions_only:t"].result["metrics"] == {}
    assert tested["//continue_flag:t"].result["metrics"] == {}


def test_coverage_is_reported(tested):
    assert tested["//passes:t"].result["metrics"]["actions"] == {"Never": 0, "Reset": 1, "Up": 3}


def test_a_tlc_that_can_miss_liveness_violations_gets_one_worker(tested):
    outcome = tested["//liveness_workers:t"]
    is_affected = outcome.result["tools"][0]["version"].startswith("2.18")
    assert (b"with 1 worker" if is_affected else b"with 2 workers") in outcome.outputs["tlc.log"]
