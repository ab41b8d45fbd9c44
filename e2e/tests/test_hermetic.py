"""The checks give the same results, from the same bytes, in a local sandbox whose surroundings are hostile."""

import contextlib
import dataclasses
import os
import socket
import subprocess
import sys

import pytest

from remote_module import COMPILE, FRESH_REPOSITORIES, checkout, run_tests

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Bazel's linux-sandbox")


def hostile_environment(home):
    home.mkdir()
    (home / "marker").touch()
    # A locale that is not installed would silently be "C".
    made = subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", home / "tr_TR.UTF-8"], capture_output=True)
    assert made.returncode == 0, f"install the locales package: {made.stderr!r}"
    return {
        # No JVM starts if it sees one of these.
        "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption",
        "JDK_JAVA_OPTIONS": "-XX:+NoSuchOption",
        "_JAVA_OPTIONS": "-XX:+NoSuchOption",
        "JAVA_HOME": home,
        "CLASSPATH": home,
        "RUSTFLAGS": "--no-such-option",
        "LANG": "tr_TR.UTF-8",
        "LC_ALL": "tr_TR.UTF-8",
        "LOCPATH": home,
        "TZ": "<+14>-14",
        "HOME": home,
    }


@contextlib.contextmanager
def one_processor():
    """For processes started meanwhile. A JVM takes other defaults on a small machine, which must not reach outputs."""
    processors = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(processors)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, processors)


@pytest.fixture(scope="module")
def hostile_build(tmp_path_factory, built_tools):
    """e2e/remote, built from source with no cache, and tested locally."""
    directory = tmp_path_factory.mktemp("hostile") / "a path with spaces"
    with checkout(directory, built_tools) as workspace, socket.create_server(("127.0.0.1", 0)) as listener:
        home = directory / "home"
        variables = hostile_environment(home)
        flags = [
            "--spawn_strategy=linux-sandbox",
            "--sandbox_default_allow_network=false",
            # The sandbox mounts it read-only. Permissions would not stop root.
            f"--sandbox_add_mount_pair={home}",
            f"--test_env=LISTENING_PORT={listener.getsockname()[1]}",
            *(
                f"--{flag}={name}={value}"
                for flag in ("test_env", "action_env", "host_action_env")
                for name, value in variables.items()
            ),
            FRESH_REPOSITORIES,
        ]
        compiled = run_tests(workspace, "//controls:own_tools", "//controls:bare_worker", *flags)
        workspace.bazel("shutdown")
        with one_processor():
            checked = run_tests(workspace, "//...", "//controls:hostile_sandbox", "//controls:bare_worker", *flags)
        return dataclasses.replace(checked, spawns=compiled.spawns + checked.spawns)


def test_the_sandbox_is_hostile(hostile_build):
    control = hostile_build.tested["//controls:hostile_sandbox"]
    assert control.status == "PASSED", control.log
    assert "the sandbox is hostile" in control.log


def test_the_control_for_a_bare_worker_fails_on_this_machine(hostile_build):
    control = hostile_build.tested["//controls:bare_worker"]
    assert control.status == "FAILED"
    assert "\nfound " in control.log


def test_every_check_passes_in_the_sandbox(hostile_build):
    for label, check in hostile_build.checks.items():
        assert check.status == "PASSED", f"{label}: {check}"
        assert check.ran, label
    assert {spawn.runner for spawn in hostile_build.spawns} == {"linux-sandbox"}


def test_the_findings_are_those_of_remote_execution(hostile_build, remote_build):
    assert hostile_build.findings() == remote_build.findings()


def test_two_builds_of_the_tool_are_byte_identical(hostile_build, remote_build):
    [local], [remote] = hostile_build.of_kind(COMPILE), remote_build.of_kind(COMPILE)
    assert (local.runner, remote.runner) == ("linux-sandbox", "remote")
    assert all(local.outputs.values())
    assert local.outputs == remote.outputs


def test_two_builds_of_every_test_input_are_byte_identical(hostile_build, remote_build):
    def inputs(build, label):
        # Bazel's own action for a missing test.xml has the test's log as its input.
        spawns = [spawn for spawn in build.of_kind("TestRunner") if spawn.label == label]
        return {path: digest for spawn in spawns for path, digest in spawn.inputs.items() if "/testlogs/" not in path}

    [compiled] = remote_build.of_kind(COMPILE)
    assert set(compiled.outputs.values()) <= set(inputs(remote_build, "//:safety").values())
    for label in remote_build.checks:
        assert inputs(remote_build, label), label
        assert inputs(hostile_build, label) == inputs(remote_build, label), label


def test_two_builds_of_every_other_output_are_byte_identical(hostile_build, remote_build):
    def outputs(build):
        actions = [spawn for spawn in build.spawns if spawn.mnemonic != "TestRunner"]
        return {path: digest for spawn in actions for path, digest in spawn.outputs.items()}

    assert outputs(hostile_build) == outputs(remote_build)
