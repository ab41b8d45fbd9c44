"""tla_operator_library, tla_fuzz and `formal fuzz`, on the real TLC. Four tests need Apalache."""

import json
import os
import subprocess
import time

import pytest

import checkers
import fuzz_cases
from checkouts import borrowed
from formal_cli import Formal
from harness import raises
from tla_cases import CYCLE, NO_NETWORK, module, target


@pytest.fixture(scope="module")
def formal(module_workspace):
    # Types then come from annotations, whatever this machine has.
    with borrowed(module_workspace, env={"RULES_FORMAL_APALACHE_JAR": "none"}) as workspace:
        yield Formal(workspace)


@pytest.fixture(scope="module")
def tested(module_workspace, formal):
    module_workspace.write(fuzz_cases.files())
    return module_workspace.test("//:all", NO_NETWORK)


def only_finding(outcome):
    assert (outcome.status, outcome.result["verdict"]) == ("FAILED", "rejected"), outcome.log
    [finding] = outcome.result["findings"]
    assert finding["case"] < 10_000
    assert finding["nodes"] <= 10, outcome.log
    assert finding["is_reproduced"], outcome.log
    assert (finding["checker"], finding["kind"]) == ("tlc", "wrong_value")
    return finding


def test_standard_operators_agree_and_shards_divide_the_cases(tested):
    results = [run.result for run in tested["//:standard"].runs]
    assert [(each["verdict"], each["metrics"]["cases"]) for each in results] == [("passed", 600)] * 2
    assert all(each["metrics"]["compared"] > 540 and each["metrics"]["machines"] > 3 for each in results)
    assert results[0]["metrics"] != results[1]["metrics"]
    assert results[0]["bounds"] == {"scope": "generated_cases", "cases": 600, "seed": 0, "checkers": ["tlc"]}
    assert "so Apalache was not tested" in tested["//:standard"].runs[0].log


def test_a_missing_apalache_is_a_doubt_only_if_it_was_asked_for(tested):
    asked, accepted, default = (
        tested[f"//:{name}"].result for name in ("asks_for_apalache", "does_without", "by_default")
    )
    assert [result["verdict"] for result in (asked, accepted, default)] == ["incomplete", "passed", "passed"]
    assert raises(asked, "apalache_missing")
    assert raises(default, "only_tlc_fuzzed")


def test_an_operator_without_an_override_is_a_bound(tested):
    result = tested["//:partly_overridden"].result
    assert (result["verdict"], raises(result, "without_java_override")) == ("passed", True)


def test_a_wrong_override_is_found_and_one_that_chooses_otherwise_is_not(tested):
    outcome = tested["//:wrong_override"]
    assert only_finding(outcome)["operators"] == ["Lists!Rotate"]
    assert outcome.result["violations"] == [{"kind": "wrong_value", "name": "Lists!Rotate"}]
    judgements = outcome.result["metrics"]["judgements"]
    assert judgements["tlc"]["choice"] > 50
    assert "wrong_value" not in judgements["tlc_definitions"]


def test_a_finding_shows_on_bare_tlc_only_with_the_override(tested, module_workspace, tmp_path):
    outcome = tested["//:wrong_override"]
    name = only_finding(outcome)["name"]
    for path, content in outcome.outputs.items():
        if path.startswith(f"findings/{name}/"):
            (tmp_path / path.rpartition("/")[2]).write_bytes(content)
    built = fuzz_cases.BuiltFuzz(module_workspace, "wrong_override")

    def bare(*jars):
        classpath = os.pathsep.join(map(str, [built.jar, *jars]))
        command = [built.java, "-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={tmp_path}", "-cp", classpath, "tlc2.TLC"]
        return subprocess.run([*command, name], cwd=tmp_path, capture_output=True, text=True).stdout

    assert "is false" in bare(built.runfiles / "_main/overrides.jar")
    assert "No error has been found" in bare()


def test_a_rare_fault_of_a_twin_is_found_with_its_weight_and_missed_without(tested):
    finding = only_finding(tested["//:rare_weighted"])
    assert (finding["term"], finding["expected"], finding["actual"]) == ("Sums!Op7(3, -3)", "0", "1")
    assert tested["//:rare_unweighted"].result["verdict"] == "passed"


def test_a_known_difference_is_counted_and_not_reported(tested):
    outcome = tested["//:rare_known"]
    assert outcome.result["verdict"] == "passed", outcome.log
    assert outcome.result["metrics"]["known_differences"]["rare-sum"] > 0
    assert raises(outcome.result, "known_differences")
    assert "The known difference `rare-sum` explains" in outcome.log


@pytest.mark.parametrize(("name", "operators"), [("inline", 1), ("recursion", 22)])
def test_a_right_library_passes_with_every_operator_compared(tested, name, operators):
    result = tested[f"//:{name}"].result
    assert (result["verdict"], len(result["metrics"]["operators"])) == ("passed", operators)
    assert {each["typed_by"] for each in result["operators"].values()} == {"annotation"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("mostly_undefined", "of TLC's 100 cases could be compared"), ("hangs", "TLC did not answer within")],
)
def test_a_run_that_shows_too_little_is_incomplete(tested, name, cause):
    outcome = tested[f"//:{name}"]
    assert (outcome.status, outcome.result["verdict"]) == ("FAILED", "incomplete")
    assert cause in outcome.result["summary"]


def test_each_refusal_names_the_operator_and_the_reason(tested):
    for name, reason in fuzz_cases.REFUSALS.items():
        assert f"Lists!{name} is refused: {reason}" in tested.output
    assert "Lists.tla:19:1: Lists!Logged is refused" in tested.output
    assert "Sums!Op0 is refused: shadow/Integers.tla overrides the standard module Integers" in tested.output


