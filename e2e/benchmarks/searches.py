"""One check's process, beside bare TLC on the same jar, JDK and workers."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from direct import BuiltCheck
from harness import REPO, Workspace
from tla_cases import LOADS, Case, module, target

CORPUS = REPO.parent / "shared" / "corpus" / "tla-examples"

# A command, its directory and its environment.
Run = tuple[list[str | Path], Path, dict[str, str]]

LONG = r"""EXTENDS Naturals, Sequences
Workers == 1..4
VARIABLES queue, held, done
Init == queue = <<>> /\ held = [w \in Workers |-> 0] /\ done = [w \in Workers |-> 0]
Put(job) == Len(queue) < 4 /\ queue' = Append(queue, job) /\ UNCHANGED <<held, done>>
Get(w) == queue # <<>> /\ held[w] = 0 /\ held' = [held EXCEPT ![w] = Head(queue)] /\ queue' = Tail(queue)
          /\ UNCHANGED done
End(w) == held[w] # 0 /\ held' = [held EXCEPT ![w] = 0] /\ done' = [done EXCEPT ![w] = (@ + held[w]) % 3]
          /\ UNCHANGED queue
Next == (\E job \in 1..3 : Put(job)) \/ \E w \in Workers : Get(w) \/ End(w)
TypeOK == held \in [Workers -> 0..3]"""

TEXT = 'EXTENDS Naturals, TLC\nVARIABLES n, wide\nInit == n = 0 /\\ wide = [i \\in 1..{width} |-> "text"]\n'
NOISY = {
    "1,000,000 printed lines": (
        TEXT.format(width=8)
        + "Next == n < 1000000 /\\ n' \\in {2 * n + 1, 2 * n + 2} /\\ UNCHANGED wide /\\ PrintT(wide)",
        "TRUE",
    ),
    "a counterexample of 5,000 wide states": (
        TEXT.format(width=1000) + "Next == n' = n + 1 /\\ UNCHANGED wide",
        "n < 4999",
    ),
    "states of 60,000 values": (TEXT.format(width=60000) + "Next == n' = n + 1 /\\ UNCHANGED wide", "n < 3"),
    "states of 100,000 values": (TEXT.format(width=100000) + "Next == n' = n + 1 /\\ UNCHANGED wide", "n < 3"),
}


def seconds(command: list[str | Path], directory: Path, environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=directory, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def against_bare_tlc(workspace: Workspace, package: str, root: str, rounds: int, scratch: Path) -> str:
    """The two take turns, so that a drift in the machine's speed falls on both."""
    check = BuiltCheck(workspace, package, "t")
    workspace.bazel("shutdown")
    bare: list[str | Path] = [check.java, "-XX:+UseParallelGC", "-cp", check.jar, "tlc2.TLC", root]
    ours, theirs = [], []
    for index in range(rounds):
        directory = shutil.copytree(workspace.root / package, scratch / f"{package}{index}")
        theirs.append(seconds(bare, directory, {}))
        ours.append(seconds([check.executable], directory, check.environment(directory)))
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return (
        f"{statistics.median(ratios):.2f} times bare TLC ({statistics.median(ours):.2f} s against "
        f"{statistics.median(theirs):.2f} s; median of {rounds} pairs, from {min(ratios):.2f} to {max(ratios):.2f})"
    )


def small(workspace: Workspace, scratch: Path) -> Iterator[str]:
    if not CORPUS.is_dir():
        yield f"left out: TwoPhase is not at {CORPUS}"
        return
    for name in ("TwoPhase.tla", "TwoPhase.cfg", "TCommit.tla"):
        workspace.write({f"small/{name}": (CORPUS / "transaction_commit" / name).read_bytes()})
    build = target("tla_library", "lib", srcs=["TCommit.tla"])
    build += target("tla_check", "t", module="TwoPhase.tla", config="TwoPhase.cfg", deps=[":lib"])
    workspace.write({"small/BUILD.bazel": LOADS + build})
    yield "TwoPhase: " + against_bare_tlc(workspace, "small", "TwoPhase", 21, scratch)


