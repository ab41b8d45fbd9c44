"""Small models for `tla_traces`, and a reader of what it writes that shares no code with it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tla_cases import module, target

LOADS = 'load("@rules_formal//rules:defs.bzl", "tla_library", "tla_replay_check", "tla_traces")\n'

# Two jugs, of 3 and 5 litres. `jug_steps` is the same in Python.
JUGS = r"""EXTENDS Integers, TLC
VARIABLES a, b, moves
Init == a = 0 /\ b = 0 /\ moves = 0
Set(x, y) == a' = x /\ b' = y /\ moves' = (moves + 1) % 3
Min(x, y) == IF x < y THEN x ELSE y
Fill(jug) == IF jug = "a" THEN Set(3, b) ELSE Set(a, 5)
Empty(jug) == IF jug = "a" THEN Set(0, b) ELSE Set(a, 0)
Pour(jug) == LET n == IF jug = "a" THEN Min(a, 5 - b) ELSE -Min(b, 3 - a) IN Set(a - n, b + n)
Next == \E jug \in {"a", "b"} : Fill(jug) \/ Empty(jug) \/ Pour(jug)
Four == b = 4
"""

Jugs = tuple[int, int, int]


def jug_steps(state: Jugs) -> dict[str, Jugs]:
    a, b, moves = state
    to_b, to_a = min(a, 5 - b), min(b, 3 - a)
    levels = {
        "Fill(jug='a')": (3, b),
        "Fill(jug='b')": (a, 5),
        "Empty(jug='a')": (0, b),
        "Empty(jug='b')": (a, 0),
        "Pour(jug='a')": (a - to_b, b + to_b),
        "Pour(jug='b')": (a + to_a, b - to_a),
    }
    return {call: (*level, (moves + 1) % 3) for call, level in levels.items()}


class Step(NamedTuple):
    call: str
    state: dict[str, Any]


def _integers(members: dict[str, Any]) -> Any:
    return int(members["#bigint"]) if "#bigint" in members else members


def read_traces(directory: Path) -> list[list[Step]]:
    traces = []
    for path in sorted(directory.iterdir()):
        itf = json.loads(path.read_text(), object_hook=_integers)
        steps = []
        for state in itf["states"]:
            arguments = ", ".join(f"{name}={pick['value']!r}" for name, pick in state["mbt::nondetPicks"].items())
            steps.append(Step(f"{state['mbt::actionTaken']}({arguments})", {name: state[name] for name in itf["vars"]}))
        traces.append(steps)
    return traces


def package(name: str, body: str, targets: Mapping[str, Mapping[str, object]], build: str = "") -> dict[str, str]:
    """Module M, and a `tla_traces` of it for each of `targets`."""
    traces = "".join(target("tla_traces", each, module="M.tla", **attributes) for each, attributes in targets.items())
    return {f"{name}/M.tla": module(body), f"{name}/BUILD.bazel": LOADS + traces + build}
