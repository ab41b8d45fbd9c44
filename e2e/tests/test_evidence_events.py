"""Reports from build events, in a file and on the wire, with remote execution and minimal downloads."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import buildbox
from formal_cli import LOADS, Formal, states
from harness import REPO, Workspace
from tla_cases import CYCLE, module, target

BUILD = (
    LOADS
    + target("formal_review", "design", claim="Is it sound?", inputs=["M.tla"], origin="agent")
    + target("tla_simulate", "sampled", module="M.tla", spec="Spec", traces=2, shard_count=2, reviews=[":design"])
    + target("script_test", "own_test", script="exit 1", tags=["manual"])
    + target("formal_evidence", "control", test=":own_test", claim="Does it fail?", expect="rejected")
    + target("script_test", "unrelated_test", script="true")
    + target("script_test", "slow_test", script="echo STARTED; sleep 60", tags=["manual"])
    + target("formal_evidence", "slow", test=":slow_test", claim="Does it end?", tags=["manual", "no-remote"])
)
EXPECTED = {"design": "accepted", "sampled": "passed", "control": "rejected"}
PLANS = "--output_groups=+formal_plan"
DOWNLOADS = "--remote_download_regex=.*(/test[.]outputs/(result[.]json|outputs[.]zip)|[.](formal|links)[.]json)"


@pytest.fixture(scope="module")
def formal(tmp_path_factory):
    """It has its own executor, whose worker also gets the one library that cargo's own builds of our tools need."""
    if reason := buildbox.unsupported():
        pytest.skip(reason)
    server = tmp_path_factory.mktemp("buildbox")
    with buildbox.serve(server) as url, Workspace(tmp_path_factory.mktemp("bazel")) as workspace:
        libc = next((server / "worker").rglob("libc.so.6"))
        shutil.copy(Path("/") / libc.relative_to(server / "worker").with_name("libgcc_s.so.1"), libc.parent)
        workspace.write({"p/BUILD.bazel": BUILD, "p/M.tla": module(CYCLE)})
        workspace.append(".bazelrc", f"build --remote_executor={url} --remote_download_minimal")
        formal = Formal(workspace)
        formal.accept("//p:design")
        yield formal


@contextmanager
def listening(formal):
    """Yields the flag for Bazel, and a function that waits for the exit code and the report."""
    with formal.start("report", "--listen=0", "--format=json") as process:
        try:
            flag = re.findall(r"--bes_backend=grpc://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            yield flag, lambda: (json.loads(process.communicate(timeout=120)[0]), process.returncode)
        finally:
            process.kill()


def reports(formal, *flags):
    """One `bazel test`, as the service and as both kinds of file report it."""
    files = ["--build_event_json_file=events.json", "--build_event_binary_file=events.bin"]
    with listening(formal) as (backend, wait):
        formal.workspace.bazel("test", "//p:all", backend, *files, *flags)
        live, code = wait()
    for name in ["events.json", "events.bin"]:
        assert formal.json("report", f"--events={name}", exits=code) == live
    return live, code


def cached(report):
    return {check["cached"] for check in report["checks"].values()}


@pytest.fixture(scope="module")
def cold(formal):
    return reports(formal, PLANS, DOWNLOADS)


def test_a_cold_run_is_reported_whole(cold):
    report, code = cold
    assert (states(report), cached(report), report["partial"], code) == (EXPECTED, {False}, False, 0)
    assert len(report["checks"]["//p:sampled"]["results"]) == 2
    assert report["checks"]["//p:sampled"]["seconds"] > 0
    assert "today" not in report["source"]


def test_a_warm_run_is_reported_whole_from_either_cache(formal, cold):
    for forgets in (False, True):
        if forgets:
            formal.workspace.bazel("clean")
        report, code = reports(formal, PLANS, DOWNLOADS)
        assert (states(report), cached(report), code) == (EXPECTED, {True}, 0)
        assert "today" not in report["source"]


def test_an_undelivered_result_is_unavailable_and_the_advice_fetches_it(formal, cold):
    formal.workspace.bazel("clean")
    report, code = reports(formal)
    assert (states(report), code) == (EXPECTED | {"sampled": "unavailable", "control": "unavailable"}, 2)
    assert "--remote_download_regex" in report["checks"]["//p:sampled"]["reason"]
    [step] = report["next_steps"]
    formal.workspace.bazel(*shlex.split(step["command"])[1:])
    assert states(formal.json("status", "//p:all")) == EXPECTED


def test_a_stream_that_is_cut_off_gives_a_partial_report(formal, cold):
    workspace = formal.workspace
    server = int(workspace.bazel("info", "server_pid").stdout)
    with listening(formal) as (backend, wait):
        command = [REPO / "bazelw", "test", "//p:slow", "--test_output=streamed", backend, PLANS, DOWNLOADS]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=workspace.root, text=True, **pipes) as bazel:
            assert any("STARTED" in line for line in bazel.stdout)
            os.kill(server, signal.SIGKILL)
        report, code = wait()
    assert (report["partial"], states(report), code) == (True, {"slow": "no_result"}, 2)
    assert "cut off" in report["gaps"][0]
