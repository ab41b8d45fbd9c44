"""The P rules, on the real P. Faults of logs, and odd endings of the checker, are tested in the crate formal-p."""

import json
import os
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

import pytest

import checkers
from harness import REPO, Json, Tested, Workspace, raises
from p_cases import BUSY_TEST, CASES, FAULTY, IDLE_TEST, LOADS, PROGRAM, WATCHED
from tla_cases import selecting, target

pytestmark = checkers.needs("p")

KNOWN_FAULTS = {each["name"]: each for each in tomllib.loads((REPO / "tools/p/known_faults.toml").read_text())["fault"]}


@pytest.fixture(scope="module")
def tested(module_workspace: Workspace) -> Tested:
    """Runs every case at once."""
    module_workspace.copy(REPO / "e2e/p", "p")
    build = LOADS + target("p_library", "cases", srcs=["Cases.p", "Foreign.cs"])
    build += target("p_library", "bank", srcs=["Bank.p"])
    for name, case in CASES.items():
        build += case.target(name)
        module_workspace.write({f"p/{file}": text for file, text in case.logs.items()})
    build += selecting("p_check", "chosen", srcs=["Watched.p"], deps=[], schedules=2, test_cases=["tc"], expect="pass")
    module_workspace.write(
        {"p/Watched.p": WATCHED.replace("Busy observes eSent", "Busy observes eSent, eNever") + BUSY_TEST}
    )
    for name, fault in KNOWN_FAULTS.items():
        module_workspace.write({f"p/{name}.p": (REPO / "tools/p" / fault["probe"]).read_text()})
        build += target("p_check", name, srcs=[f"{name}.p"], schedules=1)
    module_workspace.write({"p/BUILD.bazel": build, "p/closes_twice.sh": PROGRAM})
    for package, (files, _) in FAULTY.items():
        module_workspace.write({f"{package}/{file}": text for file, text in files.items()})
        module_workspace.write({f"{package}/BUILD.bazel": LOADS + target("p_library", "lib", srcs=list(files))})
    return module_workspace.test("//...")


def violations(result: Json) -> list[str]:
    return [":".join(each.values()) for each in result["violations"]]


def edit(workspace: Workspace, name: str, old: str, new: str) -> None:
    assert old in workspace.read(name)
    workspace.write({name: workspace.read(name).replace(old, new)})


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested: Tested, name: str) -> None:
    case, outcome = CASES[name], tested[f"//p:{name}"]
    assert outcome.status == ("PASSED" if case.verdict == "passed" else "FAILED")
    for run in outcome.runs:
        assert (run.result["verdict"], violations(run.result)) == (case.verdict, list(case.violations)), run.log
        for phrase in case.says:
            assert phrase in run.log
        assert all(raises(run.result, caveat) for caveat in case.raises)


def test_a_pass_names_the_events_that_no_spec_was_given(tested: Tested) -> None:
    assert tested["//p:chosen"].status == "PASSED"
    assert tested["//p:chosen"].result["summary"].endswith(" No spec was given eNever.")


@pytest.mark.parametrize("name", KNOWN_FAULTS)
def test_a_known_fault_gives_no_wrong_verdict(tested: Tested, name: str) -> None:
    statuses = {(each["name"].split("_")[0], each["status"]) for each in tested[f"//p:{name}"].result["properties"]}
    assert statuses == {("tcWrong", "violated"), ("tcRight", "holds")}


@pytest.mark.parametrize("package", FAULTY)
def test_a_faulty_library_fails_at_workspace_positions(
    tested: Tested, module_workspace: Workspace, package: str
) -> None:
    for error in FAULTY[package][1]:
        assert f"\n{error}" in tested.output
    assert not (module_workspace.root / f"bazel-bin/{package}/lib.p_model/Model.dll").exists()


def test_shards_split_the_schedules_and_draw_their_own(tested: Tested) -> None:
    results = [run.result for run in tested["//p:exact_name"].runs]
    assert [(each["bounds"]["schedules"], each["bounds"]["seed"]) for each in results] == [(3, 1), (2, 1000004)]
    assert [each["metrics"]["schedules"] for each in results] == [9, 6]
    assert list(results[0]["metrics"]["test_cases"]) == ["tcFine", "tcSizes___size_1", "tcSizes___size_2"]


def test_the_page_has_a_lane_for_each_machine_and_keeps_the_last_events(tested: Tested) -> None:
    def page(name: str) -> Any:
        html = tested[f"//p:{name}"].outputs["trace.html"].decode()
        return json.loads(re.findall(r'id="data">(.*?)</script>', html, re.DOTALL)[0])

    def value_after(steps: list[Any], name: str) -> Any:
        text = ""
        for start, end, middle in (edits[name] for _, _, edits in steps if name in edits):
            text = text[:start] + middle + text[len(text) - end :]
        return json.loads(text)

    rare, endless = page("many_schedules"), page("never_cools")
    assert rare["lanes"]["names"] == ["Rare(1)"]
    assert rare["lanes"]["misfits"][0].endswith("'Fake' </script>")
    assert value_after(rare["trace"]["steps"], "Rare(1)")["drawn"] == [True] * 6
    assert 490 <= len(endless["trace"]["steps"]) <= 501
    assert value_after(endless["trace"]["steps"][:1], "Cools") == {"state": {"#model": "Hot"}}