LIBRARY_FILE = """[generator]
kind = "expr"
classpath = ["first"]
custom_operators = [{ module = "Sums", link = "diff", tlc_module = "Twin", operators = ["Op7"] }]
max_nodes = 1
machine_percent = 0
"""


def test_a_campaign_survives_a_kill_and_refuses_a_changed_library(tested, module_workspace, formal):
    module_workspace.write({"sums.toml": LIBRARY_FILE})
    assert "Sums!Op7: (Int, Int) => Int" in formal("fuzz", "init", "--library=sums.toml").stdout
    progress = module_workspace.root / "corpus/progress.json"
    with formal.start("fuzz", "run") as endless:
        while not progress.exists():
            assert endless.poll() is None, endless.communicate()
            time.sleep(0.02)
        endless.kill()
    saved = json.loads(progress.read_text())["cases"]
    cases = max(saved, 2000) + 500
    resumed = formal("fuzz", "run", f"--cases={cases}", "--format=json", exits=1)
    assert f"Going on after {saved:,} cases" in resumed.stderr
    result = json.loads(resumed.stdout)
    assert result["metrics"]["cases"] == sum(result["metrics"]["judgements"]["tlc"].values()) == cases
    [finding] = result["findings"]
    assert "actual == Sums!Op7(3, -3)" in formal("fuzz", "print", finding["name"]).stdout

    module_workspace.append("corpus/tla/1/Twin.tla", "edited")
    module_workspace.write({"corpus/config.toml": module_workspace.read("corpus/config.toml").replace("Op7", "Op8")})
    for command in ("run", "print"):
        refusal = formal("fuzz", command, exits=2).stderr
        for change in ("source tla/1/Twin.tla was edited", "Sums!Op7 was removed", "Sums!Op8 was added"):
            assert change in refusal


def test_a_campaign_starts_from_a_target(tested, module_workspace, formal):
    made = formal.json("fuzz", "init", "--corpus=from_target", "--library=//:rotate")
    assert made["operators"]["Lists!Rotate"]["signature"] == "(Seq(a)) => Seq(a)"
    assert (module_workspace.root / "from_target/tla/2/overrides.jar").is_file()


@checkers.needs("apalache")
def test_apalache_types_operators_and_is_compared(workspace):
    build = fuzz_cases.LOADS + fuzz_cases.library("bare", ["M!Single", "M!Half"], ["M.tla"])
    build += target("tla_fuzz", "t", library=":bare", cases=24, apalache_percent=100, max_nodes=1, machine_percent=0)
    operators = CYCLE + "Single(e) == {e}\nHalf(n) == n \\div 2"
    workspace.write(fuzz_cases.files() | {"BUILD.bazel": build, "M.tla": module(operators)})
    result = workspace.test("//:t", NO_NETWORK, check=True)["//:t"].result
    assert result["operators"]["M!Half"]["signature"] == "(Int) => Int"
    assert result["operators"]["M!Single"]["typed_by"] == "apalache"
    assert result["bounds"]["checkers"] == ["tlc", "apalache"]


@checkers.needs("apalache")
def test_a_recursive_operator_is_withheld_from_apalache(workspace):
    down = fuzz_cases.library(
        "down", ["Lists!Down"], ["Lists.tla"], link="instance", types={"Lists!Down": "Int => Int"}
    )
    build = fuzz_cases.LOADS + down + fuzz_cases.fuzz("t", library=":down", cases=4, apalache_percent=1)
    workspace.write(fuzz_cases.files() | {"BUILD.bazel": build})
    assert raises(workspace.test("//:t", NO_NETWORK)["//:t"].result, "withheld_from_apalache")


@checkers.needs("apalache")
def test_apalache_does_not_vouch_for_a_twin_that_tlc_cannot_evaluate(workspace):
    operators = [f"Sums!{name}" for name in fuzz_cases.MANY[:4]]
    twin = fuzz_cases.SUMS.replace("Op0(a, b) == a + b", r"Op0(a, b) == CHOOSE n \in Int : n = a + b")
    build = fuzz_cases.LOADS + fuzz_cases.library("sums", operators, ["first"], link="diff", tlc_module="Twin")
    build += fuzz_cases.fuzz("t", library=":sums", cases=60, apalache_percent=100, max_nodes=1)
    workspace.write(fuzz_cases.files() | {"BUILD.bazel": build, "first/Twin.tla": module(twin, "Twin")})
    result = workspace.test("//:t", NO_NETWORK)["//:t"].result
    assert result["verdict"] == "incomplete"
    assert result["summary"].startswith("No compared case evaluated Sums!Op0. ")


@checkers.needs("apalache")
def test_an_apalache_that_gets_no_case_does_not_stand_in_for_an_override(workspace):
    build = fuzz_cases.LOADS + fuzz_cases.library("sums", ["Sums!Op0"], ["first"], link="instance")
    build += fuzz_cases.fuzz("t", library=":sums", cases=10, apalache_percent=1, max_nodes=1)
    workspace.write(fuzz_cases.files() | {"BUILD.bazel": build})
    result = workspace.test("//:t", NO_NETWORK)["//:t"].result
    assert "apalache" in [tool["name"] for tool in result["tools"]]
    assert result["bounds"]["checkers"] == ["tlc"]
    assert result["verdict"] == "incomplete"
    assert result["summary"].startswith("The link is `instance`, but TLC loaded no Java override")
