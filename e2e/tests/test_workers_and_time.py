"""Several workers, time boxes, swarms, counts, edits and split searches, on the real TLC."""

import json
import os
import re

import pytest

from tla_cases import CYCLE, ENDLESS, Case, run_table, use_tlc_under_test

# Its levels are wide enough for the workers to overtake one another. A row's own definitions start on line 7.
GRID = r"""EXTENDS Naturals, TLC
VARIABLES x, y, z
Init == x = 0 /\ y = 0 /\ z = 0
Step(v, a, b) == v < 30 /\ v' = v + 1 /\ UNCHANGED <<a, b>>
Next == Step(x, y, z) \/ Step(y, x, z) \/ Step(z, x, y)
"""
OPEN = {"check_deadlock": False}
# Both fail after 45 steps. One worker meets Early in its first state of that level, and the others meet Late sooner.
RACE = (
    GRID
    + "Early == x + y + z = 45 /\\ x = 30 /\\ z = 0 => ~\\A n \\in 1..2000000 : n > 0\nLate == x + y + z < 45 \\/ z = 0"
)
# A walk reaches 24 only if it never falls back, which takes an action that weighs more than the other.
CLIMB = r"""EXTENDS Naturals
VARIABLE x
Init == x = 0
Climb == x' = x + 1
Fall == x' = 0
Next == Climb \/ Fall
Low == x < 24
"""
DICE = "EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 0\nNext == x' = RandomElement(1..20000)\nRare == x # 7"
LIVE = CYCLE + "Small == x < 4\nReturns == []<>(x = 0)\nPeaks == []<>(x = 3)\nStays == <>[](x = 0)"


def simulation(body, verdict, *says, **attributes):
    return Case(body, verdict, attributes, says, rule="tla_simulate")


def race(workers):
    attributes = OPEN | {"invariants": ["Late", "Early"], "expect": "invariant:Early", "workers": workers}
    return Case(RACE, "rejected", attributes, ("after 45 steps",))


CASES = {
    "auto": Case(GRID, "passed", OPEN | {"workers": "auto", "invariants": ["x < 31"], "levels": 91}),
    "race_1": race(1),
    "race_4": race(4),
    "one_kind": Case(GRID, "rejected", OPEN | {"invariants": ["x + y < 50"], "workers": 4}, ("after 50 steps",)),
    "deadlock": Case(GRID, "rejected", {"expect": "deadlock", "workers": 3}, ("after 90 steps",)),
    "depth": Case(GRID, "passed", {"max_depth": 20, "workers": 4, "distinct_states": 1771}),
    "small_heap": Case(
        ENDLESS.replace("y + 1}", "y + 1} /\\ TLCSet(1, <<TLCGet(1), [n \\in 1..20000 |-> x] @@ <<>>>>)").replace(
            "Naturals", "Naturals, TLC\nASSUME TLCSet(1, 0)"
        ),
        "incomplete",
        {"heap": "64m"},
        ("Raise `heap`", "It had reached"),
    ),
    "timed": Case(ENDLESS, "passed", {"duration": "1s", "workers": 2}, ("(`duration`)",), raises=("time_limit",)),
    "timed_and_finished": Case(CYCLE, "passed", {"duration": "30s"}, ("every reachable state",)),
    "timed_violation": Case(ENDLESS, "rejected", {"duration": "30s", "invariants": ["x < 9"]}),
    "timed_liveness": Case(
        ENDLESS + "Spec == Init /\\ [][Next]_<<x, y>>\nGrows == [](x > 0 => <>(x > 0))",
        "incomplete",
        {"duration": "1s", "properties": ["Grows"]},
        raises=("liveness_out_of_time",),
    ),
    "timed_witness": Case(ENDLESS, "incomplete", {"duration": "1s", "reachable": ["x < 0"]}, ("Raise `duration`",)),
    "timed_count": Case(ENDLESS, "incomplete", {"duration": "1s", "distinct_states": (5, None)}, ("is not known",)),
    "overlong": Case(CYCLE, "incomplete", {"duration": "2m", "timeout": "short"}, ("--test_timeout=180",)),
    "band": Case(CYCLE, "passed", {"distinct_states": (3, 5), "generated_states": 5, "levels": (None, 4)}),
    "above_band": Case(CYCLE, "rejected", {"distinct_states": (1, 3)}, ("4 distinct states", "says from 1 to 3")),
    "below_band": Case(CYCLE, "rejected", {"levels": (5, None)}, ("has 4 levels, and `levels` says at least 5",)),
    "edited": Case(
        LIVE, "rejected", {"edits": {"x < 3": "x < 4"}, "invariants": ["Small"], "expect": "invariant:Small"}
    ),
    "harmless_edit": Case(CYCLE, "passed", {"edits": {"x > 5": "x > 6"}}, raises=("edited_model",)),
    "split": Case(LIVE, "passed", {"invariants": ["Small"], "properties": ["Returns", "Peaks"], "shard_count": 3}),
    "split_control": Case(LIVE, "rejected", {"properties": ["Stays"], "expect": "property:Stays", "shard_count": 2}),
    "split_too_far": Case(LIVE, "incomplete", {"properties": ["Peaks"], "shard_count": 3}, ("work for only 2",)),
    "sim_timed": simulation(CYCLE, "passed", duration="1s", workers=2, must_fire=["Reset"], reachable=["x = 3"]),
    "sim_unseen": simulation(
        CYCLE, "incomplete", "none reaches x = 7, and none takes Never", must_fire=["Never"], reachable=["x = 7"]
    ),
    "sim_cut": simulation(CYCLE, "incomplete", reachable=["x = 3"], constraints=["x < 3"], check_deadlock=False),
    "sim_1": simulation(DICE, "rejected", invariants=["Rare"], depth=20, traces=100000, seed=-3),
    "sim_4": simulation(DICE, "rejected", invariants=["Rare"], depth=20, traces=100000, seed=-3, workers=4),
    "sim_lasso": simulation(LIVE, "rejected", properties=["Stays"], expect="property:Stays", workers=3),
    "sim_fair": simulation(LIVE, "passed", properties=["Peaks"], workers=3, shard_count=2, traces=60),
    "plain_misses": simulation(CLIMB, "passed", invariants=["Low"], traces=200),
    "swarm_control": simulation(
        CLIMB, "rejected", invariants=["Low"], expect="invariant:Low", traces=200, shard_count=4
    ),
    "swarm_witness": simulation(CLIMB, "passed", reachable=["x = 24"], traces=200, shard_count=2),
}
SPLIT_FAILS = Case(LIVE, "rejected", {"invariants": ["Small"], "properties": ["Stays"], "shard_count": 2})
SWARM_FAILS = simulation(CLIMB, "rejected", invariants=["Low"], traces=200, shard_count=2)


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES | {"split_fails": SPLIT_FAILS, "swarm_fails": SWARM_FAILS})


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    CASES[name].verify(tested, name)


