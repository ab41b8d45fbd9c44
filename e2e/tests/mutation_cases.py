"""What the tests and the benchmark of tla_mutation_check share."""

from pathlib import Path

from harness import Json, Workspace
from tla_cases import LOADS, target

LOAD = 'load("@rules_formal//rules:defs.bzl", "tla_mutation_check")\n'


def write_two_phase(workspace: Workspace, corpus: Path) -> None:
    """The package `two_phase` links to the corpus's files. `:plain` is an ordinary check."""
    model = {"module": "TwoPhase.tla", "config": "TwoPhase.cfg", "deps": [":lib"], "size": "small"}
    build = LOADS + LOAD + target("tla_library", "lib", srcs=["TCommit.tla"]) + target("tla_check", "plain", **model)
    build += target("tla_mutation_check", "types", **model)
    build += target("tla_mutation_check", "consistency", invariants=["TPTypeOK", "TC!TCConsistent"], **model)
    workspace.write({"two_phase/BUILD.bazel": build})
    for name in ("TwoPhase.tla", "TwoPhase.cfg", "TCommit.tla"):
        (workspace.root / "two_phase" / name).symlink_to(corpus / "transaction_commit" / name)


def edited(text: str, mutant: Json) -> str:
    """The module with one mutant written into it. The mutated code must be on one line."""
    lines = text.split("\n")
    line, start = mutant["location"]["line"] - 1, mutant["location"]["column"] - 1
    assert lines[line][start:].startswith(mutant["original"]), mutant
    lines[line] = lines[line][:start] + mutant["replacement"] + lines[line][start + len(mutant["original"]) :]
    return "\n".join(lines)
