"""The compiled engine beside TLC, each as a `bazel test` of the same model with the same workers."""

import os
import shutil
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from direct import BuiltCheck
from harness import Workspace
from searches import CORPUS, as_run, taking_turns
from tla_cases import LOADS, module, target

# Checkouts of tlaplus/Examples, tlaplus/CommunityModules, ongardie/raft.tla and etcd-io/raft, under those last names.
CHECKOUTS = Path(os.environ.get("RULES_FORMAL_TEST_CHECKOUTS", "checkouts"))
EXAMPLES = CHECKOUTS / "Examples" / "specifications"
LONG_SECONDS = 10


@dataclass(frozen=True)
class Model:
    directory: Path
    root: str
    attributes: dict[str, object] = field(default_factory=dict)
    # A module of ours that extends the root, and so becomes the root.
    wrapper: str = ""
    community_modules: tuple[str, ...] = ()


def numbered(prefix: str, count: int) -> str:
    return "{" + ", ".join(f"{prefix}{number}" for number in range(1, count + 1)) + "}"


def own_values(names: str) -> dict[str, str]:
    return {name: f'"{name}"' for name in names.split()}


RAFT_NAMES = (
    "Follower Candidate Leader RequestVoteRequest RequestVoteResponse AppendEntriesRequest AppendEntriesResponse"
)
RAFT = r"""Small == /\ \A i \in Server : currentTerm[i] <= 2 /\ Len(log[i]) <= 1
         /\ Cardinality(DOMAIN messages) <= 1 /\ \A m \in DOMAIN messages : messages[m] = 1
OneLeader == \A i, j \in Server : state[i] = Leader /\ state[j] = Leader /\ currentTerm[i] = currentTerm[j] => i = j"""
# The spec relies on the order in which FoldBag's Java passes its arguments, which is not that of its definition.
ETCD = r"""Sent(i) == [m \in {each \in DOMAIN pendingMessages : each.msource = i} |-> pendingMessages[m]]"""

# All from TwoPhase on have sets or bags of messages.
MODELS = {
    "Bakery": Model(CORPUS / "Bakery-Boulangerie", "MCBakery"),
    "LamportMutex": Model(CORPUS / "lamport_mutex", "MCLamportMutex"),
    "Disruptor": Model(CORPUS / "Disruptor", "Disruptor_MPMC", {"constants": {"MaxPublished": "14", "Size": "8"}}),
    "SimpleRegular": Model(CORPUS / "TeachingConcurrency", "SimpleRegular", {"constants": {"N": "9"}}),
    "BackupManager": Model(CORPUS / "transaction_commit", "2PCwithBTM", {"constants": {"RM": numbered("rm", 6)}}),
    "Btree": Model(EXAMPLES / "btree", "btree"),
    "Nano": Model(EXAMPLES / "NanoBlockchain", "MCNano", {"config": "MCNanoMedium.cfg"}),
    "TwoPhase": Model(CORPUS / "transaction_commit", "TwoPhase", {"constants": {"RM": numbered("r", 8)}}),
    "Paxos": Model(
        CORPUS / "Paxos",
        "MCPaxos",
        {
            "edits": {
                "MCAcceptor == {a1}": "MCAcceptor == {a1, a2, a3}",
                "== {v1}": "== {v1, v2}",
                "== {{a1}}": "== {{a1, a2}, {a1, a3}, {a2, a3}}",
                "MCMaxBallot == 1": "MCMaxBallot == 2",
            }
        },
    ),
    "FastPaxos": Model(EXAMPLES / "SimplifiedFastPaxos", "FastPaxos"),
    "MultiPaxos": Model(EXAMPLES / "MultiPaxos-SMR", "MultiPaxos_MC", {"config": "MultiPaxos_MC_small.cfg"}),
    "Raft": Model(
        CHECKOUTS / "raft.tla",
        "raft",
        {
            "spec": "Spec",
            "constraints": ["Small"],
            "invariants": ["OneLeader"],
            "constants": {"Server": "{a, b, c}", "Value": "{v}", "Nil": "nil"} | own_values(RAFT_NAMES),
        },
        RAFT,
    ),
    "Etcd": Model(
        CHECKOUTS / "raft" / "tla",
        "MCetcdraft",
        {
            "config": "MCetcdraft.cfg",
            "overrides": {"PendingMessages": "Sent"},
            "max_depth": 9,
            "accept": {"unknown_constant": "It is published this way."},
        },
        ETCD,
        ("BagsExt", "FiniteSetsExt", "Folds", "Functions", "SequencesExt"),
    ),
}
# The engine needs over ten seconds for each of these.
LONGER_MODELS = {
    "TwoPhase": Model(CORPUS / "transaction_commit", "TwoPhase", {"constants": {"RM": numbered("r", 9)}}),
    "Boulanger": Model(EXAMPLES / "Bakery-Boulangerie", "MCBoulanger"),
    "Etcd": replace(MODELS["Etcd"], attributes=MODELS["Etcd"].attributes | {"max_depth": 11}),
}


