"""The Dafny rules on the real Dafny and Z3. Each file costs a start of Dafny, so checks share libraries."""

import json
import re
import tomllib

import pytest

import checkers
from harness import REPO, raises
from remote_module import run_tests
from tla_cases import NO_NETWORK, target

pytestmark = checkers.needs("dafny")

LOADS = 'load("@rules_formal//rules:dafny.bzl", "dafny_check", "dafny_library", "dafny_oracle", "dafny_oracle_check")\n'
KNOWN_FAULTS = {
    each["name"]: each for each in tomllib.loads((REPO / "tools/dafny/known_faults.toml").read_text())["fault"]
}
FINDINGS = {
    "assume": ["Assumes", "InConstant", "SuchThat"],
    "axiom": ["Axiom", "AtAxiom"],
    "unverified": ["Unverified", "Selective", "Disguised"],
    "extern": ["Extern"],
    "bodiless": ["Bodiless", "Conjured", "Forall", "Loop"],
    "termination": ["Forever", "Open"],
    "expect": ["Expects"],
    "contradiction": ["Vacuous", "Selective"],
}
TRUSTED = {f"{kind}:Trusting.{name}": "Reviewed." for kind, names in FINDINGS.items() for name in names}
TRUSTED["bodiless:Instance.Hypothesis"] = "Reviewed."

FILES = {
    "Only.dfy": "lemma {:only} Chosen() ensures 1 < 2 {}\nlemma Skipped() ensures false {}\n",
    "Options.dfy": 'module {:options "/noVerify"} M { lemma L() ensures false {} }\n',
    "dfyconfig.toml": "[options]\nno-verify = true\n",
    "lib/False.dfy": "\ufeff// A comment.\r\n\r\nmodule False {\r\n  /* é𝄞 */ lemma Wrong() ensures 1 > 2 {}\r\n}",
    "Base.dfy": "module Base { function Double(x: nat): nat { x + x } }\n",
    "Other.dfy": "module Other { lemma Easy(x: nat) ensures x + 1 > 0 {} }\n",
    "Top.dfy": "module Top { import Base lemma Even(x: nat) ensures Base.Double(x) % 2 == 0 {} }\n",
    # Dafny verifies each of these two, although the second makes the first one's lemmas false.
    "Early.dfy": (
        "module M { const c := 1 }\nimport opened M\nlemma One() ensures c == 1 {}\n"
        "trait T { function F(): int decreases 1 }\nfunction G(t: T): int decreases 0 { t.F() + 1 }\n"
    ),
    "Late.dfy": (
        'include "Early.dfy"\nconst c := 2\nclass C extends T { function F(): int decreases 1 { G(this) } }\n'
        "lemma Absurd() ensures false { One(); }\n"
    ),
    # A solver can show that this is a prime only by failing to factor it.
    "Endless.dfy": (
        'lemma {:resource_limit "0"} {:timeLimit 1} IsPrime(a: bv128, b: bv128)\n'
        f"  requires 1 < a < {2**64} && 1 < b < {2**64}\n  ensures a * b != {2**107 - 1}\n{{}}\n"
    ),
    "Absurd.dfy": "lemma Positive(n: nat) ensures n + 1 > 0 { if n + 1 <= 0 { assert n < 0; } }\n",
    "Mistyped.dfy": '// A comment.\n\nfunction F(): int { "one" }\n',
    "Outside.dfy": '\ninclude "Base.dfy"\n',
} | {f"{name}.dfy": (REPO / "tools/dafny" / fault["probe"]).read_text() for name, fault in KNOWN_FAULTS.items()}
CASE = {"sorted": [1, 2**80], "tree": "Leaf", "text": "a\"'\n😀", "pair": [True, "Green"], "scale": {"Some": [-3]}}
UNSEARCHED = ["--warn-contradictory-assumptions=false"]


def check(name, **attributes):
    return target("dafny_check", name, **attributes)


def compared(name, fault, **attributes):
    program = {"driver": "driver.py", "args": [fault]} if fault else {}
    return target("dafny_oracle_check", name, oracle=":mix", case_timeout=120, **program, **attributes)


