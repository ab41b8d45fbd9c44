"""The Quint rules, on the real Quint and TLC. The models are in e2e/quint."""

import json
import re

import pytest

import checkers
from formal_cli import Formal
from harness import REPO, Tested, Workspace, raises
from quint_cases import LOADS, Case, verify
from tla_cases import target, use_tlc_under_test

FACTS = re.findall(r"val (\w+Test)", (REPO / "e2e/quint/operators.qnt").read_text())
PAIR = {"module": "pair.qnt", "deps": ["//models/lib"], "constants": {"Right": 2}}
STORE = {"module": "store.qnt", "invariants": ["roomy"]}
GROWTH = {"module": "growth.qnt", "invariants": ["positive"]}
SWAP = {"module": "swap.qnt", "main": "swap", "constants": {"Size": 1}}
STORED = 'entries = Map(1 -> Stored({ path: ["a"], value: 1 }))'


CASES = {
    "facts_in_quint": Case("quint_test", {"module": "operators.qnt"}, "passed", (f"{len(FACTS)} tests passed.",)),
    "failing_test": Case(
        "quint_test",
        {"module": "store.qnt", "samples": 5},
        "rejected",
        ("1 of 3 tests failed: fillsTest.", "in fillsTest: [QNT508]", "3. write(2)  at models/store.qnt:9:10", STORED),
    ),
    "no_test": Case("quint_test", {"module": "growth.qnt"}, "incomplete", ("The module has no test",)),
    "error_in_import": Case(
        "quint_simulate",
        PAIR | {"edits": {"action stay = count' = count": "action stay = count' = count )"}},
        "incomplete",
        ("models/lib/counter.qnt:13:",),
    ),
    "swarm": Case(
        "quint_simulate",
        PAIR | {"traces": 10, "shard_count": 2, "witnesses": ["L::count == 1"]},
        "passed",
        ("Checked bounded and that L::count == 1 is reached in 5 random behaviours",),
    ),
    "drawn_violation": Case(
        "quint_simulate",
        STORE | {"expect": "invariant:roomy"},
        "rejected",
        ("Invariant roomy is violated after 2 steps.", "models/store.qnt:21:7: this is violated.", "3. write("),
    ),
    "unreached_witness": Case(
        "quint_simulate", GROWTH | {"traces": 2, "witnesses": ["n < 0"]}, "incomplete", ("reached n < 0",)
    ),
    "no_step": Case("quint_simulate", GROWTH | {"step": "stuck", "traces": 2}, "incomplete", ("no behaviour took",)),
    "action_as_invariant": Case(
        "quint_simulate",
        GROWTH | {"invariants": ["up"]},
        "incomplete",
        ("in entry 1 of `invariants`", "this expression updates"),
    ),
    "facts_in_tla": Case("quint_check", {"module": "operators.qnt", "invariants": FACTS}, "passed", tuple(FACTS)),
    "instances": Case(
        "quint_check",
        PAIR | {"witnesses": ["full"], "properties": ["fillsIfFair"]},
        "passed",
        ("Checked bounded, fillsIfFair and", "6 distinct states"),
    ),
    "expression": Case(
        "quint_check",
        PAIR | {"invariants": ["R::count < 2"], "expect": "invariant:R::count < 2"},
        "rejected",
        ("Invariant R::count < 2 is violated after 2 steps.", "3. right  at models/pair.qnt:9:10", "R::count = 2\n"),
    ),
    "false_assumption": Case(
        "quint_check", PAIR | {"constants": {"Right": 0}}, "rejected", ("models/lib/counter.qnt:9:", "assumption")
    ),
    "counterexample": Case(
        "quint_check",
        STORE,
        "rejected",
        ("models/store.qnt:21:15: this is false: entries.keys().size() < 2", STORED, "last = (2, true)"),
    ),
    "overflow": Case("quint_check", GROWTH, "incomplete", ("overflowed", "models/growth.qnt:4:")),
    "set_of_variables": Case("quint_check", SWAP | {"properties": ["isStill"]}, "rejected", ("isStill is violated",)),
    "imported_assumption": Case(
        "quint_check", SWAP | {"constants": {"Size": 0}}, "rejected", ("models/swap.qnt:4:", "assumption")
    ),
    "action_as_argument": Case(
        "quint_check", SWAP | {"step": "either(setX)", "invariants": ["x < 2"]}, "rejected", ("x < 2 is violated",)
    ),
    "own_export": Case(
        "quint_check",
        {"module": "exporter.qnt", "deps": ["//models/lib"], "invariants": ["count <= 1"]},
        "passed",
        ("2 distinct states",),
    ),
    "misfit": Case(
        "tla_trace_check",
        {"module": ":model", "traces": ["twice.ndjson"]},
        "rejected",
        ("models/store.qnt:11:5: in write(1), this is false: not(entries.keys().contains(key)) or", STORED),
    ),
}
APALACHE_CASES = {
    "facts": Case("quint_check", {"module": "operators.qnt", "invariants": FACTS[:-1], "length": 1}, "passed"),
    "bounded": Case("quint_check", STORE | {"length": 2}, "rejected", ("Invariant roomy", "Stored({ path: [")),
    "inductive": Case("quint_check", GROWTH | {"inductive_invariant": "n.in(Int) and n > 0"}, "passed", ("n > 0",)),
    "too_short": Case("quint_check", GROWTH | {"step": "stuck"}, "incomplete"),
}
FAULTY = {
    "mistyped": ('module m {\n  /* é */ val a = 1 + "b"\n}\n', "mistyped/m.qnt:2:19: [QNT000]"),
    "undeclared": ('module m {\n  import cell.* from "../models/lib/counter"\n}\n', "undeclared/m.qnt:2:3: [QNT013]"),
}
UNTRANSLATABLE = {
    "hidden_variables": ({"properties": ["keeps(Set(x, y))"]}, "swap.qnt:21:50: cannot tell which variables"),
}
COMPILED = {f"{name}_compiled": case for name, case in CASES.items() if case.rule == "quint_check"}
CODE = """class Store:
    def write(self, key):
        self.last = key
"""


