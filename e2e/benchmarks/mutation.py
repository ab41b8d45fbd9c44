"""A whole mutation check, beside a fresh TLC for each mutant. docs/benchmarks.md has the method and the results."""

import json
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from direct import BuiltCheck
from harness import REPO, Workspace
from mutation_cases import edited, write_two_phase

CORPUS = REPO.parent / "shared" / "corpus" / "tla-examples"
# One run of the check goes before each of this many parts of the fresh runs.
ROUNDS = 3


def cost(command: list[str | Path], directory: Path, environment: dict[str, str], code: int) -> tuple[float, float]:
    """Wall time and CPU time."""

    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = clocks()
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    after = clocks()
    assert done.returncode == code, done.stdout + done.stderr
    return after[0] - before[0], after[1] - before[1]


def mutants(workspace: Workspace, scratch: Path) -> Iterator[str]:
    if not CORPUS.is_dir():
        yield f"left out: TwoPhase is not at {CORPUS}"
        return
    write_two_phase(workspace, CORPUS)
    plain = BuiltCheck(workspace, "two_phase", "plain")
    workspace.bazel("build", "//two_phase:types")
    workspace.bazel("shutdown")
    executable = plain.executable.with_name("types")
    request = {"FORMAL_REQUEST": "_main/two_phase/types.mutate.json", "TEST_SRCDIR": f"{executable}.runfiles"}
    bare: list[str | Path] = [plain.java, "-XX:+UseParallelGC", "-cp", plain.jar, "tlc2.TLC", "TwoPhase"]
    ours, theirs = [], []
    for part in range(ROUNDS):
        ours.append(cost([executable], scratch, plain.environment(scratch / f"mutation{part}") | request, 1))
        found = json.loads((scratch / f"mutation{part}/outputs/result.json").read_text())["mutants"]
        for index in range(part, len(found), ROUNDS):
            directory = shutil.copytree(workspace.root / "two_phase", scratch / f"mutant{index}")
            root = directory / "TwoPhase.tla"
            text = edited(root.read_text(), found[index])
            root.unlink()
            root.write_text(text)
            theirs.append(
                cost(bare, directory, {}, {"survived": 0, "equivalent": 0, "deadlocked": 11}[found[index]["outcome"]])
            )
    for index, clock in enumerate(["wall", "CPU"]):
        shared, fresh = statistics.median(each[index] for each in ours), sum(each[index] for each in theirs)
        yield f"{len(theirs)} mutants, {clock} time: {shared / fresh:.2f} times ({shared:.1f} s against {fresh:.1f} s)"
