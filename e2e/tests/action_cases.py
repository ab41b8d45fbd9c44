"""The table in e2e/actions: what each step of each relation is called."""

import json
from pathlib import Path

from harness import REPO, Json
from replay_cases import read_traces

DIRECTORY = REPO / "e2e/actions"
MODULES = {path.name: path.read_text() for path in DIRECTORY.glob("*.tla")}
RELATIONS: dict[str, list[Json]] = json.loads((DIRECTORY / "cases.json").read_text())


def expected_calls(relation: str) -> set[tuple[int, str]]:
    def call(case: Json) -> str:
        return f"{case['action']}({', '.join(f'{name}={value!r}' for name, value in case['arguments'].items())})"

    return {(case["x"], call(case)) for case in RELATIONS[relation]}


def expected_actions(relation: str) -> set[str]:
    return {case["action"] for case in RELATIONS[relation]}


def first_calls(traces: Path) -> set[tuple[int, str]]:
    return {(trace[1].state["x"], trace[1].call) for trace in read_traces(traces)}
