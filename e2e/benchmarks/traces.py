"""Trace checks: beside plain TLC, at a million events, over many traces, and when they reject."""

import json
import random
import resource
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from direct import BuiltCheck
from harness import Json, Workspace
from tla_cases import LOADS, module, target
from trace_cases import POOL

ACTORS = ["w1", "w2", "w3", "w4"]
SIZE = 5
CONSTANTS = f"CONSTANTS Workers = {{{', '.join(map(json.dumps, ACTORS))}}} Size = {SIZE}\n"


def events(count: int, seed: int = 1) -> Iterator[Json]:
    """A run of the pool. Its lock orders the events, so each names the one before."""
    rng, held, free = random.Random(seed), dict.fromkeys(ACTORS, 0), SIZE
    for number in range(1, count + 1):
        actor = rng.choice([each for each in ACTORS if held[each] or free])
        amount = 0 if held[actor] else rng.randint(1, min(free, 2))
        free, held[actor] = free + held[actor] - amount, amount
        call = {"action": "Take", "args": [actor, amount]} if amount else {"action": "Give", "args": [actor]}
        order = {"id": number, "predecessors": [number - 1] if number > 1 else []}
        yield {**call, "state": {"free": free}, "actor": actor, **order}


def build(workspace: Workspace, package: str, logs: list[Iterator[Json]], **attributes: object) -> BuiltCheck:
    names = [f"{index}.ndjson" for index in range(len(logs))]
    check = target("tla_trace_check", "t", module="M.tla", traces=names, order="causal", merge=False, **attributes)
    files = {"M.tla": module(POOL), "M.cfg": "SPECIFICATION Spec\n" + CONSTANTS, "BUILD.bazel": LOADS + check}
    files |= {name: "".join(json.dumps(each) + "\n" for each in log) for name, log in zip(names, logs, strict=True)}
    workspace.write({f"{package}/{name}": text for name, text in files.items()})
    return BuiltCheck(workspace, package, "t")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    # The peaks of our process and of its JVM, added up.
    mebibytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU)"

    def over(self, other: "Cost") -> str:
        return f"{self.seconds / other.seconds:.2f} times ({self.cpu_seconds / other.cpu_seconds:.2f} in CPU time)"


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def note_peaks(pid: int, peaks: dict[int, int]) -> None:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        peaks[pid] = int(status.partition("VmHWM:")[2].split()[0])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            note_peaks(int(child), peaks)
    except (OSError, IndexError):
        pass  # It has just ended.


