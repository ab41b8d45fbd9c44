"""Reviews, summaries and users' own tests, when things go wrong; and the report's page, in Chromium."""

import html
import json
import re
import shutil
import subprocess

import pytest

from formal_cli import LOADS, Formal, states
from test_evidence_walk import link
from test_trace_page import FLAGS, PROBE
from tla_cases import CYCLE, ENDLESS, module, selecting, target

MARKUP = "</style></script><img src=x>"


def own_test(name, script, expect="pass", **attributes):
    test = target("script_test", f"{name}_test", script=script, tags=["manual"], **attributes)
    return test + target("formal_evidence", name, test=f":{name}_test", claim=f"{name} {MARKUP}?", expect=expect)


def summary(name, **attributes):
    shared = {"sources": [":code"], "limits": ["Overflow."], "origin": "agent"}
    return target("tla_summary", name, module=f"{name.title()}.tla", method=f"{name}::f", **shared, **attributes)


FILES = {
    "code.rs": "fn inner(n: u8) -> u8 { n + 1 }\nfn outer(n: u8) -> u8 { inner(n) }\n",
    "Inner.tla": module(f"EXTENDS Naturals\n{link('inner::f', 'inner')}\nIn(a, b) == b = a + 1", "Inner"),
    "Outer.tla": module(f"EXTENDS Inner\n{link('outer::f', 'outer')}\nOut(a, b) == In(a, b)", "Outer"),
    "Stateful.tla": module(f"VARIABLE x\n{link('stateful::f', 'inner')}\nStep == x' = x", "Stateful"),
    "conflicted.decisions.jsonl": "<<<<<<< ours\n",
    "BUILD.bazel": LOADS
    + target("source_set", "code", srcs=["code.rs"])
    + summary("inner")
    + summary("outer", deps=[":inner"])
    + summary("stateful")
    + selecting(
        "tla_summary",
        "chosen",
        module="Inner.tla",
        method="inner::f",
        sources=[":code"],
        limits=["?"],
        inputs=["code.rs"],
    )
    + target("formal_review", "misspelt", claim="?", inputs=[":inner.links#inner::g"])
    + target("formal_review", "conflicted", claim="?", inputs=["code.rs"])
    + own_test(
        "passes",
        '[[ $# == 2 && $1 == "a b" && -f $2 && $MODE == quick ]]',
        args=["'a b'", "$(location code.rs)"],
        data=["code.rs"],
        env={"MODE": "quick"},
    )
    + own_test("fails", "echo FAIL: lost an update; exit 3")
    + own_test("control", "[[ a == b ]]", expect="rejected")
    + own_test("unexplained", "exit 3", expect="rejected")
    + own_test("throws", "python3 -c 'import missing'", expect="rejected")
    + own_test("crashes", "kill -9 $$", expect="rejected")
    + own_test("empty", "echo '<testsuites/>' > $XML_OUTPUT_FILE"),
}

# The test's status, the state that reports give, and a phrase of the test's log.
CASES = {
    "inner_test": ("FAILED", "pending", "is pending"),
    "chosen_test": ("FAILED", "pending", "Does In describe every call of inner?"),
    "outer_test": ("FAILED", "accepted", "rests on summaries that are not accepted: //p:inner"),
    "stateful_test": ("FAILED", "incomplete", "p/Stateful.tla:2:10: a summary's module has no variables"),
    "misspelt_test": ("FAILED", "incomplete", "has no link or bound symbol inner::g. Did you mean inner::f?"),
    "conflicted_test": ("FAILED", "incomplete", "p/conflicted.decisions.jsonl:1:1: a merge left a conflict"),
    "passes": ("PASSED", "passed", "//p:passes_test passed in one run"),
    "fails": ("FAILED", "rejected", "failed, with exit code 3"),
    "control": ("PASSED", "rejected", "A rejection is expected"),
    "unexplained": ("FAILED", "incomplete", "nothing shows that a test ran and failed"),
    "throws": ("FAILED", "incomplete", "ModuleNotFoundError"),
    "crashes": ("FAILED", "incomplete", "killed by signal 9"),
    "empty": ("FAILED", "incomplete", "ran no test case"),
}


@pytest.fixture(scope="module")
def formal(module_workspace):
    module_workspace.append(".bazelrc", "build --sandbox_default_allow_network=false")
    return Formal(module_workspace)


@pytest.fixture(scope="module")
def table(formal):
    formal.workspace.write({f"p/{name}": text for name, text in FILES.items()})
    formal.accept("//p:outer")
    tested = formal.workspace.test("//p:all", "--zip_undeclared_test_outputs")
    return tested, formal.json("report", "//p:all", "--output=page.html")


