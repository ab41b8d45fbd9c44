"""Fixtures for the end-to-end tests.

Our Rust tools are compiled once per pytest run, into a disk cache that all workspaces share. To compile nothing, set
RULES_FORMAL_TOOLS_DIR to a directory that holds them. RULES_FORMAL_TEST_DISK_CACHE names a cache that outlives the run.
"""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

import buildbox
import own_tools
from harness import REPO, Workspace
from remote_module import MINIMAL_DOWNLOADS, Build, checkout, run_tests

# These servers are too short-lived to repay an eager or an optimising compiler, which would take much of the machine.
Workspace.startup_options = ["--host_jvm_args=-XX:TieredStopAtLevel=1", "--host_jvm_args=-XX:CompileThresholdScaling=5"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """With `-n`, keeps tests that share a costly fixture in one process, and starts the longest such group first."""
    remote_files = {item.path for item in items if "remote_build" in getattr(item, "fixturenames", ())}
    for item in items:
        item.add_marker(pytest.mark.xdist_group("remote" if item.path in remote_files else item.path.stem))
    items.sort(key=lambda item: item.path not in remote_files)


@pytest.fixture(scope="session")
def disk_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """The shared cache, for tests that make a `Workspace` of their own."""
    if given := os.environ.get("RULES_FORMAL_TEST_DISK_CACHE"):
        yield Path(given)
        return
    directory = tmp_path_factory.mktemp("disk_cache")
    yield directory
    shutil.rmtree(directory, ignore_errors=True)


@pytest.fixture
def workspace(tmp_path_factory: pytest.TempPathFactory, disk_cache: Path) -> Iterator[Workspace]:
    """An empty workspace for one test."""
    with Workspace(tmp_path_factory.mktemp("bazel"), disk_cache=disk_cache) as scratch:
        yield scratch


@pytest.fixture(scope="session")
def lasting_workspace(tmp_path_factory: pytest.TempPathFactory, disk_cache: Path) -> Iterator[Workspace]:
    with Workspace(tmp_path_factory.mktemp("bazel"), disk_cache=disk_cache) as scratch:
        yield scratch


@pytest.fixture(scope="module")
def module_workspace(lasting_workspace: Workspace) -> Workspace:
    """A workspace for all tests in a file. Give each test its own package.

    It starts empty, but its Bazel server and output base have served other files, which saves most of the start-up.
    """
    lasting_workspace.reset()
    return lasting_workspace


@pytest.fixture(scope="session")
def corpus() -> Path:
    """Public TLA+ models, with their published results in `expected.json`."""
    directory = REPO.parent / "shared" / "corpus" / "tla-examples"
    if not directory.is_dir():
        pytest.skip(f"the corpus of public TLA+ models is not at {directory}")
    return directory


@pytest.fixture(scope="session")
def remote(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The URL of a remote cache and executor."""
    if reason := buildbox.unsupported():
        pytest.skip(reason)
    with buildbox.serve(tmp_path_factory.mktemp("buildbox")) as url:
        yield url


@pytest.fixture(scope="session")
def built_tools(tmp_path_factory: pytest.TempPathFactory, disk_cache: Path) -> Path:
    """Our binaries as Bazel builds them. Unlike cargo's, they run on a bare worker."""
    if given := os.environ.get("RULES_FORMAL_TEST_BUILT_TOOLS"):
        return Path(given)
    return own_tools.build(tmp_path_factory.mktemp("tools"), disk_cache)


@pytest.fixture(scope="session")
def remote_build(tmp_path_factory: pytest.TempPathFactory, remote: str, built_tools: Path) -> Build:
    """e2e/remote, built from source and tested by remote execution. This fills the remote cache."""
    with checkout(tmp_path_factory.mktemp("first"), built_tools) as first:
        return run_tests(first, "//...", "//controls:bare_worker", f"--remote_executor={remote}", *MINIMAL_DOWNLOADS)