BUILD = [
    target("dafny_library", "trusting", srcs=["Trusting.dfy"], tags=["manual"]),
    check("unlisted", deps=[":trusting"]),
    check("listed", deps=[":trusting"], trusted=TRUSTED | {"Gone": "Stale."}),
    check("only", srcs=["Only.dfy"], trusted={"Chosen": "Please."}),
    check("options", srcs=["Options.dfy"], expect="rejected"),
    target("dafny_library", "false", srcs=["lib/False.dfy"], tags=["manual"]),
    target(
        "genrule",
        "generate",
        outs=["User.dfy"],
        cmd="""echo 'include "lib/False.dfy" function Use(): nat { False.Wrong(); -1 }' >$@""",
    ),
    target("dafny_library", "user", srcs=["User.dfy"], deps=[":false"], tags=["manual"]),
    check("on_false", deps=[":user"]),
    check("control", deps=[":user"], expect="proof:False.Wrong"),
    target("dafny_library", "other", srcs=["Other.dfy"], tags=["manual"]),
    target("dafny_library", "sound", srcs=["Base.dfy", "Top.dfy"], deps=[":other"], tags=["manual"]),
    check("passes", deps=[":sound"]),
    check("repeats", srcs=["Top.dfy"], deps=[":sound"]),
    check("arguments", deps=[":sound"], args=["--no-verify"]),
    check("exhausted", deps=[":other"], resource_limit=1, expect="rejected"),
    check("seeded", deps=[":other"], seeds=2),
    check("unsearched", deps=[":other"], dafny_flags=UNSEARCHED),
    check(
        "unsearched_accepted", deps=[":other"], dafny_flags=UNSEARCHED, accept={"unsearched_contradictions": "Easy."}
    ),
    check("by_contradiction", srcs=["Absurd.dfy"]),
    *(check(name, srcs=[f"{name}.dfy"], dafny_flags=fault.get("flags", [])) for name, fault in KNOWN_FAULTS.items()),
    check("captured", srcs=["Early.dfy", "Late.dfy"]),
    check("endless", srcs=["Endless.dfy"], deadline=4),
    target("dafny_library", "mistyped", srcs=["Mistyped.dfy"]),
    check("outside", srcs=["Outside.dfy"]),
    check("weakened", deps=[":other"], dafny_flags=["--filter-symbol=None"]),
    check("reread", srcs=["Base.dfy"], deps=[":other"], dafny_flags=["--function-syntax=3"]),
    target("dafny_oracle", "mix", srcs=["Shapes.dfy"], function="Shapes.Mix"),
    compared("csharp", None, csharp_srcs=["Shapes.cs"], csharp_method="Shapes.Mix"),
    compared("python", "none", cases=[CASE], ranges={"sorted": [-5, None]}),
    compared("utf16", "utf16"),
    compared("throws", "throws", expect="mismatch"),
    *(compared(fault, fault, expect="mismatch", samples=5) for fault in ("crashes", "chatters", "skips")),
    compared("unsorted", "none", cases=[CASE | {"sorted": [2, 1]}]),
    target("dafny_oracle_check", "unproved", deps=[":user"], function="Use", driver="driver.py", expect="rejected"),
]