def run(check: BuiltCheck, scratch: Path, verdict: str = "passed", **variables: str) -> Cost:
    start, cpu = time.perf_counter(), children_cpu_seconds()
    peaks: dict[int, int] = {}
    environment = check.environment(scratch) | variables
    with subprocess.Popen([check.executable], env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            note_peaks(process.pid, peaks)
            time.sleep(0.01)
    cost = Cost(time.perf_counter() - start, children_cpu_seconds() - cpu, sum(peaks.values()) / 1024)
    result = json.loads((scratch / "outputs/result.json").read_text())
    assert result["verdict"] == verdict, result["summary"]
    return cost


def medians(rounds: list[Cost]) -> Cost:
    return Cost(*(statistics.median(values) for values in zip(*(vars(each).values() for each in rounds), strict=True)))


def taking_turns(scratch: Path, *checks: tuple[BuiltCheck, str]) -> list[Cost]:
    rounds = [[run(check, scratch, verdict) for check, verdict in checks] for _ in range(3)]
    return [medians(list(costs)) for costs in zip(*rounds, strict=True)]


def with_a_set_of_consumed_events(log: list[Json]) -> str:
    """TlaLink's encoding: the events as literals, and an invariant that TLC is hoped to break."""
    steps = [
        f"  \\/ {each['id']} \\notin done /\\ {{{', '.join(map(str, each['predecessors']))}}} \\subseteq done"
        f" /\\ done' = done \\cup {{{each['id']}}} /\\ {each['action']}({json.dumps(each['args'])[1:-1]}) /\\ Next"
        f" /\\ free' = {each['state']['free']}"
        for each in log
    ]
    head = f"EXTENDS M\nVARIABLE done\nUnfinished == Cardinality(done) < {len(log)}\nStart == Init /\\ done = {{}}\n"
    return module(head + "Step ==\n" + "\n".join(steps), "Encoded")


def against_plain_tlc(workspace: Workspace, scratch: Path) -> Iterator[str]:
    check = build(workspace, "plain", [events(10_000)])
    config = "INIT Start NEXT Step INVARIANT Unfinished CHECK_DEADLOCK FALSE\n" + CONSTANTS
    encoded = with_a_set_of_consumed_events(list(events(10_000)))
    workspace.write({"plain/Encoded.tla": encoded, "plain/Encoded.cfg": config})
    workspace.bazel("shutdown")
    [ours] = taking_turns(scratch, (check, "passed"))
    command: list[str | Path] = [check.java, "-Xmx1g", "-XX:+UseParallelGC", "-cp", check.jar, "tlc2.TLC"]
    start, cpu = time.perf_counter(), children_cpu_seconds()
    command += ["-seed", "42", "-fp", "0", "Encoded"]
    with subprocess.Popen(command, cwd=workspace.root / "plain", stdout=subprocess.PIPE, text=True) as tlc:
        # Its clock stops at the result, before it prints the witness.
        assert any("Invariant Unfinished is violated" in line for line in tlc.stdout or []), "TLC found no witness"
        seconds = time.perf_counter() - start
        tlc.kill()
    theirs = Cost(seconds, children_cpu_seconds() - cpu)
    yield f"10,000 events: ours {ours}, plain TLC {theirs}, which is {theirs.over(ours)}"


def scale(workspace: Workspace, scratch: Path) -> Iterator[str]:
    checks = [(build(workspace, f"scale{count}", [events(count)]), "passed") for count in (100_000, 1_000_000)]
    workspace.bazel("shutdown")
    small, large = taking_turns(scratch, *checks)
    yield f"100,000 events {small}, 1,000,000 {large}: {large.over(small)}, in {large.mebibytes:.0f} MiB"


def keys(workspace: Workspace, scratch: Path) -> Iterator[str]:
    def interleaved(count: int) -> Iterator[Json]:
        for row in zip(*(events(count // 10_000, key) for key in range(10_000)), strict=True):
            yield from ({**each, "pool": f"pool-{key}"} for key, each in enumerate(row))

    whole = build(workspace, "whole", [events(1_000_000)])
    split = [
        build(workspace, f"keys{count}", [interleaved(count)], partition_by="pool") for count in (100_000, 1_000_000)
    ]
    workspace.bazel("shutdown")
    one, small, large = taking_turns(scratch, *((check, "passed") for check in (whole, *split)))
    yield f"1,000,000 events over 10,000 keys {large}, in {large.mebibytes:.0f} MiB: {large.over(one)} one trace, {one}"
    yield f"that is {large.over(small)} 100,000 events over as many keys, {small}"


def many(workspace: Workspace, scratch: Path) -> Iterator[str]:
    one = build(workspace, "one", [events(20)])
    thousand = build(workspace, "thousand", [events(20, seed) for seed in range(1000)])
    workspace.bazel("shutdown")
    single, together = taking_turns(scratch, (one, "passed"), (thousand, "passed"))
    shard = run(thousand, scratch, TEST_TOTAL_SHARDS="4", TEST_SHARD_INDEX="1")
    share = json.loads((scratch / "outputs/result.json").read_text())["metrics"]["traces"]
    yield f"1 trace {single}, 1,000 {together}: {together.over(single)}. One of 4 shards has {share}, in {shard}"


def rejection(workspace: Workspace, scratch: Path) -> Iterator[str]:
    count = 100_000
    for name, hidden in [("ordered", []), ("hidden", ["Give"])]:
        damaged = ({**each, "state": {"free": -1}} if each["id"] == count - 10 else each for each in events(count))
        good = build(workspace, f"{name}_good", [events(count)], hidden_actions=hidden)
        bad = build(workspace, f"{name}_bad", [damaged], hidden_actions=hidden)
        passing, rejecting = taking_turns(scratch, (good, "passed"), (bad, "rejected"))
        yield f"hidden actions {hidden}: a pass {passing}, a rejection {rejecting}: {rejecting.over(passing)}"
