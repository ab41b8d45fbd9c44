"""Jepsen's etcd histories, beside porcupine. RULES_FORMAL_TEST_PORCUPINE names a checkout of anishathalye/porcupine."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from direct import BuiltCheck
from harness import Workspace
from tla_cases import LOADS, module, target
from traces import Cost, children_cpu_seconds, medians, run

REGISTER = r"""EXTENDS Integers
VARIABLE value
Values == -1..4
Init == value = -1
Read(v) == v = value /\ UNCHANGED value
Write(v) == value' = v
Cas(old, new) == value = old /\ value' = new
Refuse(old, new) == value # old /\ UNCHANGED value
Next == \E v \in Values : Read(v) \/ Write(v) \/ \E new \in Values : Cas(v, new) \/ Refuse(v, new)
"""
EVENTS = {"read": "Read", "write": "Write", "cas": "Cas", "cas:fail": "Refuse"}


def against_porcupine(workspace: Workspace, scratch: Path) -> Iterator[str]:
    if not (given := os.getenv("RULES_FORMAL_TEST_PORCUPINE")):
        yield "left out: RULES_FORMAL_TEST_PORCUPINE is not set"
        return
    checkout = Path(given)
    tests = re.findall(r"^\tcheckJepsen\(t, (\d+), (true|false)\)", (checkout / "porcupine_test.go").read_text(), re.M)
    wanted = {
        f"jepsen/etcd_{int(number):03}.log": "holds" if holds == "true" else "violated" for number, holds in tests
    }
    workspace.write({name: (checkout / "test_data" / name).read_bytes() for name in wanted})
    attributes = {"traces": [Path(name).name for name in wanted], "events": EVENTS, "nulls": {"*": -1}}
    check = target("tla_trace_check", "t", module="M.tla", format="jepsen", **attributes)
    workspace.write({"jepsen/M.tla": module(REGISTER), "jepsen/BUILD.bazel": LOADS + check})
    built = BuiltCheck(workspace, "jepsen", "t")
    workspace.bazel("shutdown")
    subprocess.run(["go", "test", "-c", "-o", scratch / "porcupine"], cwd=checkout, check=True)

    def porcupine() -> Cost:
        start, cpu = time.perf_counter(), children_cpu_seconds()
        command: list[str | Path] = [scratch / "porcupine", "-test.run=^TestEtcdJepsen"]
        subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.DEVNULL)
        return Cost(time.perf_counter() - start, children_cpu_seconds() - cpu)

    rounds = [(run(built, scratch, "rejected"), porcupine()) for _ in range(5)]
    ours, theirs = (medians(list(costs)) for costs in zip(*rounds, strict=True))
    properties = json.loads((scratch / "outputs/result.json").read_text())["properties"]
    assert {each["name"]: each["status"] for each in properties if each["kind"] == "trace"} == wanted
    yield f"{len(wanted)} histories get porcupine's verdicts in {ours}: {ours.over(theirs)} its {theirs}"
