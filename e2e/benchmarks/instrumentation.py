"""What recording costs in each language. docs/benchmarks.md has the command and the results."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import instrumented_programs
from harness import Workspace

SOURCES = {
    "Rust": "cost.rs",
    "Go": "cost.go",
    "Java": "Cost.java",
    "C#": "Cost.cs",
    "Python": "cost.py",
    "TypeScript": "cost.ts",
}
RECORDING = Path(__file__).parent / "recording"
FEW, MANY = 100_000, 1_100_000
# A step that records nothing is too quick to time over so few.
BARE = {"Python": MANY}
USUAL_BARE = 20_100_000
REPEATS = 3
# A recorder that kept its events would not fit in these heaps.
SMALL_HEAPS = {"JAVA_TOOL_OPTIONS": "-Xmx32m", "DOTNET_GCHeapHardLimit": "0x2000000"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


def run_once(program: Path, threads: int, steps: int, *mode: str) -> Cost:
    with tempfile.TemporaryDirectory() as traces:
        env = os.environ | SMALL_HEAPS | {"FORMAL_TRACE_DIR": traces}
        start = time.perf_counter()
        child = subprocess.Popen([program, str(threads), str(steps), *mode], env=env, stderr=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        [trace] = Path(traces).iterdir()
        with trace.open("rb") as file:
            file.seek(-40, os.SEEK_END)
            assert file.read().endswith(b'{"end":{"events":%d}}\n' % (1 if mode else steps + 1))
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(program: Path, threads: int, steps: int, *mode: str) -> Cost:
    runs = [run_once(program, threads, steps, *mode) for _ in range(REPEATS)]
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def programs(workspace: Workspace, scratch: Path) -> dict[str, Path]:
    sources = {language: RECORDING / name for language, name in SOURCES.items()}
    # The measured step is the same, but its binding also captures one outside the lock, which never runs.
    unordered = sources["Go, naming goroutines"] = scratch / "unordered.go"
    unordered.write_text(sources["Go"].read_text().replace("// step floor:", "// step floor: commit"))
    packages = {source: source.name.replace(".", "_") for source in sources.values()}
    for source, package in packages.items():
        instrumented_programs.declare(workspace, package, source)
    workspace.bazel("build", *(f"//{package}:program" for package in packages.values()))
    built = {name: instrumented_programs.executable(workspace, packages[it], it, "-O") for name, it in sources.items()}
    return built | {"C++": instrumented_programs.compile_cpp(RECORDING / "cost.cc", scratch / "cost", "-O2")}


def cpu_per_step(program: Path, threads: int, steps: int, mode: str) -> float:
    return (measure(program, threads, steps, mode).cpu - measure(program, threads, FEW, mode).cpu) / (steps - FEW)


def costs(language: str, program: Path) -> Iterator[str]:
    for threads in (1,) if language == "TypeScript" else (1, 4):
        few, many = measure(program, threads, FEW), measure(program, threads, MANY)
        wall, cpu = (many.wall - few.wall) / (MANY - FEW), (many.cpu - few.cpu) / (MANY - FEW)
        bare = cpu_per_step(program, threads, BARE.get(language, USUAL_BARE), "bare")
        yield (
            f"{language}, {threads} threads: {cpu * 1e6:.2f} us of CPU an event ({wall * 1e6:.2f} of wall time), "
            f"{cpu / bare:.0f} times a bare step; {few.mebibytes:.0f} MiB, then {many.mebibytes:.0f} MiB"
        )
    if language == "Go":
        yield f"Go, only asking which goroutine runs: {cpu_per_step(program, 1, MANY, 'floor') * 1e6:.2f} us of CPU"


def recording(workspace: Workspace, scratch: Path) -> Iterator[str]:
    for language, program in programs(workspace, scratch).items():
        yield from costs(language, program)
