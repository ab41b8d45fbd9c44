"""`p_check`'s process beside `p check` on the same assembly."""

import json
import resource
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import REPO, Json, Workspace
from p_cases import LOADS
from tla_cases import target

MODEL = ["Lock.p", "Specs.p", "Tests.p"]
# A name, a test case, the number of schedules, and how often to measure.
SEARCHES = [
    ("short", "tcSound___clients_2", 1, 7),
    ("long", "tcSound___clients_3", 1000, 3),
    ("bug", "tcEager", 1000, 7),
]

Command = tuple[list[str | Path], dict[str, str]]


def measure(command: Command, directory: Path) -> tuple[float, float, int]:
    """Returns wall seconds, CPU seconds and the exit code."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    directory.mkdir(exist_ok=True)
    wall, used = time.perf_counter(), cpu()
    done = subprocess.run(command[0], cwd=directory, env=command[1], stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, cpu() - used, done.returncode


def built(workspace: Workspace, name: str, scratch: Path) -> tuple[Command, Path, Json]:
    """Returns how Bazel would start a check, its runfiles, and its runtime."""
    executable = (workspace.root / "bazel-bin/p").resolve() / name
    runfiles, request = Path(f"{executable}.runfiles"), f"_main/p/{name}.check.json"
    environment = {
        "FORMAL_REQUEST": request,
        "TEST_SRCDIR": str(runfiles),
        "TEST_TMPDIR": str(scratch / "tmp"),
        "TEST_UNDECLARED_OUTPUTS_DIR": str(scratch / "outputs"),
    }
    return ([executable], environment), runfiles, json.loads((runfiles / request).read_text())["check"]["runtime"]


def build(workspace: Workspace, targets: str) -> None:
    workspace.copy(REPO / "examples/p", "p")
    workspace.write({"p/BUILD.bazel": LOADS + target("p_library", "model", srcs=MODEL) + targets})
    workspace.bazel("build", "//p:all")
    workspace.bazel("shutdown")


def against_bare_p(workspace: Workspace, scratch: Path) -> Iterator[str]:
    checks = (target("p_check", name, deps=[":model"], test_cases=[test], schedules=n) for name, test, n, _ in SEARCHES)
    build(workspace, "".join(checks))
    for name, test, schedules, rounds in SEARCHES:
        ours, runfiles, runtime = built(workspace, name, scratch)
        # The bridge's copy of P's runtime is a link into the toolchain.
        p = (runfiles / runtime["library"]).resolve().with_name("p.dll")
        options = ["-tc", test, "-s", str(schedules), "--seed", "1"]
        bare: Command = (
            [runfiles / runtime["dotnet"], p, "check", runfiles / runtime["assembly"], *options],
            runtime["env"],
        )
        # The two take turns, so that a drift in the machine's speed falls on both.
        pairs = [(measure(ours, scratch / name), measure(bare, scratch / name)) for _ in range(rounds)]
        assert {run[2] for pair in pairs for run in pair} == {1 if name == "bug" else 0}
        for index, clock in enumerate(["wall", "CPU"]):
            ratios = [one[index] / other[index] for one, other in pairs]
            own, theirs = (statistics.median(pair[side][index] for pair in pairs) for side in (0, 1))
            spread = f"median of {rounds} pairs, from {min(ratios):.2f} to {max(ratios):.2f}"
            times = f"{own:.2f} s against {theirs:.2f} s"
            yield f"{name}, {clock}: {statistics.median(ratios):.2f} times `p check` ({times}; {spread})"
