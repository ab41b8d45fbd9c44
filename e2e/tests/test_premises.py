"""source_premise_check, in one workspace and one Bazel command. PREMISE_SEEDS sets how many methods are generated."""

import os
import subprocess
from collections import Counter

import pytest

import premise_cases
import premise_generator
from harness import REPO, raises

SEEDS = int(os.environ.get("PREMISE_SEEDS", "60"))
WRITTEN = {language: premise_cases.read(language) for language in premise_cases.EXTENSIONS}
GENERATED = {language: premise_generator.cases(language, SEEDS) for language in WRITTEN}

CSHARP_PROGRAM = """
load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")
csharp_binary(name = "program", srcs = ["Program.cs"], flags = ["-warn:0"])
"""

MISUSE = """
load("@rules_formal//rules:defs.bzl", "source_premise_check", "source_set", "tla_binding")

source_set(name = "code", srcs = ["Shop.java"])
tla_binding(name = "links", module = "Shop.tla", sources = [":code"])
tla_binding(name = "broken", module = "Shop.tla", sources = [":code"], required = ["shop::gone"])
GOOD = {"id": "good", "kind": "guarded-field", "binding": "shop::served", "guard": "this"}
BAD = {"id": "bad", "kind": "guarded-field", "binding": "shop::served", "guard": "other"}
ODD = {"id": "odd", "kind": "guarded-field", "binding": "shop::served"}
GATE = {"kind": "balanced-gate", "binding": "shop::serve", "storage": "tills", "gate": "acquire", "effect": "release"}
source_premise_check(name = "balanced", binding = ":links", premises = [GATE | {"id": "tills"}])
source_premise_check(name = "rejected", binding = ":links", premises = [GOOD, BAD])
source_premise_check(name = "other", binding = ":links", premises = [GOOD, BAD], expect = "premise:good")
source_premise_check(name = "undecided", binding = ":links", premises = [BAD, ODD], expect = "premise:bad")
source_premise_check(name = "unbound", binding = ":broken", premises = [GOOD])
source_premise_check(name = "twice", binding = ":links", premises = [GOOD, GOOD])
source_premise_check(name = "none", binding = ":links", premises = [])
"""
MISUSED = ["rejected", "other", "undecided", "unbound", "twice", "none"]


def program(language):
    runtime = premise_generator.runtime(language, GENERATED[language])
    return premise_cases.source(("using System;" if language == "csharp" else "") + runtime, GENERATED[language])


@pytest.fixture(scope="module")
def tested(module_workspace):
    for language, (shared, written) in WRITTEN.items():
        shared += premise_generator.runtime(language, GENERATED[language])
        extra = CSHARP_PROGRAM if language == "csharp" else ""
        premise_cases.declare(module_workspace, language, shared, written + GENERATED[language], extra)
    module_workspace.copy(REPO / "examples/premises", "shop")
    shop = module_workspace.read("shop/Shop.java").replace("int served;", "int served; final Object other = 1;")
    module_workspace.write({"shop/Shop.java": shop})
    module_workspace.write({"csharp/Program.cs": program("csharp"), "shop/BUILD.bazel": MISUSE})
    checks = [f"//{language}:check" for language in WRITTEN] + [f"//shop:{name}" for name in [*MISUSED, "balanced"]]
    return module_workspace.test("--test_output=summary", "//csharp:program", *checks)


def judged(tested, language):
    result = tested[f"//{language}:check"].result
    assert result["premises"], result["diagnostics"]
    return {each["id"]: each for each in result["premises"]}


@pytest.mark.parametrize("language", WRITTEN)
def test_each_written_case_gets_its_verdict_and_its_reason(language, tested):
    premises, wrong = judged(tested, language), []
    for case in WRITTEN[language][1]:
        verdict, diagnostics = premises[case.id]["verdict"], premises[case.id]["diagnostics"]
        # The lines of code that a message quotes must not stand in for its reason.
        reasons = [line.split(" | ")[0] for each in diagnostics for line in each["message"].splitlines()]
        if verdict != case.verdict or case.message not in " ".join(reasons):
            wrong.append(f"{case.id}: {verdict}, not {case.verdict} {case.message}: {reasons}")
    assert not wrong, "\n".join(wrong)


def run_exhaustively(language, workspace, directory):
    file = directory / f"main.{premise_cases.EXTENSIONS[language]}"
    file.write_text(program(language))
    commands = {
        "csharp": [[workspace.root / "bazel-bin/csharp/program"]],
        "go": [["go", "run", "-gcflags=-N -l", file]],
        "java": [["java", "-XX:TieredStopAtLevel=1", file]],
        "rust": [["rustc", "--edition=2024", "-Awarnings", file], [directory / "main"]],
    }
    env = os.environ | {"CGO_ENABLED": "0", "GOTOOLCHAIN": "local"}
    for command in commands[language]:
        done = subprocess.run(command, cwd=directory, env=env, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr[:3000]
    return {tuple(line.split(":")) for line in done.stdout.splitlines()}


@pytest.mark.parametrize("language", WRITTEN)
def test_no_run_of_a_generated_method_contradicts_a_pass(language, tested, module_workspace, tmp_path):
    premises, cases = judged(tested, language), {case.id: case for case in GENERATED[language]}
    runs = run_exhaustively(language, module_workspace, tmp_path)
    assert {name for name, _ in runs} == set(cases)
    broken = {name: log for name, log in runs if premise_generator.breaks_rule(cases[name], log)}
    assert [(cases[name].code, log) for name, log in broken.items() if premises[name]["verdict"] == "passed"] == []

    counts = Counter((case.premise["kind"], premises[name]["verdict"], name in broken) for name, case in cases.items())
    print(language, sorted(counts.items()))
    for kind in ["guarded-effect", "balanced-gate"]:
        assert counts[kind, "passed", False] >= SEEDS / 6
        assert counts[kind, "rejected", True] >= SEEDS / 12


def test_a_rejection_shows_its_path_line_by_line(tested):
    check = tested["//shop:rejected"]
    assert (check.status, check.result["violations"]) == ("FAILED", [{"kind": "premise", "name": "bad"}])
    assert [each["status"] for each in check.result["properties"]] == ["holds", "violated"]
    lines = [" ".join(line.split()) for line in check.log.splitlines()]
    assert any(line.startswith("shop/Shop.java:") and line.endswith("touches the field | served++;") for line in lines)


@pytest.mark.parametrize(
    ("name", "verdict", "message"),
    [
        ("other", "rejected", "it expects premise:good, and found premise:bad"),
        ("undecided", "incomplete", "it needs `guard`"),
        ("unbound", "incomplete", "//shop:broken does not pass"),
    ],
)
def test_only_the_expected_violation_meets_a_control(name, verdict, message, tested):
    check = tested[f"//shop:{name}"]
    assert (check.status, check.result["verdict"]) == ("FAILED", verdict)
    assert message in check.log


@pytest.mark.parametrize("message", ['`premises` has the id "good" twice', "must be a list of dicts, and not empty"])
def test_a_faulty_list_of_premises_fails_the_build(message, tested):
    assert message in tested.stderr


def test_a_pass_says_that_the_gate_itself_is_not_checked(tested):
    assert raises(tested["//shop:balanced"].result, "gate_trusted")
