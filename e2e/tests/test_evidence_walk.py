"""Walks one project through edits. After each, exactly the right things are stale, and exactly the right tests run."""

import json
import shutil
import zipfile
from dataclasses import dataclass, field
from itertools import pairwise

import pytest

from direct import BuiltCheck
from formal_cli import LOADS, Formal, states
from tla_cases import CYCLE, module, target, use_tlc

CODE = """struct Pool { free: u32 }
impl Pool {
    // Takes a permit.
    fn take(&mut self) { self.free = less(self.free); }
    fn describe(&self) -> &str { "a pool" }
}
fn less(n: u32) -> u32 { n - 1 }
"""


def link(name, symbol):
    return f"(* @link {json.dumps({'bind': [{'id': name, 'source': {'symbol': symbol}}]})} *)"


POOL = rf"""EXTENDS Less
CONSTANT Permits
VARIABLE free
(* All are free at first. *)
Init == free = Permits
{link("pool::take", "Pool::take")}
Take == free > 0 /\ Less(free, free')
Next == Take \/ (free = 0 /\ free' = Permits)
Bounded == free <= Permits
Plenty == free > 0"""
MODEL = {"module": "Pool.tla", "deps": [":less"]}
FILES = {
    "pool.rs": CODE,
    "Less.tla": module(f"EXTENDS Naturals\n{link('less::less', 'less')}\nLess(a, b) == b = a - 1", "Less"),
    "Pool.tla": module(POOL, "Pool"),
    "Pool.cfg": "INIT Init NEXT Next CONSTANT Permits = 2 INVARIANT Bounded\n",
    "M.tla": module(CYCLE),
    "BUILD.bazel": LOADS
    + target("source_set", "code", srcs=["pool.rs"])
    + target(
        "tla_summary", "less", module="Less.tla", sources=[":code"], method="less::less", limits=["0."], origin="agent"
    )
    + target("tla_binding", "links", sources=[":code"], **MODEL)
    + target("formal_review", "atomic", claim="Is take atomic?", inputs=[":links#pool::take"], origin="agent")
    + target("tla_check", "safety", claim="Bounded?", assumptions=["One pool."], reviews=[":atomic"], **MODEL)
    + target("tla_check", "control", config="Pool.cfg", invariants=["Plenty"], expect="invariant:Plenty", **MODEL)
    + target("tla_simulate", "sampled", module="M.tla", spec="Spec", traces=2, shard_count=2)
    + target("script_test", "own_test", script="grep -q describe p/pool.rs", data=["pool.rs"], tags=["manual"])
    + target("formal_evidence", "own", test=":own_test", claim="Can a pool describe itself?"),
}


@dataclass
class Edit:
    replacements: list[tuple[str, str, str]]
    # What `formal status` must name, for each check and review that is not current.
    stale: dict[str, str] = field(default_factory=dict)
    reviews: dict[str, str] = field(default_factory=dict)


RUST = "file p/pool.rs changed"
TLC = "tool tlc changed"
EDITS = {
    "a comment": Edit([("Pool.tla", "All are free at first.", "Nothing is taken.")]),
    "a check's text": Edit([("BUILD.bazel", "Bounded?", "Within bounds?"), ("BUILD.bazel", "One pool.", "Any pool.")]),
    "a review's text": Edit([("BUILD.bazel", "Is take atomic?", "Is it?")], reviews={"atomic": "the claim changed"}),
    "a bound method": Edit(
        [("pool.rs", "less(self.free);", "less(self.free + 0);")],
        {"links_test": "symbol Pool::take in p/pool.rs changed", "own": RUST},
        {"atomic": "symbol Pool::take changed"},
    ),
    "an unbound method": Edit([("pool.rs", "a pool", "the pool")], {"links_test": RUST, "own": RUST}),
    "a summarised method": Edit(
        [("pool.rs", "n - 1", "n - 1 - 0")], {"links_test": RUST, "own": RUST}, {"less": "symbol less changed"}
    ),
    "an invariant": Edit(
        [("Pool.tla", "free <= Permits", "free < Permits + 1")],
        dict.fromkeys(["safety", "control"], "symbol Bounded in p/Pool.tla changed") | {"links_test": "p/Pool.tla"},
    ),
    "a constant": Edit(
        [("Pool.cfg", "Permits = 2", "Permits = 3")],
        dict.fromkeys(["safety", "control"], "constant Permits changed from 2 to 3"),
    ),
    "an option": Edit([("BUILD.bazel", "traces = 2", "traces = 4")], {"sampled": "traces changed from 2 to 4"}),
    "a new check": Edit(
        [("BUILD.bazel", "source_set(", target("tla_check", "new", module="M.tla", spec="Spec") + "source_set(")],
        {"new": "has not run"},
    ),
    "a tool pin": Edit([], dict.fromkeys(["safety", "control", "sampled", "new"], TLC)),
}
ARCHIVED = ["a review's text", "a constant", "a new check", "a tool pin"]


def pin_another_tlc(workspace):
    jar = shutil.copyfile(BuiltCheck(workspace, "p", "safety").jar, workspace.root.parent / "other.jar")
    with zipfile.ZipFile(jar, "a") as archive:
        archive.writestr("another-build.txt", "")
    use_tlc(workspace, jar)