def test_a_rejected_log_is_named_in_the_result_and_a_programs_is_kept(tested: Tested) -> None:
    rejection = tested["//p:log_overdrawn"].result["rejection"]
    assert (rejection["key"], rejection["event"]["path"], rejection["event"]["line"]) == ("b", "p/spent.ndjson", 2)
    assert [name for name in tested["//p:log_of_program"].outputs if "seed" in name] == ["traces/seed_2/stdout"]


def test_a_schedule_replays_until_the_model_changes(tested: Tested, module_workspace: Workspace) -> None:
    replayed = module_workspace.bazel("run", "//p:many_schedules.replay", check=False)
    assert replayed.exit_code == 1
    assert "Rare(1) prints all heads" in replayed.stdout
    assert "REJECTED: This schedule of tcFineButRare has a safety bug" in replayed.stdout
    shutil.rmtree(os.path.dirname(re.findall("Step through it in (.*)", replayed.stdout)[0]))

    # P takes a schedule that stops short for one that ends, and would report the hot spec.
    schedule = tested["//p:never_cools"].outputs["tcNeverCools.schedule"].decode()
    module_workspace.write({"short.schedule": "\r\n".join(schedule.splitlines()[:10])})
    short = module_workspace.bazel("run", "//p:many_schedules.replay", "--", "short.schedule", check=False)
    assert short.exit_code == 2
    assert "follows 7 of the schedule's 7 steps without a bug, and then goes another way" in short.stdout
    shutil.rmtree(os.path.dirname(re.findall("Step through it in (.*)", short.stdout)[0]))


def test_a_comment_reruns_nothing_and_a_deleted_file_leaves_nothing_behind(
    tested: Tested, module_workspace: Workspace
) -> None:
    edit(module_workspace, "p/Cases.p", "One schedule in 64", "About one schedule in 64")
    edit(module_workspace, "foreign/BUILD.bazel", "['A.p']", "['A.p', 'Now.cs']")
    foreign = "static partial class GlobalFunctions { public static PChecker.Runtime.Values.PInt Now(object _) => 1; }"
    module_workspace.write({"foreign/Now.cs": "namespace PImplementation; public " + foreign})
    assert module_workspace.test("//p:one_schedule", "//foreign:lib", check=True)["//p:one_schedule"].cached
    edit(module_workspace, "foreign/BUILD.bazel", ", 'Now.cs'", "")
    assert FAULTY["foreign"][1][0] in module_workspace.bazel("build", "//foreign:lib", check=False).output


def test_a_handler_that_never_returns_is_incomplete(tested: Tested, module_workspace: Workspace) -> None:
    module_workspace.append("p/BUILD.bazel", target("p_check", "spins", deps=[":cases"], test_cases=["tcSpins"]))
    spins = module_workspace.test("//p:spins", "--test_timeout=6")["//p:spins"]
    assert spins.result["verdict"] == "incomplete"
    assert "tcSpins did not finish" in spins.log
    assert "ran out of time" in spins.log


def test_attributes_are_checked(tested: Tested, module_workspace: Workspace) -> None:
    wrong: dict[str, Json] = {
        '`expect` is "invariant", but must be': {"expect": "invariant"},
        "`strategy_bound` has no effect on the strategy `random`": {"strategy_bound": 3},
        "`schedules` is 0, but must be at least 1": {"schedules": 0},
        "needs PEx, which P's release lacks": {"engine": "pex"},
        "needs UCLID5, which P's release lacks": {"engine": "pverifier"},
    }
    build = "".join(target("p_check", f"t{n}", srcs=["A.p"], **each) for n, each in enumerate(wrong.values()))
    module_workspace.write({"wrong/BUILD.bazel": LOADS + build, "wrong/A.p": ""})
    output = module_workspace.bazel("build", "--nobuild", "--keep_going", "//wrong:all", check=False).output
    assert [message for message in wrong if message not in output] == []


def own_engine(name: str, **attributes: object) -> str:
    """The start of a BUILD file whose `:toolchain` brings that engine."""
    engines = "@rules_formal//toolchains/p_engines"
    build = (
        LOADS + f'load("{engines}:defs.bzl", "{name}_toolchain")\n' + target(f"{name}_toolchain", "own", **attributes)
    )
    return build + target("toolchain", "toolchain", toolchain=":own", toolchain_type=f"{engines}:{name}_type")


