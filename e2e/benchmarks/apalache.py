"""One `apalache_check`'s process beside plain runs of the same jar, and the public symbolic models."""

import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import checkers
from apalache_cases import LOAD
from direct import BuiltCheck
from harness import REPO, Workspace
from tla_cases import NO_NETWORK, target

ROUNDS = 5
THREADS = 24
# The conjuncts of the lock's inductive invariant.
LEMMAS = r"""Ordered == serving <= issued
Issued == \A t \in Holders : serving <= ticket[t] /\ ticket[t] < issued
Served == \A t \in Threads : phase[t] = "inside" => ticket[t] = serving
Distinct == \A t, u \in Holders : ticket[t] = ticket[u] => t = u
===="""
RELIES_ON = {
    "TypeOK": [],
    "Ordered": ["Issued"],
    "Issued": ["Ordered", "Served", "Distinct"],
    "Served": ["Distinct"],
    "Distinct": ["Issued"],
}
LIBRARY = 'load("@rules_formal//rules:tla.bzl", "tla_library")\n'
# Both sides get the constants from these.
CONSTANTS = r"""Correct == Threads = {"a_OF_THREAD", "b_OF_THREAD", "c_OF_THREAD"} /\ Patient = TRUE
Faulty == Threads = {"a_OF_THREAD", "b_OF_THREAD", "c_OF_THREAD"} /\ Patient = FALSE
===="""
BOUNDED = {"invariants": ["Exclusive"], "length": 5}
# Each target's attributes, and the plain runs that do its work.
CHECKS: dict[str, tuple[dict[str, object], list[str]]] = {
    "induction": (
        {"cinit": "Correct", "mode": "inductive", "inductive_invariant": "IndInv", "invariants": ["Exclusive"]},
        [
            "--inv=IndInv --length=0",
            "--init=IndInv --inv=IndInv --length=1",
            "--init=IndInv --inv=Exclusive --length=0",
        ],
    ),
    "pass": ({"cinit": "Correct", **BOUNDED}, ["--inv=Exclusive --length=5"]),
    "violation": ({"cinit": "Faulty", "expect": "rejected", **BOUNDED}, ["--inv=Exclusive --length=5"]),
}


class Built(BuiltCheck):
    """A check that was built in `directory`. Its runtime is Apalache's."""

    def __init__(self, directory: Path, name: str):
        self.executable, self.runfiles = directory / name, directory / f"{name}.runfiles"
        self._request = f"_main/{directory.name}/{name}.check.json"
        runtime = json.loads((self.runfiles / self._request).read_text())["check"]["runtime"]
        self.java, self.jar = self.runfiles / runtime["java"], self.runfiles / runtime["jar"]