def workers_in(outcome):
    return int(re.search(r"with (\d+) worker", outcome.outputs["tlc.log"].decode())[1])


def test_auto_takes_every_core(tested):
    assert workers_in(tested["//auto:t"]) == len(os.sched_getaffinity(0))


def test_a_search_is_repeated_only_if_two_kinds_of_failure_compete(tested):
    repeated = {
        name: "repeated with one worker" in tested[f"//{name}:t"].log for name in ("race_4", "one_kind", "deadlock")
    }
    assert repeated == {"race_4": True, "one_kind": False, "deadlock": False}


def test_a_time_box_states_a_depth_that_was_reached(tested):
    result = tested["//timed:t"].result
    steps = result["bounds"]["max_depth"]
    # Within n steps, this model has (n + 1)^2 states.
    assert (steps + 2) ** 2 <= result["metrics"]["distinct_states"] <= (steps + 3) ** 2
    assert tested["//sim_timed:t"].result["bounds"]["traces"] == tested["//sim_timed:t"].result["metrics"]["traces"] > 0


def test_each_shard_of_a_search_checks_its_own_part(tested):
    checked = [[each.get("name") for each in run.result["properties"]] for run in tested["//split:t"].runs]
    assert checked == [["Small", None], ["Returns"], ["Peaks"]]
    assert [run.result["verdict"] for run in tested["//split_fails:t"].runs] == ["passed", "rejected"]


def states(run):
    return json.loads(run.outputs["counterexample.itf.json"])["states"]


def test_a_simulation_fails_alike_with_any_workers(tested):
    one, four = tested["//sim_1:t"], tested["//sim_4:t"]
    assert int(one.result["failed_behaviour"].partition(":")[2]) > 20
    assert (one.result["failed_behaviour"], states(one)) == (four.result["failed_behaviour"], states(four))


@pytest.mark.parametrize("name", ["sim_4", "swarm_fails"])
def test_the_printed_command_draws_the_same_behaviour(tested, module_workspace, name):
    first = tested[f"//{name}:t"].runs[-1]
    label, flag = re.search(r"on any machine: bazel test (\S+) (\S+)", first.log).groups()
    for again in module_workspace.test(label, flag)[label].runs:
        assert (states(again), again.result["metrics"]["traces"]) == (states(first), 0)


def test_flags_set_the_defaults_and_attributes_win(tested, module_workspace):
    flags = [f"--@rules_formal//rules:{flag}" for flag in ("workers=3", "heap=300m", "seed=9")]
    flagged = module_workspace.test("//band:t", "//race_1:t", "//plain_misses:t", *flags)
    assert [workers_in(flagged[f"//{name}:t"]) for name in ("band", "race_1")] == [3, 1]
    assert int(re.search(r"with (\d+)MB heap", flagged["//band:t"].outputs["tlc.log"].decode())[1]) <= 300
    assert flagged["//plain_misses:t"].result["bounds"]["seed"] == 9
