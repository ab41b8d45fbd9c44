"""The Dafny rules, beside bare `dafny verify` on the same Dafny, Z3, .NET and flags."""

import json
import os
import re
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import REPO, Workspace
from tla_cases import target

LOADS = 'load("@rules_formal//rules:dafny.bzl", "dafny_check")\n'
PROOF = (REPO / "examples" / "dafny" / "stats" / "Stats.dfy").read_text()
FLAGS = ["--resource-limit=50000000", "--warn-contradictory-assumptions", "--cores=1"]
LEAVES = 19


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall time, and the CPU time of the children that were waited for."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall, before = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - wall, cpu() - before


def bare_dafny(workspace: Workspace, package: str, root: str, files: list[str]) -> Callable[[], object]:
    """`root` is a file whose verification has been built."""
    request = json.loads(workspace.read(f"bazel-bin/{package}/t.dafny/{package}/{root}.verified.json.request"))
    runtime = request["verify"]["runtime"]
    dotnet, dafny, z3 = (workspace.output_base / runtime[name] for name in ("dotnet", "dafny", "z3"))
    command = [dotnet, dafny, "verify", "--solver-path", z3, *FLAGS, *files]
    environment = runtime["env"] | {"HOME": str(workspace.root)}
    directory = workspace.root / package
    return lambda: subprocess.run(command, cwd=directory, env=environment, stdout=subprocess.DEVNULL, check=True)


def one_check(workspace: Workspace, scratch: Path) -> Iterator[str]:
    """Every process of a check on one file, one after another."""
    workspace.write({"one/Stats.dfy": PROOF, "one/BUILD.bazel": LOADS + target("dafny_check", "t", srcs=["Stats.dfy"])})
    log = scratch / "execution.json"
    flags = ["--materialize_param_files", f"--execution_log_json_file={log}", "--noexecution_log_sort"]
    workspace.bazel("build", "//one:t", *flags)
    spawns = json.loads("[" + re.sub(r"(?m)^\}\s*\{", "},{", log.read_text()) + "]")
    actions = [spawn["commandArgs"] for spawn in spawns if spawn["targetLabel"] == "//one:t"]
    assert len(actions) == 3, actions
    workspace.bazel("shutdown")
    execroot, built = workspace.output_base / "execroot" / "_main", (workspace.root / "bazel-bin" / "one").resolve()
    environment = {
        "FORMAL_REQUEST": "_main/one/t.check.json",
        "TEST_SRCDIR": str(built / "t.runfiles"),
        "TEST_TMPDIR": str(scratch / "tmp"),
        "TEST_UNDECLARED_OUTPUTS_DIR": str(scratch / "outputs"),
    }
    for output in built.rglob("*.json"):
        output.chmod(0o644)

    def check() -> None:
        for action in actions:
            subprocess.run(action, cwd=execroot, env={}, check=True)
        subprocess.run([built / "t"], env=environment, stdout=subprocess.DEVNULL, check=True)

    bare = bare_dafny(workspace, "one", "Stats.dfy", ["Stats.dfy"])
    pairs = [(timed(check), timed(bare)) for _ in range(5)]
    for index, clock in enumerate(["wall", "CPU"]):
        ours, theirs = ([pair[side][index] for pair in pairs] for side in (0, 1))
        ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
        yield (
            f"{clock}: {statistics.median(ratios):.2f} times bare Dafny ({statistics.median(ours):.2f} s against "
            f"{statistics.median(theirs):.2f} s; {len(pairs)} pairs, from {min(ratios):.2f} to {max(ratios):.2f})"
        )


def one_edit(workspace: Workspace, _scratch: Path) -> Iterator[str]:
    """Whole `bazel test` commands, on leaves that all include one base."""
    names = ["Base", *(f"Leaf{index}" for index in range(LEAVES))]
    files = [f"{name}.dfy" for name in names]

    def write(name: str, edition: int) -> None:
        include = "" if name == "Base" else 'include "Base.dfy"\n'
        text = PROOF.replace("module Stats {", f"module {name} {{\n  const Edition := {edition}")
        workspace.write({f"many/{name}.dfy": include + text})

    def bazel_cpu() -> float:
        """Of the server, and of the actions that it has run."""
        server = (workspace.output_base / "server" / "server.pid.txt").read_text().strip()
        ticks = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def test() -> tuple[float, float]:
        before = bazel_cpu()
        wall, _ = timed(lambda: workspace.test("//many:t", check=True))
        return wall, bazel_cpu() - before

    for name in names:
        write(name, 0)
    workspace.write({"many/BUILD.bazel": LOADS + target("dafny_check", "t", srcs=files)})
    # Only the tools are built before the clock starts.
    workspace.bazel("build", "//many:t", "--output_groups=formal_plan")
    everything, bare, edits = test(), timed(bare_dafny(workspace, "many", "Base.dfy", files)), []
    for edition in range(1, 4):
        write(names[edition], edition)
        edits.append(test())
    for index, clock in enumerate(["wall", "CPU"]):
        leaf, ours, theirs = statistics.median(edit[index] for edit in edits), everything[index], bare[index]
        yield (
            f"{clock}: one leaf takes {leaf / ours:.2f} times all {len(files)} ({leaf:.1f} s against {ours:.1f} s), "
            f"and {leaf / theirs:.2f} times one bare Dafny on all ({theirs:.1f} s). "
            f"All take {ours / theirs:.2f} times that."
        )
