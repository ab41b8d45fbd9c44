"""Searches that are stopped from outside, and many at once."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from direct import BuiltCheck
from tla_cases import CYCLE, ENDLESS, LOADS, Case, module, target, use_tlc_under_test

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it uses /proc or Linux's namespaces")


@pytest.fixture(scope="module")
def endless(module_workspace):
    use_tlc_under_test(module_workspace)
    module_workspace.write(Case(ENDLESS, "", {"expect": "deadlock"}).package("endless"))
    return BuiltCheck(module_workspace, "endless", "t")


def start(check, directory):
    """Returns the test's process once it has reported progress, and its JVM's process ID."""
    test = subprocess.Popen([check.executable], env=check.environment(directory), stdout=subprocess.PIPE, text=True)
    assert test.stdout
    assert test.stdout.readline().startswith("Progress after")
    return test, int(Path(f"/proc/{test.pid}/task/{test.pid}/children").read_text())


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except OSError:
        return False


def ends(pid):
    for _ in range(600):
        if not is_running(pid):
            return True
        time.sleep(0.1)
    os.kill(pid, signal.SIGKILL)
    return False


def test_a_timeout_is_incomplete_and_says_how_far_it_got(module_workspace, endless):
    outcome = module_workspace.test("//endless:t", "--test_timeout=12")["//endless:t"]
    assert (outcome.status, outcome.result["verdict"]) == ("FAILED", "incomplete")
    assert outcome.result["metrics"]["distinct_states"] > 0
    for phrase in ("Progress after", "ran out of time. Raise `timeout`", "It had reached"):
        assert phrase in outcome.log


@linux_only
def test_a_killed_test_leaves_no_jvm(endless, tmp_path):
    test, jvm = start(endless, tmp_path)
    sockets = Path(f"/proc/{jvm}/net/tcp").read_text() + Path(f"/proc/{jvm}/net/tcp6").read_text()
    inodes = [os.readlink(fd) for fd in Path(f"/proc/{jvm}/fd").iterdir() if fd.is_socket()]
    test.kill()
    test.communicate()
    assert ends(jvm)
    # TLC 1.7 by itself listens on every interface.
    assert not [inode for inode in inodes if f" {inode[len('socket:[') : -1]} " in sockets]


@linux_only
def test_the_jvm_watches_its_parent_where_the_kernel_cannot(endless, tmp_path):
    (tmp_path / "M.tla").write_text(module(ENDLESS))
    (tmp_path / "M.cfg").write_text("INIT Init NEXT Next")
    (tmp_path / "hosts").write_text("127.0.0.1 localhost\n")
    parent = subprocess.Popen(["sleep", "600"])
    flags = [f"-Dformal.parent={parent.pid}", "-Djdk.net.hosts.file=hosts", "-Duser.home=.", "-Djava.io.tmpdir=."]
    command = [endless.java, *flags, "-cp", f"{endless.bridge}:{endless.jar}", "formal.tlc.Search", "M"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as jvm:
        assert jvm.stdout
        assert any('"progress"' in line for line in jvm.stdout)
        parent.kill()
        parent.wait()
        assert ends(jvm.pid)


@linux_only
def test_a_killed_jvm_is_incomplete(endless, tmp_path):
    test, jvm = start(endless, tmp_path)
    os.kill(jvm, signal.SIGKILL)
    assert "TLC was killed by signal 9" in test.communicate()[0]
    assert test.returncode == 2


@linux_only
def test_a_full_disk_is_incomplete(endless, tmp_path):
    # The outputs share the disk, and must still be written.
    script = 'mount -t tmpfs -o size=8m none "$1" && { "$2" >&2; cat "$1/outputs/result.json"; }'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "-", tmp_path, endless.executable]
    environment = endless.environment(tmp_path) | {"PATH": os.environ["PATH"], "TEST_TIMEOUT": "300"}
    result = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    assert result["verdict"] == "incomplete"
    assert "ran out of disk space" in result["summary"]


def test_twenty_checks_at_once_ten_times_over(module_workspace, endless):
    """Unsandboxed, where runs of bare TLC collide on their state and temp directories."""
    build = LOADS
    for index in range(20):
        kind = [
            {"invariants": ["Small"], "expect": "invariant:Small"},
            {"properties": ["Returns"], "distinct_states": 4},
        ]
        build += target("tla_check", f"t{index}", module="M.tla", heap="128m", **kind[index % 2])
    model = module(CYCLE + "Small == x < 2\nReturns == []<>(x = 0)")
    module_workspace.write({"many/M.tla": model, "many/BUILD.bazel": build})
    module_workspace.bazel("build", "//many:all")
    flags = ["--runs_per_test=10", "--jobs=20", "--local_test_jobs=20", "--strategy=TestRunner=local"]
    tested = module_workspace.test("//many:all", *flags, check=True)
    passes = {label: sum(run.status == "PASSED" for run in outcome.runs) for label, outcome in tested.tests.items()}
    assert passes == {f"//many:t{index}": 10 for index in range(20)}, tested.output
    assert all(outcome.ran for outcome in tested.tests.values())
