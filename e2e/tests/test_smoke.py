"""The module e2e/smoke, with the rules taken in each way that a user might, and on each Bazel that can be had."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from checkouts import FROM_SOURCE, HOST, copy_tla_tool, fetched, repin, serve, sha256
from harness import REPO, Workspace, copy_checkout

SMOKE = REPO / "e2e/smoke"
VERDICTS = {
    "//:safety": "passed",
    "//:overflow_is_caught": "rejected",
    "//:simulation": "passed",
    "//:pluscal": "passed",
}

# conda-forge has no Bazel 8 that installs. Starlark that both 7 and 9 accept is the nearest evidence for it.
BAZEL_7 = {
    "conda": "bazel=7.7.1=hb33958a_1",
    "file": "bazel-7.7.1-hb33958a_1.conda",
    "sha256": "39feb603a7d8ba32f89c090529905b8e17dbef75c72e84bf1e57c1ec874cbb91",
}


def assert_smoke_passes(workspace: Workspace, module: str) -> None:
    workspace.copy(SMOKE)
    workspace.write({"MODULE.bazel": module})
    tests = workspace.test("//...", check=True).tests
    assert {label: test.result["verdict"] for label, test in tests.items()} == VERDICTS


def by_path(rules: Path) -> str:
    return (SMOKE / "MODULE.bazel").read_text().replace('"../.."', json.dumps(str(rules)))


def git(rules: Path, *args: str) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *args], cwd=rules, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    """A Git repository with today's files, committed or not."""
    rules = copy_checkout(tmp_path_factory.mktemp("git"))
    git(rules, "init")
    git(rules, "add", ".")
    git(rules, "commit", "--no-verify", "-m", "Test")
    return rules


def test_by_local_path_override(workspace):
    assert_smoke_passes(workspace, by_path(REPO))


def test_by_git_override(workspace, committed):
    commit = git(committed, "rev-parse", "HEAD").strip()
    override = f'git_override(module_name = "rules_formal", remote = "{committed.as_uri()}", commit = "{commit}")'
    assert_smoke_passes(workspace, f'bazel_dep(name = "rules_formal")\n{override}\n')


def test_from_a_release_archive(committed, disk_cache, tmp_path):
    with serve(tmp_path / "site") as site:
        command = [committed / "tools/release", "--url", site.url, "--output", site.directory]
        release = subprocess.run([*command, f"--bazel-flag=--disk_cache={disk_cache}"], capture_output=True, text=True)
        assert release.returncode == 0, release.stderr
        [binary] = site.directory.glob(f"formal-tla-*-{HOST}")

        # The packages profile takes a release's binaries only from a mirror; test_upstream.py downloads them.
        env = FROM_SOURCE | {"RULES_FORMAL_MIRROR": str(site.directory)}
        with Workspace(tmp_path, env=env) as workspace:
            assert_smoke_passes(workspace, release.stdout)
            assert "Usage: formal" in workspace.bazel("run", "@rules_formal//:formal", "--", "--help").stdout
            assert not [name for name in fetched(workspace) if "rust" in name or "source" in name]
            pinned = json.loads((workspace.output_base / "external/rules_formal+/toolchains/prebuilt.json").read_text())
            assert {pin["tool"]: pin["sha256"] for pin in pinned["artifacts"]}["formal-tla"] == sha256(binary)


def test_a_release_refuses_uncommitted_changes(committed, tmp_path):
    module = committed / "MODULE.bazel"
    before = module.read_text()
    module.write_text(before + "# edited\n")
    try:
        command = [committed / "tools/release", "--url", "file:///nowhere", "--output", tmp_path]
        release = subprocess.run(command, capture_output=True, text=True)
    finally:
        module.write_text(before)
    assert (release.returncode, os.listdir(tmp_path)) == (1, [])
    assert "uncommitted changes" in release.stderr


def test_on_bazel_7(workspace, tmp_path):
    copy_tla_tool(workspace, tmp_path / "tools")
    rules = copy_checkout(tmp_path)
    repin(rules, lambda artifact: artifact.get("conda", "").startswith("bazel=") and artifact.update(BAZEL_7))
    env = FROM_SOURCE | {"RULES_FORMAL_PROFILE": "packages", "RULES_FORMAL_TOOLS_DIR": str(tmp_path / "tools")}
    with Workspace(tmp_path, rules=rules, env=env) as old:
        assert old.bazel("--version").stdout.startswith("bazel 7.7.1")
        # These make up for what Bazel 7 would get from the central registry.
        old.append(".bazelrc", "common --noenable_workspace --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1")
        assert_smoke_passes(
            old, by_path(rules) + 'single_version_override(module_name = "platforms", version = "0.0.10")'
        )
