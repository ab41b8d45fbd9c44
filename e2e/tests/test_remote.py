"""Remote execution and remote caching, against buildbox."""

import pytest

import checkers
from remote_module import COMPILE, FRESH_REPOSITORIES, MINIMAL_DOWNLOADS, checkout, run_tests
from tla_cases import LOADS, target

# Each has a package of its name.
OPTIONAL_CHECKERS = ("apalache", "dafny", "p")


def test_every_check_passes_by_remote_execution(remote_build):
    for label, check in remote_build.checks.items():
        assert check.status == "PASSED", f"{label}: {check}"
        assert check.ran, label
        assert {run.strategy for run in check.runs} == {"remote"}, label
    findings = remote_build.findings()
    assert findings["//:safety"] == [("passed", 1200)]
    assert findings["//:control"] == [("rejected", None)]
    assert [verdict for verdict, _ in findings["//:simulation"]] == ["passed", "passed"]


@pytest.mark.parametrize("name", [pytest.param(name, marks=checkers.needs(name)) for name in OPTIONAL_CHECKERS])
def test_no_check_is_skipped_that_has_its_checker(remote_build, name):
    skipped = {label for label, test in remote_build.tested.tests.items() if test.status == "SKIPPED"}
    assert {label[2:].partition(":")[0] for label in skipped} <= set(OPTIONAL_CHECKERS) - {name}
    assert any(label.startswith(f"//{name}:") for label in remote_build.checks)


def test_every_build_action_runs_remotely_too(remote_build):
    assert [spawn.runner for spawn in remote_build.of_kind(COMPILE)] == ["remote"]
    # Two targets may have an action in common, and then one finds the other's result.
    assert [spawn for spawn in remote_build.spawns if spawn.runner not in ("remote", "remote cache hit")] == []


def test_the_worker_has_no_java(remote_build):
    control = remote_build.tested["//controls:bare_worker"]
    assert (control.status, control.run.strategy) == ("PASSED", "remote"), control.log
    assert "java is absent" in control.log


def test_no_build_output_is_downloaded(remote_build):
    assert [path for path in remote_build.on_disk if "/testlogs/" not in path] == []
    assert any(path.endswith("/result.json") for path in remote_build.on_disk)


def test_test_exec_properties_size_the_search_alone(remote_build):
    sized = {(spawn.label, spawn.mnemonic) for spawn in remote_build.spawns if "OSFamily" in spawn.platform}
    assert sized == {("//:safety", "TestRunner")}


@pytest.fixture(scope="module")
def second(tmp_path_factory, built_tools):
    with checkout(tmp_path_factory.mktemp("second") / "at" / "another" / "depth", built_tools) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def cached_build(second, remote, remote_build):
    """With a cache but no executor, so that anything not found there would show as a local run."""
    assert not second.output_base.exists()
    return run_tests(second, "//...", f"--remote_cache={remote}", FRESH_REPOSITORIES, *MINIMAL_DOWNLOADS)


def test_a_second_checkout_repeats_no_check(cached_build, remote_build):
    assert [label for label, check in cached_build.checks.items() if not check.cached] == []
    assert cached_build.findings() == remote_build.findings()


def test_a_second_checkout_compiles_no_tool_and_runs_nothing_else(cached_build):
    assert [spawn.runner for spawn in cached_build.of_kind(COMPILE)] == ["remote cache hit"]
    assert [spawn for spawn in cached_build.spawns if spawn.runner != "remote cache hit"] == []


@pytest.mark.usefixtures("cached_build")
def test_the_cache_hides_no_defect(second, remote):
    second.write(
        {
            "greeting.txt": "goodbye\n",
            "Countdown.tla": second.read("Countdown.tla").replace("left > 0", "left >= 0"),
        }
    )
    edited = run_tests(second, "//...", f"--remote_executor={remote}", FRESH_REPOSITORIES, *MINIMAL_DOWNLOADS)
    broken = {"//:data_and_env": "IsFromTheFile", "//:pluscal": "InRange"}
    assert {label for label, check in edited.checks.items() if not check.cached} == set(broken)
    for label, invariant in broken.items():
        check = edited.checks[label]
        assert (check.status, check.run.strategy, check.result["verdict"]) == ("FAILED", "remote", "rejected")
        assert invariant in check.log


MUTEX = {"module": "//:Mutex.tla", "config": "//:Mutex.cfg", "deps": ["//:mutex"]}
BROKEN = {"constants": {"Guarded": "FALSE"}, "expect": "invariant:IsExclusive"}
BUDGETS = (
    LOADS
    + target("tla_simulate", "swarm", shard_count=3, traces=30, must_fire=["Leave"], **MUTEX)
    + target("tla_simulate", "control", shard_count=3, **BROKEN, **MUTEX)
    + target("tla_check", "split", shard_count=2, properties=["[]<>(1 \\div (3 - entries) < 2)"], **MUTEX)
)


@pytest.mark.usefixtures("cached_build")
def test_swarms_split_searches_and_kept_searches(second, remote):
    def build(name, **budget):
        second.write({"budgets/BUILD.bazel": BUDGETS + target("tla_check", name, search_once=True, **budget, **MUTEX)})
        flags = [f"--remote_executor={remote}", "--nocheck_visibility", FRESH_REPOSITORIES, *MINIMAL_DOWNLOADS]
        return run_tests(second, "//budgets:all", *flags)

    first = build("long", timeout="short")
    assert {label[10:]: [verdict for verdict, _ in runs] for label, runs in first.findings().items()} == {
        "swarm": ["passed"] * 3,
        "control": ["rejected"],
        "split": ["passed", "incomplete"],
        "long": ["passed"],
    }
    assert [label for label, check in first.checks.items() if check.status != "PASSED"] == ["//budgets:split"]
    assert [spawn.runner for spawn in first.of_kind("FormalSearch")] == ["remote"]

    # Only the remote cache can now have the search.
    second.bazel("clean")
    raised = build("longer", timeout="eternal", heap="9g")
    assert [spawn.runner for spawn in raised.of_kind("FormalSearch")] == ["remote cache hit"]
    assert raised.findings()["//budgets:longer"] == [("passed", 1200)]
