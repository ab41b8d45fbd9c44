"""Runs the benchmarks named, or all of them. docs/benchmarks.md has the command and the results."""

import contextlib
import io
import sys
import tempfile
from pathlib import Path

import apalache
import campaign
import dafny
import engine
import evidence
import fuzzing
import histories
import instrumentation
import mutation
import p_checks
import quint_checks
import replay
import searches
import traces
import workspaces
from harness import Workspace

BENCHMARKS = {
    "small": searches.small,
    "long": searches.long,
    "workers": searches.workers,
    "simulation-workers": searches.simulation_workers,
    "coverage": searches.coverage,
    "memory": searches.memory,
    "engine": engine.against_tlc,
    "engine-small": engine.small,
    "engine-workers": engine.two_workers,
    "unchanged": workspaces.unchanged,
    "analysis": workspaces.analysis,
    "first-use": workspaces.first_use,
    "first-verdict": workspaces.first_verdict,
    "trace-against-tlc": traces.against_plain_tlc,
    "trace-scale": traces.scale,
    "trace-keys": traces.keys,
    "trace-many": traces.many,
    "trace-rejection": traces.rejection,
    "trace-histories": histories.against_porcupine,
    "recording": instrumentation.recording,
    "replay-step": replay.step,
    "replay-memory": replay.memory,
    "replay-cover": replay.cover,
    "mutants": mutation.mutants,
    "report": evidence.report,
    "apalache": apalache.against_plain,
    "split-induction": apalache.split_induction,
    "apalache-examples": apalache.public_models,
    "quint": quint_checks.against_bare_quint,
    "p-against-bare": p_checks.against_bare_p,
    "dafny-check": dafny.one_check,
    "dafny-edit": dafny.one_edit,
    "fuzz-speed": fuzzing.speed,
    "fuzz-memory": fuzzing.memory,
    "campaign": campaign.defects,
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"unknown benchmark {', '.join(unknown)}: choose from {', '.join(BENCHMARKS)}")
    report = sys.stdout
    # The harness prints each Bazel command's output.
    for name in names or BENCHMARKS:
        with (
            tempfile.TemporaryDirectory() as scratch,
            contextlib.redirect_stdout(io.StringIO()),
            Workspace(Path(scratch)) as workspace,
        ):
            for line in BENCHMARKS[name](workspace, Path(scratch)):
                print(f"{name}: {line}", file=report, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