def cost(commands: Sequence[Sequence[str | Path]], directory: Path, environment: dict[str, str]) -> tuple[float, float]:
    """The seconds of wall time and of CPU time."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = clocks()
    for command in commands:
        done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode in (0, 12), done.stdout + done.stderr
    after = clocks()
    return after[0] - before[0], after[1] - before[1]


def against_plain(workspace: Workspace, scratch: Path) -> Iterator[str]:
    if reason := checkers.why_missing("apalache"):
        yield reason
        return
    model = (REPO / "examples/apalache/Ticket.tla").read_text().replace("====", CONSTANTS)
    targets = [target("apalache_check", name, module="Ticket.tla", **each[0]) for name, each in CHECKS.items()]
    workspace.write({"lock/Ticket.tla": model, "lock/BUILD.bazel": LOAD + "".join(targets)})
    workspace.bazel("build", "//lock:all")
    workspace.bazel("shutdown")
    (scratch / ".tlaplus").mkdir()
    (scratch / ".tlaplus/esc.txt").write_text("NO_STATISTICS\n")
    (scratch / "Ticket.tla").write_text(model)
    private = [f"-Duser.home={scratch}", f"-Djava.io.tmpdir={scratch}", "-Djdk.net.hosts.file=/dev/null"]
    for name, (attributes, runs) in CHECKS.items():
        check = Built((workspace.root / "bazel-bin/lock").resolve(), name)
        start: list[str | Path] = [check.java, "-Xmx4096m", *private, "-jar", check.jar, "check"]
        plain = [[*start, f"--cinit={attributes['cinit']}", *flags.split(), "Ticket.tla"] for flags in runs]
        pairs = [
            (cost([[check.executable]], scratch, check.environment(scratch)), cost(plain, scratch, {}))
            for _ in range(ROUNDS)
        ]
        for index, clock in enumerate(["wall", "CPU"]):
            ours, theirs = (statistics.median(pair[side][index] for pair in pairs) for side in (0, 1))
            ratios = sorted(one[index] / other[index] for one, other in pairs)
            yield (
                f"{name}: {statistics.median(ratios):.2f} times the {clock} time of plain runs ({ours:.1f} s against "
                f"{theirs:.1f} s; from {ratios[0]:.2f} to {ratios[-1]:.2f})"
            )


def split_induction(workspace: Workspace, _: Path) -> Iterator[str]:
    """All of `bazel test`, with the cache off, on a ticket lock for many threads."""
    if reason := checkers.why_missing("apalache"):
        yield reason
        return
    threads = "{" + ", ".join(f"t{number}" for number in range(THREADS)) + "}"
    constants = {"Threads": threads, "Patient": True}
    common = {"module": "Ticket.tla", "mode": "inductive", "size": "large", "constants": constants}
    build = target("apalache_check", "whole", inductive_invariant="IndInv", **common)
    build += target("apalache_check", "shards", inductive_invariant="IndInv", shard_count=2, **common)
    build += target("apalache_check", "lemmas", inductive_invariant="TypeOK", lemmas=RELIES_ON, **common)
    model = (REPO / "examples/apalache/Ticket.tla").read_text().replace("====", LEMMAS)
    workspace.write({"Ticket.tla": model, "BUILD.bazel": LOAD + build})
    workspace.bazel("build", "//:whole", "//:shards")

    def seconds(name: str) -> float:
        start = time.perf_counter()
        workspace.test(NO_NETWORK, f"//:{name}", check=True)
        return time.perf_counter() - start

    whole = seconds("whole")
    for name in ("shards", "lemmas"):
        split = seconds(name)
        yield f"by {name}: {whole / split:.2f} times faster ({split:.1f} s against {whole:.1f} s)"


def with_imports(root: Path) -> list[Path]:
    found = [root]
    for path in found:
        for names in re.findall(r"\b(?:EXTENDS|INSTANCE)\s+(\w+(?:\s*,\s*\w+)*)", path.read_text(errors="replace")):
            beside = (root.with_name(f"{name.strip()}.tla") for name in names.split(","))
            found.extend(each for each in beside if each.exists() and each not in found)
    return found


def public_models(workspace: Workspace, _: Path) -> Iterator[str]:
    """With the length that their own CI uses."""
    checkout, community = (os.getenv(f"RULES_FORMAL_TEST_{name}") for name in ("TLA_EXAMPLES", "COMMUNITY_MODULES"))
    if not (checkout and community):
        yield "left out: it needs RULES_FORMAL_TEST_TLA_EXAMPLES and RULES_FORMAL_TEST_COMMUNITY_MODULES"
        return
    jar = target("tla_library", "community", jars=["modules.jar"], visibility=["//visibility:public"])
    workspace.write({"community/modules.jar": Path(community).read_bytes(), "community/BUILD.bazel": LIBRARY + jar})
    published = {}
    for manifest in sorted(Path(checkout).glob("specifications/*/manifest.json")):
        for module in json.loads(manifest.read_text())["modules"]:
            for model in (each for each in module["models"] if each["mode"] == "symbolic"):
                if model["runtime"] > "00:00:30":
                    continue
                root, config = Path(checkout, module["path"]), Path(checkout, model["path"])
                package, sources = model["path"].removesuffix(".cfg"), with_imports(root)
                build = target("tla_library", "lib", srcs=[each.name for each in sources], deps=["//community"])
                build += target("apalache_check", "t", module=root.name, config=config.name, deps=[":lib"], length=5)
                workspace.write({f"{package}/BUILD.bazel": LOAD + LIBRARY + build})
                for path in [config, *sources]:
                    shutil.copy(path, workspace.root / package)
                published[f"//{package}:t"] = "passed" if model["result"] == "success" else "rejected"
    tested = workspace.test(NO_NETWORK, "--test_timeout=900", *published)
    results = {label: tested[label].result if tested[label].runs else {} for label in published}
    others = [label for label, verdict in published.items() if results[label].get("verdict") != verdict]
    yield f"{len(published) - len(others)} of {len(published)} give their published results"
    for label in others:
        yield f"{label}: {tested[label].log if tested[label].runs else tested.output}"
