"""Commits each of the dispatcher's defects to a copy of the checkout, and runs that language's ordinary checks."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import REPO, Outcome, Workspace, leaving_out

SOURCES = {"rust": "dispatcher.rs", "csharp": "Dispatcher.cs"}
CHECKS = ("code_links_test", "code_premises", "code_trace", "code_replay", "code_oracle", "price_test", "signals_test")


def verdict(outcome: Outcome) -> str:
    if not outcome.runs:
        return "does not build"
    return "stale" if " is stale" in outcome.log else str(outcome.result["verdict"])


def durations(events: Path) -> dict[str, float]:
    results = [event for event in map(json.loads, events.read_bytes().splitlines()) if "testResult" in event]
    return {
        each["id"]["testResult"]["label"]: int(each["testResult"]["testAttemptDurationMillis"]) / 1000
        for each in results
    }


def defects(workspace: Workspace, scratch: Path) -> Iterator[str]:
    left_out = leaving_out(".git", ".bazelrc", ".*_cache", "__pycache__", "target")
    shutil.copytree(REPO, workspace.root, ignore=left_out, dirs_exist_ok=True)
    workspace.test("--jobs=1", "//examples/dispatcher/...", check=True)
    for label, seconds in sorted(durations(scratch / "events.json").items()):
        yield f"{label}: {seconds:.1f} s"
    for language, source in SOURCES.items():
        package = f"examples/dispatcher/{language}"
        copies = [
            path
            for path in (workspace.root / "bazel-bin" / package).glob(f"*/**/{source}")
            if "copies" not in str(path)
        ]
        for name, text in sorted(
            (path.relative_to(workspace.root / "bazel-bin" / package).parts[0], path.read_text()) for path in copies
        ):
            workspace.write({f"{package}/{source}": text})
            tested = workspace.test(*(f"//{package}:{check}" for check in CHECKS))
            yield f"{language} {name}: " + ", ".join(
                f"{check} {verdict(tested[f'//{package}:{check}'])}" for check in CHECKS
            )
        shutil.copy(REPO / package / source, workspace.root / package)
