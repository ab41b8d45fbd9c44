"""All that an edit of a Quint model costs a check, beside Quint's own command on the same Node."""

import json
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from apalache import cost
from harness import REPO, Workspace
from quint_cases import LOADS
from tla_cases import target

ROUNDS = 5
MODULE = "three_workers.qnt"
ACTIONS = "Quint(Read|Translate)|TlaPrepare|FormalFingerprint"
SIMULATE = {"invariants": ["noLeak"], "depth": 20}
RUN = ["run", "--backend=typescript", "--seed=1", "--invariant=noLeak", "--max-steps=20"]
# Each target's rule and attributes, and Quint's arguments. `quint verify` starts with what `quint compile` does.
CHECKS: dict[str, tuple[str, dict[str, object], list[str]]] = {
    "test": ("quint_test", {"samples": 1000}, ["test", "--backend=typescript", "--seed=1", "--max-samples=1000"]),
    "short_simulation": ("quint_simulate", SIMULATE | {"traces": 10}, [*RUN, "--max-samples=10"]),
    "long_simulation": ("quint_simulate", SIMULATE | {"traces": 2000}, [*RUN, "--max-samples=2000"]),
    "check": ("quint_check", {"invariants": ["noLeak"]}, ["compile", "--target=json", "--invariant=noLeak"]),
}

Command = Sequence[str | Path]


def actions_of(workspace: Workspace, name: str) -> list[Command]:
    """The build actions that an edit repeats, but for a library's. Their outputs become writable."""
    query = f'mnemonic("{ACTIONS}", filter("^//q:{name}([.]model)?$", deps(//q:{name})))'
    graph = json.loads(workspace.bazel("aquery", "--output=jsonproto", query).stdout)
    for output in (workspace.root / "bazel-bin/q").rglob("*"):
        if not output.is_symlink():
            output.chmod(output.stat().st_mode | 0o200)
    commands: list[Command] = []
    for index, action in enumerate(graph["actions"]):
        # Bazel hands over all but the request in a file.
        tool, request, *listed = action["arguments"]
        listing = workspace.root / f"{name}.{index}.params"
        listing.write_text("".join(f"{line}\n" for line in listed))
        commands.append([tool, request, listing])
    return commands


def bare_tlc(built: Path, runfiles: Path, runtime: dict[str, str], scratch: Path) -> Command:
    """On our translation, so that the bare side pays nothing for Apalache's."""
    [module] = (built / "check.model").glob("*.tla")
    for source in [module, module.with_suffix(".cfg"), REPO / "tools/tla/tla-model/src/apalache_library/Apalache.tla"]:
        (scratch / source.name).write_bytes(source.read_bytes())
    jvm = ["-XX:+UseParallelGC", f"-Duser.home={scratch}", f"-Djava.io.tmpdir={scratch}"]
    return [runfiles / runtime["java"], *jvm, "-cp", runfiles / runtime["jar"], "tlc2.TLC", "-cleanup", module.name]


def against_bare_quint(workspace: Workspace, scratch: Path) -> Iterator[str]:
    workspace.copy(REPO / "examples/quint", "q")
    build = LOADS + target("quint_library", "pool", srcs=["pool.qnt"])
    build += "".join(
        target(rule, name, module=MODULE, deps=[":pool"], **own) for name, (rule, own, _) in CHECKS.items()
    )
    workspace.write({"q/BUILD.bazel": build})
    workspace.bazel("build", "//q:all")
    actions = {name: actions_of(workspace, name) for name in CHECKS}
    workspace.bazel("shutdown")
    built, execroot = (workspace.root / "bazel-bin/q").resolve(), workspace.output_base / "execroot/_main"
    [cli] = workspace.output_base.glob("external/*/node_modules/@informalsystems/quint/dist/src/cli.js")
    node = built / "test.runfiles" / json.loads((built / "test.test.json").read_text())["test"]["runtime"]["node"]
    for name, (rule, _, arguments) in CHECKS.items():
        kind, runfiles = rule.removeprefix("quint_"), built / f"{name}.runfiles"
        bare: list[Command] = [[node, cli, *arguments, workspace.root / "q" / MODULE]]
        if kind == "check":
            runtime = json.loads((built / "check.check.json").read_text())["check"]["runtime"]
            bare.append(bare_tlc(built, runfiles, runtime, scratch))
        test = {
            "FORMAL_REQUEST": f"_main/q/{name}.{kind}.json",
            "TEST_SRCDIR": str(runfiles),
            "TEST_TMPDIR": str(scratch / "tmp"),
            "TEST_UNDECLARED_OUTPUTS_DIR": str(scratch / "outputs"),
        }
        rounds = [
            (cost(actions[name], execroot, {}), cost([[built / name]], scratch, test), cost(bare, scratch, {}))
            for _ in range(ROUNDS)
        ]
        for index, clock in enumerate(["wall", "CPU"]):
            pairs = [(before[index] + ours[index], theirs[index]) for before, ours, theirs in rounds]
            ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
            ratios = sorted(one / other for one, other in pairs)
            yield (
                f"{name}: {statistics.median(ratios):.2f} times the {clock} time of bare Quint ({ours:.2f} s against "
                f"{theirs:.2f} s, with {len(actions[name])} actions; from {ratios[0]:.2f} to {ratios[-1]:.2f})"
            )
