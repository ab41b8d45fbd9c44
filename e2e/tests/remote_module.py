"""Runs the module e2e/remote from a fresh checkout, and reads from Bazel's execution log what ran where."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Json, Outcome, Tested, Workspace, copy_checkout

# The action that compiles one of our tools.
COMPILE = "FormalCargoBuild"
# Undeclared outputs are otherwise left on the server.
MINIMAL_DOWNLOADS = ("--remote_download_minimal", r"--remote_download_regex=.*/test\.outputs/result\.json")

# Unpack every toolchain again, as another machine would, instead of sharing the unpacked directories.
FRESH_REPOSITORIES = "--repo_contents_cache="


@dataclass(frozen=True)
class Spawn:
    """A command that Bazel executed, or found in a remote cache."""

    label: str
    mnemonic: str
    # "linux-sandbox", "remote", "remote cache hit", ...
    runner: str
    platform: dict[str, str]
    # SHA-256 by path.
    inputs: dict[str, str]
    outputs: dict[str, str]

    def __repr__(self) -> str:
        return f"<{self.mnemonic} {self.label}: {self.runner}>"


@dataclass(frozen=True, repr=False)
class Build:
    """One `bazel test` and its execution log."""

    tested: Tested
    spawns: list[Spawn]
    # The outputs of those spawns that are on the local disk afterwards.
    on_disk: set[str]

    @property
    def checks(self) -> dict[str, Outcome]:
        """Every test but the controls, and those that Bazel skips for want of their checker."""
        tests = self.tested.tests.items()
        checks = {label: it for label, it in tests if not label.startswith("//controls:") and it.status != "SKIPPED"}
        assert checks, self.tested.output
        return checks

    def findings(self) -> dict[str, list[tuple[str, int | None]]]:
        """The verdict of each check's runs, and the number of states where a search was finished."""

        def finding(result: Json) -> tuple[str, int | None]:
            passed = result["verdict"] == "passed"
            return result["verdict"], result["metrics"].get("distinct_states") if passed else None

        return {label: [finding(run.result) for run in check.runs] for label, check in self.checks.items()}

    def of_kind(self, mnemonic: str) -> list[Spawn]:
        return [spawn for spawn in self.spawns if spawn.mnemonic == mnemonic]


def checkout(directory: Path, own_tools: Path) -> Workspace:
    """Copies the rules and the module into `directory`.

    `formal-tla` is built from source there. The other families' binaries are built the same way, so they are brought
    along from `own_tools`, to save the time.
    """
    rules = copy_checkout(directory)
    workspace = Workspace(directory, rules=rules, env={"RULES_FORMAL_TOOLS_DIR": None})
    workspace.copy(rules / "e2e" / "remote")
    build = 'load("@rules_formal//toolchains:tools.bzl", "tools_toolchain")\n'
    (workspace.root / "own").mkdir()
    for family in sorted({path.name.removeprefix("formal-") for path in own_tools.glob("formal-*")} - {"tla"}):
        shutil.copy(own_tools / f"formal-{family}", workspace.root / "own")
        kind = f"@rules_formal//toolchains:{family}_tools_type"
        build += f'tools_toolchain(name = "{family}_tools", binary = "formal-{family}")\n'
        build += f'toolchain(name = "{family}", toolchain = ":{family}_tools", toolchain_type = "{kind}")\n'
    workspace.write({"own/BUILD.bazel": build})
    workspace.append("MODULE.bazel", 'register_toolchains("//own:all")')
    return workspace


def run_tests(workspace: Workspace, *args: str) -> Build:
    """Runs `bazel test` on targets and flags. Tests may fail; the build may not."""
    log = workspace.output_base.with_name("execution.json")
    log.unlink(missing_ok=True)
    tested = workspace.test(f"--execution_log_json_file={log}", "--noexecution_log_sort", *args)
    # 3 means that the build succeeded and a test failed.
    assert tested.exit_code in (0, 3), tested.output
    spawns = spawns_in(log)
    execroot = workspace.output_base / "execroot" / "_main"
    return Build(tested, spawns, {path for spawn in spawns for path in spawn.outputs if (execroot / path).exists()})


def spawns_in(execution_log: Path) -> list[Spawn]:
    return [_spawn(entry) for entry in _concatenated_json(execution_log.read_text(encoding="utf-8"))]


def _concatenated_json(text: str) -> Iterator[Json]:
    decoder, position = json.JSONDecoder(), 0
    while (position := text.find("{", position)) >= 0:
        entry, position = decoder.raw_decode(text, position)
        yield entry


def _spawn(entry: Json) -> Spawn:
    def digests(files: list[Json]) -> dict[str, str]:
        # An empty file has no digest, and an unresolved link has a target instead.
        return {file["path"]: file.get("digest", {}).get("hash") or file.get("symlinkTargetPath", "") for file in files}

    return Spawn(
        label=entry["targetLabel"],
        mnemonic=entry["mnemonic"],
        runner=entry["runner"],
        platform={item["name"]: item["value"] for item in entry.get("platform", {}).get("properties", [])},
        inputs=digests(entry["inputs"]),
        outputs=digests(entry["actualOutputs"]),
    )