@pytest.mark.skipif(not os.getenv("RULES_FORMAL_TEST_PEX"), reason="RULES_FORMAL_TEST_PEX does not name a jar of PEx")
def test_pex(module_workspace: Workspace) -> None:
    module_workspace.copy(REPO / "examples/p", "pex")
    module_workspace.copy(REPO / "e2e/p", "pex")
    shutil.copy(os.environ["RULES_FORMAL_TEST_PEX"], module_workspace.root / "pex/pex.jar")
    build = own_engine("pex", jar="pex.jar")
    lock: Json = {"engine": "pex", "srcs": ["Lock.p", "Specs.p", "Tests.p"]}
    small: Json = {"engine": "pex", "srcs": ["Exhaustive.p"]}
    build += target("p_check", "sound", test_cases=["tcSound"], **lock)
    build += target("p_check", "controls", test_cases=["tcEager", "tcForgetful"], **lock)
    build += target("p_check", "idle", engine="pex", srcs=["Idle.p"])
    build += target("p_check", "small", max_steps=50, **small)
    module_workspace.write({"pex/BUILD.bazel": build, "pex/Idle.p": WATCHED + IDLE_TEST})
    tested = module_workspace.test("//pex:all", "--extra_toolchains=//pex:toolchain")

    assert tested["//pex:sound"].status == "PASSED"
    assert tested["//pex:sound"].result["bounds"]["scope"] == "every_reachable_state"
    assert violations(tested["//pex:controls"].result) == ["safety:MutualExclusion", "liveness:EveryoneIsServed"]
    assert "Machine by machine" in tested["//pex:controls"].log
    statuses = [each["status"] for each in tested["//pex:small"].result["properties"]]
    assert statuses == ["violated", "violated", "violated", "unknown", "violated", "violated"]
    assert "Doubt `idle_spec`: Idle observed no event in tc." in tested["//pex:idle"].result["summary"]
    assert raises(tested["//pex:sound"].result, "atomic_handlers")
    assert "Busy observed" not in tested["//pex:idle"].log


def test_a_proof_knows_which_specs_are_idle_or_lack_a_handler(tested: Tested, module_workspace: Workspace) -> None:
    """Writing the queries needs no UCLID5, so an empty file stands in for it."""
    build = own_engine("uclid", jars=["none.jar"]) + target("p_check", "t", engine="pverifier", srcs=["A.p"])
    module_workspace.write({"watched/BUILD.bazel": build, "watched/none.jar": "", "watched/A.p": WATCHED})
    module_workspace.bazel("build", "//watched:t", "--extra_toolchains=//watched:toolchain")
    proof = json.loads(module_workspace.read("bazel-bin/watched/t.p_model/proof.json"))
    assert [spec["name"] for spec in proof["idle_specs"]] == ["Idle"]
    assert [(state["name"], event) for state, event in proof["unhandled"]] == [("Busy.Done", "eSent")]


@pytest.mark.skipif(
    not os.getenv("RULES_FORMAL_TEST_UCLID"), reason="RULES_FORMAL_TEST_UCLID names no directory of jars"
)
def test_pverifier(module_workspace: Workspace) -> None:
    module_workspace.copy(Path(os.environ["RULES_FORMAL_TEST_UCLID"]), "proofs/lib")
    jars = sorted(f"lib/{jar.name}" for jar in (module_workspace.root / "proofs/lib").glob("*.jar"))
    sound = (REPO / "e2e/p/Counter.p").read_text()
    models = {
        "sound": sound,
        "not_kept": sound.replace("count + 1", "count - 1"),
        # P itself reports this one as verified.
        "false_at_first": sound.replace("c.count == 0", "c.count == -1"),
        "contradictory": sound + "init-condition false;",
        "mistranslated": sound.replace("count = count + 1;", "Up(); return; Up();").replace("var ", "fun Up() {} var "),
    }
    build = own_engine("uclid", jars=jars)
    for name, text in models.items():
        build += target("p_check", name, engine="pverifier", srcs=[f"{name}.p"])
        module_workspace.write({f"proofs/{name}.p": text})
    module_workspace.write({"proofs/BUILD.bazel": build})
    tested = module_workspace.test("//proofs:all", "--extra_toolchains=//proofs:toolchain")

    assert tested["//proofs:sound"].status == "PASSED"
    assert "takes on trust: what is stated at proofs/sound.p:13:1" in tested["//proofs:sound"].log
    assert violations(tested["//proofs:not_kept"].result) == ["invariant:natural"]
    assert "not_kept.p:9:8: natural can break here" in tested["//proofs:not_kept"].log
    assert "false_at_first.p:15:1: natural may be false in the initial state" in tested["//proofs:false_at_first"].log
    assert tested["//proofs:contradictory"].result["verdict"] == "incomplete"
    assert "PVerifier loses what a machine's own function does" in tested.output
    assert "PVerifier would go on after this statement" in tested.output
