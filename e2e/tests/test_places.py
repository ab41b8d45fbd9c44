"""Awkward paths, names and flags. test_hermetic.py has a read-only home, and test_lifetime.py kills and a full disk."""

import json

import pytest

from checkouts import SMOKE, SMOKE_VERDICTS
from formal_cli import Formal
from harness import REPO, Workspace

MODULE = f"""
bazel_dep(name = "rules_formal", repo_name = "checkers")
local_path_override(module_name = "rules_formal", path = {json.dumps(str(REPO))})
bazel_dep(name = "models")
local_path_override(module_name = "models", path = "models")
"""
MORE = """
tla_check(name = "once", module = "Counter.tla", config = "Counter.cfg", search_once = True)
tla_check(name = "foreign", module = "@models//:Counter.tla", config = "@models//:Counter.cfg")
"""
IN_FOLDER = """
load("@checkers//rules:defs.bzl", "tla_check")
tla_check(name = "t", module = "mes modèles/Counter.tla", config = "mes modèles/Counter.cfg",
          constants = {"Limit": "4"}, expect = "invariant:Small")
"""
ACCENTED = """
load("@checkers//rules:defs.bzl", "tla_check")
tla_check(name = "sûreté", module = "@models//:Counter.tla", config = "@models//:Counter.cfg")
"""
VERDICTS = SMOKE_VERDICTS | {
    "//:once": "passed",
    "//:foreign": "passed",
    "//p:t": "rejected",
}


@pytest.fixture(scope="module")
def formal(tmp_path_factory, disk_cache):
    """Reached through a link, under another name for our module, and with models in another repository."""
    directory = tmp_path_factory.mktemp("places")
    (directory / "mes modèles 模型").mkdir()
    (directory / "link").symlink_to("mes modèles 模型")
    with Workspace(directory / "link", disk_cache=disk_cache) as workspace:
        workspace.env["PWD"] = str(workspace.root)
        # Build events then have digests that are not SHA-256.
        workspace.append(".bazelrc", "startup --digest_function=blake3")
        formal = Formal(workspace)
        build = (SMOKE / "BUILD.bazel").read_text()
        for place in (".", "models"):
            workspace.copy(SMOKE, place)
        workspace.write({f"p/mes modèles/{path.name}": path.read_text() for path in SMOKE.glob("Counter.*")})
        workspace.write(
            {
                ".bazelignore": "models",
                "MODULE.bazel": MODULE,
                "BUILD.bazel": build.replace("@rules_formal", "@checkers") + MORE,
                "p/BUILD.bazel": IN_FOLDER,
                "q/BUILD.bazel": ACCENTED,
                "models/MODULE.bazel": 'module(name = "models")\nbazel_dep(name = "rules_formal")',
                "models/BUILD.bazel": build + 'exports_files(["Counter.tla", "Counter.cfg"])',
            }
        )
        yield formal


@pytest.mark.parametrize(
    "flags",
    [
        ["--experimental_output_paths=strip"],
        ["--noenable_runfiles", "--strategy=TestRunner=local"],
        ["--nobuild_runfile_links"],
    ],
    ids=lambda flags: flags[0],
)
def test_the_verdicts_are_the_same(formal, flags):
    tested = formal.workspace.test("//:all", "//p:all", *flags, check=True)
    assert {label: test.result["verdict"] for label, test in tested.tests.items()} == VERDICTS
    assert "p/mes modèles/Counter.tla:" in tested["//p:t"].log


def test_a_report_finds_every_result(formal):
    flags = ["--output_groups=+formal_plan", "--build_event_json_file=events.json"]
    formal.workspace.bazel("test", "//...", "@models//:safety", *flags)
    expected = VERDICTS | {"//q:sûreté": "passed", "@@models+//:safety": "passed"}
    for report in (formal.json("report", "--events=events.json"), formal.json("status", "//...", "@models//:safety")):
        assert {label: check["state"] for label, check in report["checks"].items()} == expected
        assert "today" not in report["source"]
