"""The explorer, the formatter, and the settings for an editor."""

import json
import subprocess
from pathlib import Path

import pytest

from formal_cli import Formal
from harness import raises
from tla_cases import LOADS, module, target, use_tlc_under_test

LOCK = r"""EXTENDS Base
VARIABLES holder, waiting
Init == holder = "nobody" /\ waiting = {}
Ask(p) == p \notin waiting /\ waiting' = waiting \cup {p} /\ UNCHANGED holder
Grab == holder = "nobody" /\ waiting = Procs /\ holder' = "all" /\ UNCHANGED waiting
Next == (\E p \in Procs : Ask(p)) \/ Grab"""


@pytest.fixture(scope="module")
def formal(module_workspace):
    use_tlc_under_test(module_workspace)
    check = {"constants": {"Procs": "{a, b}"}, "invariants": ['holder # "all"'], "deps": ["//base"], "size": "small"}
    library = target("tla_library", "base", srcs=["Base.tla"], visibility=["//visibility:public"])
    module_workspace.write({"base/Base.tla": module("CONSTANT Procs", "Base"), "base/BUILD.bazel": LOADS + library})
    module_workspace.write(
        {"lock/M.tla": module(LOCK), "lock/BUILD.bazel": LOADS + target("tla_check", "t", module="M.tla", **check)}
    )
    return Formal(module_workspace)


def explore(workspace, *lines):
    command = [workspace.rules / "bazelw", "run", "//lock:t.explore"]
    done = subprocess.run(
        command, cwd=workspace.root, input="\n".join(lines), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


def test_the_explorer_evaluates_steps_and_goes_back(formal):
    said = explore(
        formal.workspace, ":load", ":2", "<<Cardinality(waiting), a \\in waiting, ENABLED Grab>>",
        "wating", "1 \\div 0",
        ":back", ":9", ":take 1", ":trace", ":oops",
    )  # fmt: skip
    for part in [
        'Step 1: Initial state holder = "nobody" waiting = {} 2 choices: :1 Ask(a) waiting = {a} :2 Ask(b)',
        "left no counterexample",
        "Step 2: Ask(b) waiting = {b} 1 choice: :1 Ask(a) waiting = {a, b} <<1, FALSE, FALSE>>",
        "Unknown operator: `wating'",
        "The second argument of \\div is 0",
        "there is no step 9 here",
        "2. Ask(a) waiting = {a} error: there is no command :oops",
    ]:
        assert part in said


def test_the_explorer_loads_the_last_counterexample_as_far_as_the_model_allows(formal):
    workspace = formal.workspace
    assert workspace.test("//lock:t")["//lock:t"].result["verdict"] == "rejected"
    said = explore(workspace, ":load", "holder")
    assert '4. Grab holder = "all" This state violates holder # "all". No step is possible.' in said
    assert 'in Grab, this is false: holder = "nobody" holder is "all" "all"' in said
    workspace.write({"lock/M.tla": module(LOCK.replace('holder\' = "all"', 'holder\' = "one"'))})
    assert "The model no longer allows step 4 of the 4. 1 choice: :1 Grab" in explore(workspace, ":load")


UNTIDY = "\ufeffProse.\r\n" + module("\\* Why.\nA   ==   {1,2}   (* Two. *)").replace("\n", "\r\n") + "More prose.\r\n"
FORMAT = 'load("@rules_formal//rules:tla.bzl", "tla_format_test")\n'
ALGORITHM = module("(* --algorithm P begin L: skip; end algorithm *)", "P")


def test_the_format_test_rejects_until_fmt_has_run(formal):
    workspace = formal.workspace
    build = FORMAT + target("tla_format_test", "t", srcs=["M.tla", "P.tla"], size="small")
    workspace.write({"tidy/M.tla": UNTIDY, "tidy/P.tla": ALGORITHM, "tidy/BUILD.bazel": build})
    rejected = workspace.test("//tidy:t")["//tidy:t"]
    assert (rejected.result["verdict"], "-- fmt tidy/M.tla" in rejected.log) == ("rejected", True)
    formal("fmt", "--check", "tidy", exits=1)
    assert workspace.read("tidy/M.tla") == UNTIDY

    assert "Formatted tidy/M.tla." in formal("fmt", "tidy").stdout
    tidy = workspace.read("tidy/M.tla")
    assert tidy.startswith("\ufeffProse.\r\n-")
    assert tidy.endswith("=\r\nMore prose.\r\n")
    assert "\\* Why.\r\nA == {1, 2} (* Two. *)\r\n" in tidy
    assert workspace.read("tidy/P.tla") == ALGORITHM
    assert raises(workspace.test("//tidy:t", check=True)["//tidy:t"].result, "algorithm_not_formatted")


def test_a_module_that_cannot_be_formatted_is_incomplete_and_left_alone(formal):
    workspace, broken = formal.workspace, module("A ==   /\\ (1")
    workspace.write({"odd/M.tla": broken, "odd/BUILD.bazel": FORMAT + target("tla_format_test", "t", srcs=["M.tla"])})
    assert workspace.test("//odd:t")["//odd:t"].result["verdict"] == "incomplete"
    assert "odd/M.tla:1:1: this cannot be formatted" in formal("fmt", "odd/M.tla", exits=2).stdout
    assert workspace.read("odd/M.tla") == broken


def test_the_settings_for_the_editor_let_sany_find_deps(formal):
    workspace = formal.workspace
    workspace.write({".vscode/settings.json": '{\n  // Mine.\n  "tlaplus.java.options": "-Xmx2g -cp old.jar",\n}\n'})
    formal("ide", "//lock:all")
    text = workspace.read(".vscode/settings.json")
    formal("ide", "//lock:all")
    assert workspace.read(".vscode/settings.json") == text
    settings = json.loads(text.replace("// Mine.", "", 1).rstrip("}\n,") + "}")
    assert ("// Mine." in text, settings["tlaplus.java.options"].partition(' -cp "')[0]) == (True, "-Xmx2g")

    workspace.bazel("build", "//lock:t")
    request = json.loads(workspace.read("bazel-bin/lock/t.check.json"))["check"]
    jar = workspace.root / "bazel-bin/lock/t.runfiles" / request["runtime"]["jar"]
    library = "-DTLA-Library=" + ":".join(settings["tlaplus.moduleSearchPaths"])
    command = [Path(settings["tlaplus.java.home"], "bin/java"), library, "-cp", jar, "tla2sany.SANY", "M.tla"]
    said = subprocess.run(command, cwd=workspace.root / "lock", capture_output=True, text=True, check=True).stdout
    assert "Semantic processing of module M" in said