@pytest.mark.parametrize("name", CASES)
def test_each_test_and_the_report_agree_on_the_outcome(table, name):
    (tested, report), (status, state, phrase) = table, CASES[name]
    assert (tested[f"//p:{name}"].status, states(report)[name.removesuffix("_test")]) == (status, state)
    assert phrase in tested[f"//p:{name}"].log


def test_a_summary_is_current_once_all_beneath_it_are(formal, table):
    formal.accept("//p:inner")
    assert formal.workspace.test("//p:outer_test")["//p:outer_test"].status == "PASSED"


def test_nothing_is_recorded_that_cannot_be_judged(formal, table):
    for label, rationale, says in [
        ("//p:misspelt", "Fine.", "Did you mean inner::f?"),
        ("//p:passes", "Fine.", "is not a formal_review"),
        ("//p:all", "Fine.", "is a pattern"),
        ("//p:stateful", "...", "--rationale must say why"),
    ]:
        assert says in formal("review", "accept", label, "--rationale", rationale, exits=2).stderr
    recorded = {path.name.split(".")[0] for path in formal.workspace.root.glob("p/*.decisions.jsonl")}
    assert recorded <= {"conflicted", "inner", "outer"}


def test_the_page_puts_failures_first_shows_markup_as_text_and_filters(formal, table, tmp_path):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not on PATH")
    body = """const first = texts(".check h3")[0], filter = document.getElementById("filter");
        filter.value = "signal 9"; filter.dispatchEvent(new Event("input"));
        return [first, texts(".check:not([hidden]) .badge"), all("img, [src], link").length,
                all(".node[href]").map((node) => !!document.getElementById(node.hash.slice(1)))];"""
    page = tmp_path / "page.html"
    page.write_text(formal.workspace.read("page.html") + PROBE.replace("BODY", body), encoding="utf-8")
    command = [chromium, *FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    answer = json.loads(html.unescape(re.findall(r"<output>(.*)</output>", dom)[0]))
    assert answer == [f"fails {MARKUP}?", ["incomplete"], 0, [True] * len(answer[3])]
    assert answer[3]


def test_a_human_obligation_needs_a_human_and_two_branches_merge(formal):
    workspace = formal.workspace

    def git(*args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *args], cwd=workspace.root, check=True, capture_output=True)

    def decide(verb, *flags):
        answer = formal.json("review", verb, "//h:design", "--rationale=A test says so.", *flags)
        git("add", "h")
        git("commit", "-m", verb)
        return answer["review"]["status"]

    review = target("formal_review", "design", claim="Is it sound?", inputs=["design.md"])
    workspace.write({"h/BUILD.bazel": LOADS + review, "h/design.md": "One\nTwo\n"})
    git("init", "--initial-branch=ours")
    # Away from a terminal, the origin is `agent`.
    assert decide("accept") == "pending"
    git("checkout", "-b", "theirs")
    assert decide("reject", "--origin=human") == "rejected"
    git("checkout", "ours")
    assert decide("accept", "--origin=human") == "accepted"
    git("merge", "theirs")
    assert len(workspace.read("h/design.decisions.jsonl").splitlines()) == 3
    assert "is rejected" in workspace.test("//h:design_test")["//h:design_test"].log
    assert decide("accept", "--origin=human") == "accepted"
    workspace.write({"h/design.md": "\ufeffOne\r\nTwo"})
    workspace.test("//h:design_test", check=True)
    workspace.write({"h/design.md": "One\nThree\n"})
    assert "file h/design.md changed" in formal("status", "//h:all", exits=1).stdout


def test_a_timeout_asks_for_a_larger_budget_and_a_broken_model_voids_a_pass(formal):
    workspace = formal.workspace
    checks = target("tla_check", "endless", module="M.tla", init="Init", next="Next", size="small")
    checks += target("tla_check", "broken", module="B.tla", spec="Spec")
    workspace.write({"t/BUILD.bazel": LOADS + checks, "t/M.tla": module(ENDLESS), "t/B.tla": module(CYCLE, "B")})
    tested = workspace.test("//t:all", "--test_timeout=3,300,900,3600")
    assert tested["//t:broken"].status == "PASSED"
    workspace.write({"t/B.tla": module(CYCLE + "Oops == Nope", "B")})
    status = formal.json("status", "//t:all", exits=2)
    assert states(status) == {"endless": "incomplete", "broken": "incomplete"}
    assert "t/B.tla:10:9" in status["gaps"][0]
    assert [step["kind"] for step in status["next_steps"]] == ["build", "larger_budget"]
    assert status["next_steps"][1]["command"] == "bazel test //t:endless --test_timeout=300"
