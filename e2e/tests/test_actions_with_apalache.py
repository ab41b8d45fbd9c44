"""Apalache names the steps of e2e/actions as TLC does. Without Apalache, the `apalache` crate tests the same table.

That test reads Actions.typed.json. To write it again, run this file with RULES_FORMAL_TEST_RECORD_APALACHE set.
"""

import json
import os
import subprocess

import pytest

import checkers
from action_cases import DIRECTORY, MODULES, RELATIONS, expected_calls, first_calls
from replay_cases import LOADS
from tla_cases import NO_NETWORK, target

pytestmark = checkers.needs("apalache")


@pytest.fixture(scope="module")
def built(module_workspace):
    module_workspace.append(".bazelrc", f"build {NO_NETWORK}")
    usual = {"module": "Actions.tla", "deps": [":net"], "init": "Init", "engine": "apalache", "invariant": "x = 0"}
    build = LOADS + target("tla_library", "net", srcs=["Net.tla"])
    for relation, cases in RELATIONS.items():
        build += target("tla_traces", relation, next=relation, length=1, count=len(cases) + 1, **usual)
    module_workspace.write({f"actions/{name}": text for name, text in {**MODULES, "BUILD.bazel": build}.items()})
    module_workspace.bazel("build", "//actions:all")
    return module_workspace.root / "bazel-bin/actions"


@pytest.mark.parametrize("relation", RELATIONS)
def test_traces_name_the_steps_of_the_table(built, relation):
    assert first_calls(built / relation) == expected_calls(relation)


@pytest.mark.skipif("RULES_FORMAL_APALACHE_JAR" not in os.environ, reason="it needs the path of Apalache's jar")
def test_the_recorded_types_are_those_of_the_module(built, module_workspace, tmp_path):
    for name, text in MODULES.items():
        (tmp_path / name).write_text(text)
    java = next(module_workspace.output_base.glob("external/*jdk*/bin/java"))
    command = [
        "unshare",
        "--map-root-user",
        "--net",
        java,
        "-Duser.home=.",
        "-jar",
        os.environ["RULES_FORMAL_APALACHE_JAR"],
    ]
    subprocess.run([*command, "typecheck", "--output=typed.json", "Actions.tla"], cwd=tmp_path, check=True)
    typed = json.loads(
        (tmp_path / "typed.json").read_text(),
        object_hook=lambda members: {
            key: value for key, value in members.items() if key not in ("source", "description")
        },
    )
    recorded = DIRECTORY / "Actions.typed.json"
    if "RULES_FORMAL_TEST_RECORD_APALACHE" in os.environ:
        recorded.write_text(json.dumps(typed) + "\n")
    assert typed["modules"] == json.loads(recorded.read_text())["modules"]
