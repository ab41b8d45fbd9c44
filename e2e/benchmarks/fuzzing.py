"""The fuzzer beside a fresh TLC for each case, and its memory. docs/benchmarks.md has the method and the results."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from formal_cli import Formal
from fuzz_cases import BuiltFuzz
from harness import Workspace
from mutation import cost
from tla_cases import target

LOAD = 'load("@rules_formal//rules:fuzz.bzl", "tla_fuzz")\n'
CASES = 5000
ROUNDS = 2
FRESH_IN_A_ROUND = 3
MILLION = 1_000_000


def built(workspace: Workspace, scratch: Path, **attributes: object) -> tuple[BuiltFuzz, dict[str, str]]:
    workspace.write({"BUILD.bazel": LOAD + target("tla_fuzz", "t", apalache_percent=0, **attributes)})
    workspace.bazel("build", "//:t")
    test = BuiltFuzz(workspace, "t")
    return test, {
        "FORMAL_REQUEST": test.request,
        "TEST_SRCDIR": str(test.runfiles),
        "TEST_TMPDIR": str(scratch / "tmp"),
        "TEST_UNDECLARED_OUTPUTS_DIR": str(scratch / "outputs"),
    }


def speed(workspace: Workspace, scratch: Path) -> Iterator[str]:
    formal = Formal(workspace)
    formal("fuzz", "init")
    cases = [formal.json("fuzz", "print", str(number))["files"] for number in range(ROUNDS * FRESH_IN_A_ROUND)]
    test, environment = built(workspace, scratch, cases=CASES)
    workspace.bazel("shutdown")
    # The flags that start it fastest.
    bare: list[str | Path] = [test.java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", test.jar, "tlc2.TLC"]
    ours, theirs = [], []
    for number, files in enumerate(cases):
        if number % FRESH_IN_A_ROUND == 0:
            ours.append(cost([test.executable], scratch, environment, 0))
        for name, text in files.items():
            (scratch / name).write_text(text)
        theirs.append(cost([*bare, f"Case{number}"], scratch, {}, 0))
    for index, clock in enumerate(["wall", "CPU"]):
        shared, fresh = (statistics.median(each[index] for each in side) for side in (ours, theirs))
        rates = f"{CASES / shared:.0f} against {1 / fresh:.1f}"
        yield f"cases a second of {clock} time: {fresh * CASES / shared:.0f} times ({rates})"


def resident_megabytes(process: int) -> float:
    """Of a process and its children, on Linux."""
    try:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    except OSError:
        return 0
    return pages * 4096 / 1e6 + sum(resident_megabytes(int(child)) for child in children)


def memory(workspace: Workspace, scratch: Path) -> Iterator[str]:
    # Small cases, so that a million take minutes.
    sizes = {"max_nodes": 1, "max_type_depth": 1, "max_collection_size": 2, "machine_percent": 0}
    test, environment = built(workspace, scratch, cases=MILLION, **sizes)
    workspace.bazel("shutdown")
    yield from sampled([test.executable], environment, scratch / "outputs/result.json")


def sampled(command: list[str | Path], environment: dict[str, str], result: Path) -> Iterator[str]:
    samples = []
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append(resident_megabytes(process.pid))
            time.sleep(0.5)
    assert process.returncode == 0, result.read_text()
    tenth, cases = len(samples) // 10, json.loads(result.read_text())["metrics"]["cases"]
    early, whole = max(samples[:tenth]), max(samples)
    yield f"{cases:,} cases: {whole / early:.2f} times the first tenth's peak ({whole:.0f} MB against {early:.0f} MB)"