@pytest.fixture(scope="module")
def formal(module_workspace):
    module_workspace.write({f"p/{name}": text for name, text in FILES.items()})
    module_workspace.append(".bazelrc", "build --sandbox_default_allow_network=false")
    formal = Formal(module_workspace)
    formal.accept("//p:less")
    formal.accept("//p:atomic")
    module_workspace.test("//p:all", check=True)
    return formal


@pytest.fixture(scope="module")
def walk(formal):
    """For each edit: the status, what an archive from just before says, and the tests that then ran."""
    workspace, seen = formal.workspace, {}
    for name, edit in EDITS.items():
        if name in ARCHIVED:
            formal("report", "//p:all", "--archive=before.tar.gz")
        for path, old, new in edit.replacements:
            assert old in workspace.read(f"p/{path}")
            workspace.write({f"p/{path}": workspace.read(f"p/{path}").replace(old, new)})
        if not edit.replacements:
            pin_another_tlc(workspace)
        status = formal.json("status", "//p:all", exits=None)
        answers = formal.json("accept", "before.tar.gz", exits=None) if name in ARCHIVED else None
        seen[name] = status, answers, workspace.test("//p:all")
        for review in edit.reviews:
            formal.accept(f"//p:{review}")
            workspace.test("//p:all", check=True)
    return seen


@pytest.mark.parametrize("name", EDITS)
def test_status_names_exactly_what_is_stale_and_why(walk, name):
    (status, _, _), edit = walk[name], EDITS[name]
    expected = dict.fromkeys(edit.stale, "no_result" if name == "a new check" else "stale")
    expected |= dict.fromkeys(edit.reviews, "stale")
    current = ("passed", "rejected", "accepted")
    assert {target: state for target, state in states(status).items() if state not in current} == expected
    for check, why in edit.stale.items():
        assert why in status["checks"][f"//p:{check}"]["reason"]
    steps = {(step["kind"], label.removeprefix("//p:")) for step in status["next_steps"] for label in step["labels"]}
    assert steps == {("rerun", check) for check in edit.stale} | {("review", review) for review in edit.reviews}


@pytest.mark.parametrize("name", EDITS)
def test_exactly_those_tests_run_again(walk, name):
    (_, _, tested), edit = walk[name], EDITS[name]
    ran = {label.removeprefix("//p:"): test.status for label, test in tested.tests.items() if not test.cached}
    assert ran == dict.fromkeys(edit.stale, "PASSED") | {f"{review}_test": "FAILED" for review in edit.reviews}
    for review, why in edit.reviews.items():
        assert "is stale" in tested[f"//p:{review}_test"].log
        assert why in tested[f"//p:{review}_test"].log


@pytest.mark.parametrize("name", ARCHIVED)
def test_an_archive_applies_until_one_of_its_own_checks_is_stale(walk, name):
    (_, answers, _), edit = walk[name], EDITS[name]
    applies = not edit.stale or name == "a new check"
    assert (answers["intact"], answers["applies"], answers["reviews_current"]) == (True, applies, not edit.reviews)
    assert answers["accepted"] == (applies and not edit.reviews)


def test_a_search_is_conditional_on_the_summary_that_it_uses(walk):
    safety = walk["a summarised method"][0]["checks"]["//p:safety"]
    assert (safety["state"], safety["conditional_on"], safety["open_reviews"]) == ("passed", *[["//p:less"]] * 2)


def test_explain_gives_bounds_assumptions_and_what_is_unproven(formal, walk):
    text = formal("explain", "//p:safety").stdout
    checked, bounds, assumed, unproven = text.split("\n\n")[2:6]
    assert "Holds: invariant Bounded" in checked
    assert "Permits = 3" in bounds
    assert "Any pool." in assumed
    assert "Conditional on the method summary //p:less (accepted)" in assumed
    assert "Other values of the constants." in unproven


def test_a_report_compares_runs_and_leads_from_claims_to_code(formal, walk):
    formal("report", "//p:all", "--compare=before.tar.gz", "-or.json", "-or.md", "-or.html", "-or.sarif")
    differences = json.loads(formal.workspace.read("r.json"))["comparison"]["differences"]
    assert {each["label"][4:] for each in differences if TLC in each["details"][0]} == set(EDITS["a tool pin"].stale)
    assert {each["level"] for each in json.loads(formal.workspace.read("r.sarif"))["runs"][0]["results"]} == {"note"}
    markdown = formal.workspace.read("r.md")
    path = ["Within bounds?", "Pool.tla", "Take", "Pool::take"]
    nodes = [
        next(line.split("[")[0].strip() for line in markdown.splitlines() if f' {title}"]' in line) for title in path
    ]
    for source, following in pairwise(nodes):
        assert f"  {source} --> {following}\n" in markdown


def test_a_reformat_stales_no_review_and_a_changed_byte_damages_an_archive(formal, walk):
    workspace = formal.workspace
    archive = bytearray((workspace.root / "before.tar.gz").read_bytes())
    archive[len(archive) // 2] ^= 1
    workspace.write({"damaged.tar.gz": bytes(archive)})
    assert "Its bytes do not match its seal." in formal("accept", "damaged.tar.gz", exits=1).stdout

    code = workspace.read("p/pool.rs")
    workspace.write({"p/pool.rs": "// New.\n" + code.replace("{ ", "{\n  /* Note. */ ").replace("\n", "\r\n")})
    assert states(formal.json("status", "//p:less", "//p:atomic")) == {"less": "accepted", "atomic": "accepted"}
