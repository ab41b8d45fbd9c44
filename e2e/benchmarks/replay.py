"""What a replayed step, a long replay and a cover cost. docs/benchmarks.md has the command and the results."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from harness import REPO, Json, Workspace
from replay_cases import LOADS
from searches import peak_megabytes
from tla_cases import module, target

STORE = REPO / "examples" / "replay" / "store"
PAIRS = 5
TIMED_STEPS = 100_000
WALKS = (10_000, TIMED_STEPS, 1_000_000)

# Its graph has no cycle, so a cover needs many short traces.
ACYCLIC = r"""EXTENDS Naturals
VARIABLE done
Init == done = [worker \in 1..5 |-> 0]
Work(worker) == done[worker] < (IF worker < 3 THEN 7 ELSE 6) + worker \div 5 /\ done' = [done EXCEPT ![worker] = @ + 1]
Next == \E worker \in 1..5 : Work(worker)"""
LARGE_STORE = 'INIT Init NEXT Next CONSTANTS Keys = {"a", "b", "c"} Values = {1, 2, 3} Capacity = 3 VIEW View\n'
COVERS = {
    "an acyclic model": ("M", "INIT Init NEXT Next CHECK_DEADLOCK FALSE\n"),
    "the store, with a view": ("Store", LARGE_STORE),
}

Command = Sequence[str | Path]


def run(command: Command, directory: Path, environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time with all children."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    start = now()
    subprocess.run(command, cwd=directory, env=environment or {}, stdout=subprocess.DEVNULL, check=True)
    end = now()
    return end[0] - start[0], end[1] - start[1]


def ratio(ours: Callable[[], tuple[float, float]], theirs: Callable[[], tuple[float, float]], rounds: int) -> str:
    """The two take turns, so that a drift in the machine's speed falls on both."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    clock, cpu = ([one[kind] / other[kind] for one, other in pairs] for kind in (0, 1))
    one, other = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    return (
        f"{statistics.median(clock):.2f} times ({one:.2f} s against {other:.2f} s; {rounds} pairs, from "
        f"{min(clock):.2f} to {max(clock):.2f}); CPU time {statistics.median(cpu):.2f} times"
    )


def build_walks(workspace: Workspace) -> Path:
    """A check for each length of walk. Their driver runs the command in its arguments."""
    workspace.copy(STORE, "walks")
    build = LOADS + 'load("@rules_formal//examples/private:rust.bzl", "rust_binary", "rust_library")\n'
    fast = ["-Copt-level=3"]
    build += target("rust_library", "formal_driver", srcs=["@rules_formal//drivers:rust"], rustc_flags=fast)
    build += target("rust_library", "store", srcs=["store.rs"], rustc_flags=fast)
    build += target("rust_binary", "driver", srcs=["driver.rs"], deps=[":formal_driver", ":store"], rustc_flags=fast)
    build += target("rust_binary", "pipes", srcs=["pipes.rs"], rustc_flags=fast)
    for steps in WALKS:
        build += target("tla_traces", f"walk{steps}", module="Store.tla", strategy="random", count=1, length=steps)
        build += target("tla_replay_check", f"t{steps}", traces=f"walk{steps}", driver="run", ignore_vars=["pending"])
    pipes = Path(__file__).with_name("pipes.rs").read_text()
    workspace.write({"walks/BUILD.bazel": build, "walks/pipes.rs": pipes, "walks/run": '#!/bin/sh\nexec "$@"\n'})
    workspace.bazel("build", "//walks:all")
    return (workspace.root / "bazel-bin" / "walks").resolve()


def environment_of(built: Path, steps: int, scratch: Path) -> dict[str, str]:
    return {
        "FORMAL_REQUEST": f"_main/walks/t{steps}.replay.json",
        "TEST_SRCDIR": str(built / f"t{steps}.runfiles"),
        "TEST_TMPDIR": str(scratch),
        "TEST_UNDECLARED_OUTPUTS_DIR": str(scratch / "outputs"),
    }


def step(workspace: Workspace, scratch: Path) -> Iterator[str]:
    built = build_walks(workspace)
    check, environment = built / f"t{TIMED_STEPS}", environment_of(built, TIMED_STEPS, scratch)
    run([check, "/bin/sh", "-c", 'tee questions | "$0" | tee answers', built / "driver"], scratch, environment)
    drivers: dict[str, Command] = {
        "the store's driver": [built / "driver"],
        "recorded answers": [built / "pipes", "answer", "answers"],
    }
    cores = os.sched_getaffinity(0)
    for placement, allowed in [("any core", cores), ("one core", {min(cores)})]:
        os.sched_setaffinity(0, allowed)
        for name, driver in drivers.items():
            ours = partial(run, [check, *driver], scratch, environment)
            bare = partial(run, [built / "pipes", "ask", "questions", *driver], scratch)
            yield f"{TIMED_STEPS:,} steps with {name}, on {placement}: {ratio(ours, bare, PAIRS)}"
    os.sched_setaffinity(0, cores)


def memory(workspace: Workspace, scratch: Path) -> Iterator[str]:
    built = build_walks(workspace)
    for steps in WALKS:
        command, environment = [built / f"t{steps}", built / "driver"], environment_of(built, steps, scratch)
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
            peak = peak_megabytes(process)
        result = json.loads((scratch / "outputs" / "result.json").read_text())
        assert (result["verdict"], result["metrics"]["steps"]) == ("passed", steps)
        yield f"one trace of {steps:,} steps: {peak:.1f} MB"


def generate(command: Command, directory: Path, output: Path) -> tuple[float, float]:
    shutil.rmtree(output, ignore_errors=True)
    return run(command, directory)


def tool_of(workspace: Workspace, traces: str, execution_root: Path) -> Path:
    actions = json.loads(workspace.bazel("aquery", "--output=jsonproto", traces).stdout)["actions"]
    programs = (str(action["arguments"][0]) for action in actions if "arguments" in action)
    return execution_root / next(program for program in programs if program.endswith("formal-replay"))


def cover(workspace: Workspace, scratch: Path) -> Iterator[str]:
    for index, (name, (root, config)) in enumerate(COVERS.items()):
        package, output = f"cover{index}", scratch / "cover"
        text = module(ACYCLIC) if root == "M" else (STORE / "Store.tla").read_text()
        build = LOADS + target("tla_traces", "t", module=f"{root}.tla")
        files = {f"{root}.tla": text, f"{root}.cfg": config, "BUILD.bazel": build}
        workspace.write({f"{package}/{path}": content for path, content in files.items()})
        workspace.bazel("build", f"//{package}:t")
        execution_root = Path(workspace.bazel("info", "execution_root").stdout.strip())
        request: Json = json.loads((workspace.root / "bazel-bin" / package / "t.traces.json").read_text())["traces"]
        (scratch / "request.json").write_text(json.dumps({"traces": request | {"output": str(output)}}))
        tool = tool_of(workspace, f"//{package}:t", execution_root)
        java, jar = (execution_root / request["runtime"][part] for part in ("java", "jar"))
        ours = partial(generate, [tool, scratch / "request.json"], execution_root, output)
        search = [java, "-XX:+UseParallelGC", "-cp", jar, "tlc2.TLC", "-cleanup", root]
        figures = ratio(ours, partial(run, search, workspace.root / package), PAIRS)
        traces = [json.loads(path.read_text()) for path in output.iterdir()]
        transitions, steps = int(traces[0]["#meta"]["transitions"]), sum(len(each["states"]) - 1 for each in traces)
        yield f"{name}, {transitions:,} transitions in {len(traces):,} traces of {steps:,} steps: {figures}"