def declare(cases: dict[str, Case], **more: object) -> str:
    return "".join(target(case.rule, name, **case.attributes, **more) for name, case in cases.items())


@pytest.fixture(scope="module")
def tested(module_workspace: Workspace) -> Tested:
    """Runs every case at once."""
    use_tlc_under_test(module_workspace)
    module_workspace.copy(REPO / "e2e/quint", "models")
    build = LOADS + declare(CASES) + target("quint_model", "model", module="store.qnt")
    build += declare(COMPILED, engine="compiled")
    build += "".join(target("quint_check", name, **SWAP, **more) for name, (more, _) in UNTRANSLATABLE.items())
    build += target("source_set", "code", srcs=["store.py"])
    build += target("quint_binding", "links", srcs=["store.qnt"], sources=[":code"], tags=["manual"])
    library = target("quint_library", "lib", srcs=["counter.qnt"], visibility=["//visibility:public"])
    event = json.dumps({"action": "write", "args": [1], "state": {"last": [1, True]}}) + "\n"
    module_workspace.write({"models/BUILD.bazel": build, "models/lib/BUILD.bazel": LOADS + library})
    module_workspace.write({"models/twice.ndjson": event * 2, "models/store.py": CODE})
    for package, (text, _) in FAULTY.items():
        build = LOADS + target("quint_library", "m", srcs=["m.qnt"])
        module_workspace.write({f"{package}/m.qnt": text, f"{package}/BUILD.bazel": build})
    return module_workspace.test("//...")


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested: Tested, name: str) -> None:
    verify(tested, name, CASES[name])


@pytest.mark.parametrize("name", COMPILED)
def test_the_compiled_engine_gives_the_same(tested: Tested, name: str) -> None:
    verify(tested, name, COMPILED[name])


def test_the_compiled_engine_covers_the_translation(tested: Tested) -> None:
    outcome = tested["//models:facts_in_tla_compiled"]
    assert outcome.result["engine"]["name"] == "compiled", outcome.log


@pytest.mark.parametrize("package", FAULTY)
def test_a_faulty_library_fails_the_build_at_its_position(tested: Tested, package: str) -> None:
    assert FAULTY[package][1] in tested.output


@pytest.mark.parametrize("name", UNTRANSLATABLE)
def test_what_tlc_would_get_wrong_fails_the_build(tested: Tested, name: str) -> None:
    assert tested[f"//models:{name}"].status == "FAILED_TO_BUILD"
    assert UNTRANSLATABLE[name][1] in tested.output


def test_each_test_is_a_case_and_the_result_names_the_evaluator(tested: Tested) -> None:
    outcome = tested["//models:failing_test"]
    cases = dict(re.findall(r'<testcase name="test:(\w+)"[^>]*>(<failure|</)', outcome.xml))
    assert cases == {"fillsTest": "<failure", "randomTest": "</", "writesTest": "</"}
    versions = {tool["name"]: tool["version"] for tool in outcome.result["tools"]}
    assert (versions["quint"], versions["quint evaluator"]) == ("0.35.0", "typescript")


def test_a_counterexample_is_itf_as_quint_writes_it(tested: Tested) -> None:
    first = json.loads(tested["//models:counterexample"].outputs["counterexample.itf.json"])["states"][0]
    assert (first["entries"], first["last"]) == ({"#map": []}, {"#tup": [{"#bigint": "0"}, False]})


def test_a_filter_chooses_tests_and_must_find_one(module_workspace: Workspace, tested: Tested) -> None:
    label = "//models:failing_test"
    chosen = module_workspace.test(label, "--test_filter=writes")[label]
    assert chosen.status == "PASSED"
    assert raises(chosen.result, "skipped_cases")
    assert "fillsTest, randomTest, forgotten" in chosen.log
    assert module_workspace.test(label, "--test_filter=absent")[label].result["verdict"] == "incomplete"


def test_a_comment_repeats_no_search(module_workspace: Workspace, tested: Tested) -> None:
    labels = ["//models:instances", "//models:swarm"]
    module_workspace.test(*labels, check=True)
    for name in ["models/pair.qnt", "models/lib/counter.qnt"]:
        module_workspace.write({name: module_workspace.read(name).replace("{\n", "{ // A remark.\n") + "/* More. */\n"})
    again = module_workspace.test(*labels, check=True)
    assert [again[label].cached for label in labels] == [True, True]


def test_a_link_binds_an_action_and_notices_when_its_code_goes(module_workspace: Workspace, tested: Tested) -> None:
    link = ["--binding", "store::write", "--endpoint", "write", "--symbol", "Store.write"]
    Formal(module_workspace)("links", "set", "//models:links", *link)
    assert "@link" in module_workspace.read("models/store.qnt")
    label = "//models:links_test"
    assert "Resolved 1 link" in module_workspace.test(label, check=True)[label].log
    module_workspace.write({"models/store.py": CODE.replace("write", "put")})
    assert module_workspace.test(label)[label].result["verdict"] == "rejected"


@checkers.needs("apalache")
def test_apalache(module_workspace: Workspace, tested: Tested) -> None:
    module_workspace.append("models/BUILD.bazel", declare(APALACHE_CASES, engine="apalache"))
    symbolic = module_workspace.test(*(f"//models:{name}" for name in APALACHE_CASES))
    for name, case in APALACHE_CASES.items():
        verify(symbolic, name, case)