def long(workspace: Workspace, scratch: Path) -> Iterator[str]:
    workspace.write(Case(LONG, "passed", cfg="INIT Init NEXT Next INVARIANT TypeOK").package("long"))
    yield against_bare_tlc(workspace, "long", "M", 5, scratch)


def taking_turns(commands: dict[str, Run], rounds: int) -> dict[str, float]:
    """The median seconds of each."""
    times = [{name: seconds(*run) for name, run in commands.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in commands}


def as_run(check: BuiltCheck, scratch: Path, **more: str) -> Run:
    return [check.executable], scratch, check.environment(scratch) | more


def gain_from_every_core(workspace: Workspace, scratch: Path, rule: str, traces: int | None) -> Iterator[str]:
    sample = {"traces": traces} if traces else {}
    build = LOADS + "".join(
        target(rule, f"on_{count}", module="M.tla", workers=count, **sample) for count in (1, "auto")
    )
    workspace.write(
        {"w/M.tla": module(LONG), "w/M.cfg": "INIT Init NEXT Next INVARIANT TypeOK", "w/BUILD.bazel": build}
    )
    one, every = (BuiltCheck(workspace, "w", f"on_{count}") for count in (1, "auto"))
    workspace.bazel("shutdown")

    def bare(workers: int) -> Run:
        # TLC's number is for each worker.
        mode = ["-simulate", f"num={traces // workers}"] if traces else []
        start: list[str | Path] = [one.java, "-XX:+UseParallelGC", "-cp", one.jar, "tlc2.TLC"]
        return [*start, "-workers", str(workers), *mode, "M"], workspace.root / "w", {}

    runs = [as_run(one, scratch), as_run(every, scratch), bare(1), bare(len(os.sched_getaffinity(0)))]
    times = list(taking_turns({str(index): run for index, run in enumerate(runs)}, 3).values())
    for name, (alone, together) in {rule: times[:2], "bare TLC": times[2:]}.items():
        yield f"{name}: {alone / together:.2f} times faster on every core ({together:.1f} s against {alone:.1f} s)"


def workers(workspace: Workspace, scratch: Path) -> Iterator[str]:
    return gain_from_every_core(workspace, scratch, "tla_check", None)


def simulation_workers(workspace: Workspace, scratch: Path) -> Iterator[str]:
    return gain_from_every_core(workspace, scratch, "tla_simulate", 120000)


def coverage(workspace: Workspace, scratch: Path) -> Iterator[str]:
    workspace.write(Case(LONG, "passed", cfg="INIT Init NEXT Next INVARIANT TypeOK").package("long"))
    check = BuiltCheck(workspace, "long", "t")
    workspace.bazel("shutdown")
    measured = as_run(check, scratch, COVERAGE_OUTPUT_FILE=str(scratch / "coverage.dat"))
    times = taking_turns({"with": measured, "without": as_run(check, scratch)}, 3)
    assert "FNDA:1,Put" in (scratch / "coverage.dat").read_text()
    covered, plain = times["with"], times["without"]
    yield f"{covered / plain:.2f} times as long ({covered:.1f} s against {plain:.1f} s)"


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Of this process alone. The kernel's own accounting at exit would add the JVM's."""
    kilobytes = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                kilobytes = int(line.split()[1])
        time.sleep(0.002)
    return kilobytes / 1000


def memory(workspace: Workspace, scratch: Path) -> Iterator[str]:
    for index, (name, (body, invariant)) in enumerate(NOISY.items()):
        expect = "pass" if invariant == "TRUE" else f"invariant:{invariant}"
        attributes = {"invariants": [invariant], "check_deadlock": False, "expect": expect}
        workspace.write(Case(body, "", attributes).package(f"noisy{index}"))
        check, directory = BuiltCheck(workspace, f"noisy{index}", "t"), scratch / f"noisy{index}"
        with subprocess.Popen(
            [check.executable], env=check.environment(directory), stdout=subprocess.DEVNULL
        ) as process:
            peak = peak_megabytes(process)
        assert process.returncode == 0, name
        printed = (directory / "outputs" / "tlc.log").stat().st_size / 1e6
        yield f"{name}: {peak:.1f} MB, for a log of {printed:.0f} MB"