def add_package(workspace: Workspace, name: str, model: Model) -> None:
    directory = workspace.root / name
    shutil.copytree(model.directory, directory, copy_function=shutil.copyfile)
    for each in model.community_modules:
        shutil.copyfile(CHECKOUTS / "CommunityModules" / "modules" / f"{each}.tla", directory / f"{each}.tla")
    root = "Wrapper" if model.wrapper else model.root
    if model.wrapper:
        workspace.write({f"{name}/Wrapper.tla": module(f"EXTENDS {model.root}\n{model.wrapper}", root)})
    modules = {path.stem: path.read_text(errors="replace") for path in directory.glob("*.tla")}
    needed = [root]
    for each in needed:
        imports = " ".join(line for line in modules[each].splitlines() if "EXTENDS" in line or "INSTANCE" in line)
        needed += [other for other in modules if other in imports.replace(",", " ").split() and other not in needed]
    build = LOADS + target("tla_library", "modules", srcs=[f"{each}.tla" for each in needed])
    for engine, workers in [("tlc", 1), ("compiled", 1), ("compiled", 2)]:
        common = {"module": f"{root}.tla", "deps": [":modules"], "size": "large", "engine": engine, "workers": workers}
        build += target("tla_check", f"{engine}_{workers}", **common, **model.attributes)
    workspace.write({f"{name}/BUILD.bazel": build})


def descendants(pid: int) -> Iterator[int]:
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                yield from (child, *descendants(child))


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    states: int


def measure(workspace: Workspace, server: int, label: str) -> Measured:
    """The test's time as Bazel reports it, and the greatest sum of its processes' resident memory."""
    peak, is_over = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not is_over.is_set():
            with suppress(OSError):
                pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in descendants(server))
                peak = max(peak, pages * os.sysconf("SC_PAGE_SIZE"))
            time.sleep(0.1)

    watcher = threading.Thread(target=watch)
    watcher.start()
    outcome = workspace.test(label)[label]
    is_over.set()
    watcher.join()
    assert outcome.status == "PASSED", outcome.log
    assert ("compiled" in label) == (outcome.result.get("engine", {}).get("name") == "compiled"), outcome.log
    return Measured(outcome.run.seconds, peak / 1e6, outcome.result["metrics"]["distinct_states"])


def against_tlc(workspace: Workspace, scratch: Path) -> Iterator[str]:
    chosen = os.environ.get("RULES_FORMAL_TEST_MODELS", "").split() or list(MODELS)
    names = [name for name in chosen if MODELS[name].directory.is_dir()]
    yield from (f"{name}: left out, since {MODELS[name].directory} is missing" for name in chosen if name not in names)
    for name in names:
        add_package(workspace, name, MODELS[name])
    workspace.bazel("build", "//...")
    server, rows = int(workspace.bazel("info", "server_pid").stdout), []
    for name in names:
        ours, two, tlc = (measure(workspace, server, f"//{name}:{it}") for it in ("compiled_1", "compiled_2", "tlc_1"))
        assert ours.states == two.states == tlc.states, name
        row = (tlc.seconds / ours.seconds, ours.megabytes / tlc.megabytes, ours.seconds / two.seconds)
        rows += [row] if tlc.seconds > LONG_SECONDS else []
        yield (
            f"{name}: {tlc.states:,} states, {row[0]:.1f} times faster ({ours.seconds:.1f} s against "
            f"{tlc.seconds:.1f} s), in {row[1]:.2f} of the memory ({ours.megabytes:.0f} MB against "
            f"{tlc.megabytes:.0f} MB); two workers gain {row[2]:.2f}"
        )
    if rows:
        speed, memory, workers = (statistics.median(column) for column in zip(*rows, strict=True))
        yield (
            f"the {len(rows)} that take TLC over {LONG_SECONDS} s: a median of {speed:.1f} times faster and at least "
            f"{min(rows)[0]:.1f}, in {memory:.2f} of the memory; two workers gain {workers:.2f}"
        )


def small(workspace: Workspace, scratch: Path) -> Iterator[str]:
    """The whole test process, on checks that take TLC under two seconds."""
    models = {
        "TwoPhase": Model(CORPUS / "transaction_commit", "TwoPhase"),
        "DieHard": Model(CORPUS / "DieHard", "DieHard", {"expect": "invariant:NotSolved"}),
        "EWD840": Model(CORPUS / "ewd840", "EWD840"),
    }
    if not CORPUS.is_dir():
        yield f"left out: the models are not at {CORPUS}"
        return
    for name, model in models.items():
        add_package(workspace, name, model)
    checks = {name: {it: BuiltCheck(workspace, name, f"{it}_1") for it in ("compiled", "tlc")} for name in models}
    workspace.bazel("shutdown")
    for name, pair in checks.items():
        times = taking_turns({engine: as_run(check, scratch) for engine, check in pair.items()}, 15)
        ours, theirs = times["compiled"], times["tlc"]
        yield f"{name}: {ours / theirs:.2f} times as long ({ours:.2f} s against {theirs:.2f} s)"


def two_workers(workspace: Workspace, scratch: Path) -> Iterator[str]:
    """The whole test process, with two workers against one."""
    for name, model in LONGER_MODELS.items():
        if not model.directory.is_dir():
            yield f"{name}: left out, since {model.directory} is missing"
            continue
        add_package(workspace, name, model)
        checks = {it: BuiltCheck(workspace, name, f"compiled_{it}") for it in "12"}
        workspace.bazel("shutdown")
        one, two = taking_turns({it: as_run(check, scratch) for it, check in checks.items()}, 3).values()
        yield f"{name}: {one / two:.2f} times faster ({two:.1f} s against {one:.1f} s)"
