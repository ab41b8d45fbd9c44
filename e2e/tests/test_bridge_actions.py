"""What a step is called, and the bridges that generate traces and mutants. These tests start no Bazel."""

import json
import re

import pytest

from action_cases import MODULES, RELATIONS, expected_calls, first_calls
from bridges import bridge, of_kind  # noqa: F401
from replay_cases import JUGS, jug_steps, read_traces
from tla_cases import module


@pytest.fixture
def run(bridge, tmp_path):  # noqa: F811
    """Runs a program of the bridge on module M or on the table's, with a cfg."""

    def run(main, *arguments, cfg="INIT Init NEXT Next", body=None, crate="", **settings):
        root = "M" if body else "Actions"
        for name, text in {**MODULES, "M.tla": module(body or ""), f"{root}.cfg": cfg}.items():
            (tmp_path / name).write_text(text)
        return bridge.run(tmp_path, main, *arguments, crate=crate, settings={"root": root, **settings})

    return run


@pytest.fixture
def generate(run, tmp_path):
    """Writes traces into `tmp_path/out`, and returns the outcome."""
    (tmp_path / "out").mkdir()
    usual = {"crate": "tla/trace-generation", "directory": "out", "strategy": "transitions", "meta": ["format", "ITF"]}
    return lambda **settings: run("GenerateTraces", **(usual | settings))[-1]


@pytest.mark.parametrize("relation", RELATIONS)
def test_generated_traces_name_the_steps_of_the_table(generate, tmp_path, relation):
    assert generate(cfg=f"INIT Init NEXT {relation}")["event"] == "generated"
    assert first_calls(tmp_path / "out") == expected_calls(relation)


@pytest.mark.parametrize("relation", RELATIONS)
def test_a_search_names_the_steps_of_the_table(run, relation):
    events = run("Search", "-deadlock", "Actions", cfg=f"INIT Init NEXT {relation}", graphStates=99)
    numbers = [int(re.findall(r"x = (\d+)", state["text"])[0]) for state in of_kind(events, "graph_state")]
    calls = {numbers[edge["to"]]: edge["action"] for edge in of_kind(events, "graph_edge")}
    assert {x: call.partition("(")[0] for x, call in calls.items()} == {
        case["x"]: case["action"] for case in RELATIONS[relation]
    }
    assert calls.get(2, "Alias(2)") == "Alias(2)"


HIGHER = r"""EXTENDS Naturals
CONSTANT Replaced(_)
VARIABLE x
Init == x = 0
Go(n) == x = 0 /\ x' = n
Other(n) == Go(n)
Each(Op(_)) == \E n \in {1} : Op(n)
RECURSIVE Down(_)
Down(n) == Go(n + 10) \/ \E m \in 0..(n - 1) : Down(m)
Guarded(action) == x = 0 /\ action
Chosen == Guarded(\E v \in {3} : x' = v)
Next == Each(Go) \/ Replaced(2) \/ Down(2) \/ Chosen
Spec == Init /\ [][Next]_x
"""


def test_operators_that_are_passed_replaced_or_recursive_name_their_steps(generate, tmp_path):
    generate(body=HIGHER, cfg="SPECIFICATION Spec CONSTANT Replaced <- Other")
    recursive = {(n, f"Go(n={n})") for n in (10, 11, 12)}
    assert first_calls(tmp_path / "out") == {(1, "Go(n=1)"), (2, "Replaced(n=2)"), (3, "Chosen(v=3)"), *recursive}


def test_a_group_in_actions_keeps_its_name(generate, tmp_path):
    generate(cfg="INIT Init NEXT UnderGuard", actions=["Get"])
    assert first_calls(tmp_path / "out") == {(1, "Plain()"), (9, "Get(key=0)"), (10, "Get(key=0)")}


def test_a_name_in_actions_must_name_a_step(generate):
    assert generate(cfg="INIT Init NEXT UnderGuard", actions=["Group"])["reason"] == "names_no_step"


def test_a_cover_is_made_of_behaviours_and_settings_keep_their_text(generate, tmp_path):
    text = 'é, "100%" + \\\n'
    generate(body=JUGS, meta=["description", text])
    taken = set()
    for trace in read_traces(tmp_path / "out"):
        states = [(step.state["a"], step.state["b"], step.state["moves"]) for step in trace]
        taken |= {(states[index], step.call, states[index + 1]) for index, step in enumerate(trace[1:])}
    assert taken == {(old, call, new) for _, _, old in taken for call, new in jug_steps(old).items()}
    assert json.loads((tmp_path / "out/000001.itf.json").read_text())["#meta"]["description"] == text


def test_each_mutant_is_undone_before_the_next(run):
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1\nSmall == x < 3"
    cfg = "INIT Init NEXT Next INVARIANT Small CHECK_DEADLOCK FALSE"
    asked = {"modules": ["M"], "budget": 99, "triesUnmutated": "true", "mutants": [0, 1, 2, 0, 3]}
    events = run("TryMutants", body=body, cfg=cfg, crate="tla/formal-mutation", **asked)
    kinds = [event["site"]["kind"] for event in of_kind(events, "mutation_listed")]
    began = [event["index"] for event in of_kind(events, "mutation_began")]
    failed = [event["status"] != 0 for event in of_kind(events, "mutation_ended")]
    assert (sorted(kinds), began) == (["drop", "skip", "weaken"], [None, 0, 1, 2, 0])
    assert failed == [index is not None and kinds[index] != "skip" for index in began]
