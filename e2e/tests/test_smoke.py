"""The module e2e/smoke, with the rules taken in each way that a user might. test_bazelw.py runs it on Bazel 7."""

import itertools
import json
import os
import re
import shutil
import subprocess
import tarfile
import tomllib
from pathlib import Path

import pytest

from checkouts import (
    HOST,
    NO_TOOLS_DIR,
    PACKAGES,
    assert_smoke_passes,
    borrowed,
    error,
    kept,
    replaced,
    serve,
    sha256,
    smoke_by_path,
)
from harness import REPO, copy_checkout

CROSS_COMPILER = """#!/bin/sh
for word; do
  case $word in
    --target=*) target=${word#*=} && built=$CARGO_TARGET_DIR/$target/release && mkdir -p "$built" ;;
    --bin=*) echo "$target" | tee "$built/${word#*=}.exe" >"$built/${word#*=}" ;;
  esac
done
"""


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


def release(rules: Path, url: str, output: Path, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [str(rules / "tools/release"), "--url", url, "--output", str(output), *flags]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def cross_compiler(tmp_path, monkeypatch):
    """Stands in for cargo-zigbuild, which takes minutes. Each binary holds its target's name."""
    program = tmp_path / "bin/cargo-zigbuild"
    program.parent.mkdir()
    program.write_text(CROSS_COMPILER)
    program.chmod(0o755)
    (tmp_path / "bin/rustc").symlink_to(shutil.which("echo") or "/bin/echo")
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("SDKROOT", raising=False)


def test_by_local_path_override(module_workspace):
    assert_smoke_passes(module_workspace, smoke_by_path(REPO))


def test_by_git_override(module_workspace, committed):
    commit = git(committed, "rev-parse", "HEAD").strip()
    override = f'git_override(module_name = "rules_formal", remote = "{committed.as_uri()}", commit = "{commit}")'
    assert_smoke_passes(module_workspace, f'bazel_dep(name = "rules_formal")\n{override}\n')


def test_a_release_needs_no_rust_by_archive_or_from_a_registry(module_workspace, committed, disk_cache, tmp_path):
    with borrowed(module_workspace) as workspace:
        assert_smoke_passes(workspace, smoke_by_path(REPO))
        flags = kept(workspace, "jdk_linux_x86_64", "tlc_1.7.4")
    (tmp_path / "REPO.bazel").touch()
    flags += [replaced(name, tmp_path) for name in ("rust_linux_x86_64", "zig_linux_x86_64")]

    with serve(tmp_path / "site") as site:
        caches = [f"--bazel-flag=--disk_cache={disk_cache}"]
        if repositories := os.getenv("RULES_FORMAL_TEST_REPOSITORIES"):
            caches.append(f"--bazel-flag=--repo_contents_cache={repositories}")
        made = release(committed, site.url, site.directory, *caches)
        assert made.returncode == 0, made.stderr
        sums = (site.directory / "SHA256SUMS").read_text()
        files = sorted(path for path in site.directory.iterdir() if path.name not in ("SHA256SUMS", "registry"))
        assert sums.splitlines() == [f"{sha256(path)}  {path.name}" for path in files]
        assert release(committed, site.url, site.directory, "--no-build").stdout == made.stdout, "not the same bytes"

        # The packages profile takes a release's binaries only from a mirror; test_upstream.py downloads them.
        env = PACKAGES | NO_TOOLS_DIR | {"RULES_FORMAL_MIRROR": str(site.directory)}
        with borrowed(module_workspace, env=env) as workspace:
            assert_smoke_passes(workspace, made.stdout, *flags)
            assert "Usage: formal" in workspace.bazel("run", *flags, "@rules_formal//:formal", "--", "--help").stdout
            pinned = json.loads((workspace.output_base / "external/rules_formal+/toolchains/prebuilt.json").read_text())
            [binary] = site.directory.glob(f"formal-tla-*-{HOST}")
            assert {pin["tool"]: pin["sha256"] for pin in pinned["artifacts"]}["formal-tla"] == sha256(binary)

            from_source = "@@rules_formal++formal+rules_formal_toolchains//bin:rust_sdk"
            assert "rules_formal_rust_linux_x86_64" in error(workspace, *flags, from_source), "Rust is within reach"

            bazel_dep = made.stdout.splitlines()[0]
            assert_smoke_passes(workspace, bazel_dep, f"--registry={(site.directory / 'registry').as_uri()}", *flags)
    shutil.rmtree(site.directory)


def test_a_release_refuses_uncommitted_changes_and_needs_binaries(committed, tmp_path):
    module = committed / "MODULE.bazel"
    before = module.read_text()
    module.write_text(before + "# edited\n")
    edited = release(committed, "file:///nowhere", tmp_path)
    module.write_text(before)
    empty = release(committed, "file:///nowhere", tmp_path, "--no-build")
    assert (edited.returncode, empty.returncode, os.listdir(tmp_path)) == (1, 1, [])
    assert "uncommitted changes" in edited.stderr
    assert "has no binary such as formal-tla-" in empty.stderr


def test_a_cross_release_pins_each_family_for_each_platform(committed, cross_compiler, tmp_path, monkeypatch):
    targets = {
        "linux-aarch64": "aarch64-unknown-linux-musl",
        "linux-x86_64": "x86_64-unknown-linux-musl",
        "macos-aarch64": "aarch64-apple-darwin",
        "macos-x86_64": "x86_64-apple-darwin",
        "windows-x86_64": "x86_64-pc-windows-gnu",
    }
    monkeypatch.setenv("SDKROOT", str(tmp_path))
    made = release(committed, "file:///nowhere", tmp_path, "--no-build", *(f"--cross={each}" for each in targets))
    assert made.returncode == 0, made.stderr
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    pins = json.loads(next(tmp_path.glob("unpacked/*/toolchains/prebuilt.json")).read_text())["artifacts"]
    families = re.findall(r'"(formal[\w-]*)": struct', (committed / "toolchains/private/families.bzl").read_text())
    assert "formal-tla" in families
    assert {(pin["tool"], pin["platform"]) for pin in pins} == set(itertools.product(families, targets))
    for pin in pins:
        assert (tmp_path / pin["file"]).read_text().strip() == targets[pin["platform"]]
        assert pin["file"].endswith(".exe") == pin["platform"].startswith("windows")


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--cross=macos-x86_64", "Set SDKROOT"), ("--cross=linux-x86_64 --binary=tla", "there is no binary tla")],
)
def test_a_cross_release_refuses_before_it_compiles(committed, cross_compiler, tmp_path, flags, message):
    refused = release(committed, "file:///nowhere", tmp_path / "dist", "--no-build", *flags.split())
    assert (refused.returncode, message in refused.stderr, (tmp_path / "dist").exists()) == (1, True, False)


def test_a_registry_entry_has_its_versions_in_order_and_says_where_it_runs(committed, tmp_path):
    version = tomllib.loads((committed / "tools/Cargo.toml").read_text())["workspace"]["package"]["version"]
    others = ["90.9.0", "90.10.0-rc.2", "90.10.0-rc.10", "90.10.0", "90.10.0.bcr.1", "100.0.0"]
    module = tmp_path / "registry/modules/rules_formal"
    for other in others:
        (module / other).mkdir(parents=True)
    (tmp_path / f"formal-tla-{version}-windows-x86_64.exe").touch()
    made = release(committed, "file:///nowhere", tmp_path, "--no-build")
    assert made.returncode == 0, made.stderr
    assert json.loads((module / "metadata.json").read_text())["versions"] == [version, *others]
    assert (
        f'version = "{version}",\n    bazel_compatibility = [">=7.' in (module / version / "MODULE.bazel").read_text()
    )
    presubmit = (module / version / "presubmit.yml").read_text()
    assert all(name in presubmit for name in ("ubuntu", "macos_arm64", "windows", "7.x", "8.x", "9.x"))