# The verdict of each check, whether its test succeeds, and what its log must say.
OUTCOMES = {
    "unlisted": ("rejected", False, 'trusted = {"assume:Trusting.Assumes": "the reason"}', "p/Trusting.dfy:3:41: "),
    "listed": ("passed", True, "It takes on trust: ", "lists Gone, which matches no assumption"),
    "only": ("rejected", False, "p/Only.dfy:1:7: Chosen has {:only}, which turns other proofs off. Remove it."),
    "options": ("incomplete", False, "p/Options.dfy:1:", "unsupported in ':options' attributes"),
    "on_false": ("rejected", False, "p/lib/False.dfy:4:41: False.Wrong: a postcondition could not be proved"),
    "control": ("rejected", True, "This is the expected violation"),
    "passes": ("passed", True, "in 3 files. Nothing was taken on trust.", "the costliest proofs"),
    "repeats": ("passed", True, "in 3 files."),
    "arguments": ("incomplete", False, "--no-verify cannot reach Dafny"),
    "exhausted": ("incomplete", False, "p/Other.dfy:1:22: Other.Easy reached the resource limit of 1"),
    "seeded": ("passed", True, "and again under 2 seeds"),
    "unsearched": ("incomplete", False, "p/Other.dfy was not searched for contradictory assumptions"),
    "unsearched_accepted": ("passed", True, "Accepted doubt `unsearched_contradictions`"),
    "by_contradiction": ("passed", True, "No run reaches 1 obligation."),
    "captured": ("incomplete", False, "p/Early.dfy:3:21: `c` now means another", "G is now recursive through C.F"),
    "csharp": ("passed", True, "1,000 distinct generated inputs", "does not fit Int64"),
    "python": ("passed", True, "on 1 listed case and 1,000 distinct"),
    "utf16": ("rejected", False, 'Mix(sorted := [], tree := Leaf, text := "😀", pair := (false, Red), scale := None)'),
    "throws": ("rejected", True, "sorted := [0, 0], tree := Leaf", "an error: two is too many"),
    "crashes": ("incomplete", False, "the driver exited with 1", "out of luck"),
    "chatters": ("incomplete", False, "the driver answered `hello`"),
    "skips": ("incomplete", False, "only 0 of the 5 samples could be found", "too hard"),
    "unsorted": ("incomplete", False, "case 1 (sorted := [2, 1]", "does not meet the precondition"),
    "unproved": ("incomplete", False, "the oracle is not verified", "False.Wrong"),
}
BUILD_ERRORS = {
    "endless": "INCOMPLETE: p/Endless.dfy has no verdict. Dafny was stopped at its deadline of 4 seconds",
    "mistyped": "p/Mistyped.dfy:3:10: Function body type mismatch",
    "outside": "p/Outside.dfy:2:9: p/Base.dfy is in neither `srcs` nor `deps`",
    "weakened": "`dafny_flags` may not have --filter-symbol=None",
    "reread": "A file must mean the same wherever it is included",
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    module_workspace.copy(REPO / "e2e" / "dafny", "p")
    module_workspace.write({f"p/{name}": text for name, text in FILES.items()})
    module_workspace.write({"p/BUILD.bazel": LOADS + "".join(BUILD)})
    return module_workspace.test("//p:all", NO_NETWORK, "--output_groups=+formal_plan")


@pytest.mark.parametrize("name", OUTCOMES)
def test_outcome(tested, name):
    verdict, succeeds, *phrases = OUTCOMES[name]
    outcome = tested[f"//p:{name}"]
    assert outcome.runs, tested.output
    assert (outcome.result["verdict"], outcome.status) == (verdict, "PASSED" if succeeds else "FAILED"), outcome.log
    for phrase in phrases:
        assert phrase in outcome.log


@pytest.mark.parametrize("name", KNOWN_FAULTS)
def test_a_known_fault_gives_no_false_pass(tested, name):
    result = tested[f"//p:{name}"].result
    if "doubt" in KNOWN_FAULTS[name]:
        assert result["verdict"] == "incomplete"
        assert raises(result, "dafny_fault")
    else:
        false_members = set(re.findall(r"\bWrong\w*(?=\()", FILES[f"{name}.dfy"]))
        assert {each["name"] for each in result["violations"]} == false_members


def test_a_pass_states_its_bounds(tested):
    assert raises(tested["//p:listed"].result, "abstract_hypothesis")
    assert raises(tested["//p:by_contradiction"].result, "unreachable_obligations")
    assert raises(tested["//p:csharp"].result, "skipped_inputs")
    assert raises(tested["//p:python"].result, "untried_inputs")


@pytest.mark.parametrize("name", BUILD_ERRORS)
def test_build_error(tested, name):
    assert BUILD_ERRORS[name] in tested.output
    assert f"//p:{name}" not in {label for label, outcome in tested.tests.items() if outcome.runs}


def test_the_audit_finds_each_assumption_and_no_other(tested, module_workspace):
    found = {f"{each['kind']}:{each['name']}" for each in tested["//p:listed"].result["assumptions"]}
    assert found == set(TRUSTED)
    violated = {each["name"] for each in tested["//p:unlisted"].result["violations"]}
    assert violated == {key.partition(":")[2] for key in TRUSTED}
    plan = json.loads(module_workspace.read("bazel-bin/p/listed.plan.formal.json"))
    assert "axiom:Trusting.Axiom is not proved: Reviewed." in plan["assumptions"]


def test_a_result_names_its_tools_and_its_costliest_proofs(tested):
    result = tested["//p:passes"].result
    assert [tool["name"] for tool in result["tools"] if tool["version"] and tool["sha256"]][:2] == ["dafny", "z3"]
    costs = [proof["resources"] for proof in result["costliest_proofs"]]
    assert len(costs) == 3
    assert costs == sorted(costs, reverse=True)
    assert sum(costs) == result["metrics"]["resources"]


@pytest.mark.usefixtures("tested")
def test_an_edit_verifies_only_the_file_and_its_dependents_again(module_workspace):
    module_workspace.write(
        {
            "p/Base.dfy": FILES["Base.dfy"].replace("x + x", "x + x + 1"),
            "p/Other.dfy": "// New lines of comments\n\n" + FILES["Other.dfy"],
        }
    )
    build = run_tests(module_workspace, "//p:passes", "//p:repeats", NO_NETWORK)
    outputs = [path.rpartition("/")[2] for spawn in build.of_kind("DafnyVerify") for path in spawn.outputs]
    assert sorted(outputs) == ["Base.dfy.verified.json", "Top.dfy.verified.json"]
    assert build.tested["//p:passes"].result["violations"] == [{"kind": "proof", "name": "Top.Even"}]
