"""What only TLC 1.8.0 can do. No package registry has it, so these run only where its jar is given."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from tla_cases import CYCLE, NO_NETWORK, Case, module, run_table, use_tlc
from trace_cases import trace_case

TLC = os.environ.get("RULES_FORMAL_TEST_TLC_1_8", "")
COMMUNITY_MODULES = os.environ.get("RULES_FORMAL_TEST_COMMUNITY_MODULES", "")
pytestmark = pytest.mark.skipif(
    not (TLC and COMMUNITY_MODULES),
    reason="it needs RULES_FORMAL_TEST_TLC_1_8 and RULES_FORMAL_TEST_COMMUNITY_MODULES, the paths of those jars",
)

DEPS = {"deps": ["@rules_formal//rules/lib:community_modules"]}
COUNTED = CYCLE + 'Four == TLCGet("stats").distinct = 4\nFive == TLCGet("stats").distinct = 5'
JSON = """EXTENDS IOUtils, Json
ASSUME JsonDeserialize(IOEnv.INPUT).n = JsonDeserialize("in.json").n
ASSUME JsonSerialize("out.json", <<JsonDeserialize("in.json").n>>)"""
TRACE_SPEC = r"""EXTENDS M, IOUtils, Json, Sequences
Log == ndJsonDeserialize(IOEnv.LOG)
VARIABLE l
Follow == Init /\ l = 1 /\ [][l <= Len(Log) /\ Next /\ x' = Log[l].x /\ l' = l + 1]_<<x, l>>
Accepted == TLCGet("stats").diameter = Len(Log) + 1"""


def own_spec(verdict, values, *says):
    files = {
        "Own.tla": module(TRACE_SPEC, "Own"),
        "Own.cfg": "SPECIFICATION Follow POSTCONDITION Accepted CHECK_DEADLOCK FALSE",
    }
    lines = [{"x": value} for value in values]
    return trace_case(
        verdict, lines, *says, body=CYCLE, cfg=None, files=files, trace_spec="Own.tla", trace_env="LOG", **DEPS
    )


CASES = {
    "simulation_stops_itself": Case(
        CYCLE + 'ASSUME TLCSet(1, 0)\nStop == TLCSet(1, TLCGet(1) + 1) /\\ (TLCGet(1) > 999 => TLCSet("exit", TRUE))',
        "passed",
        {"duration": "40s", "invariants": ["Stop"]},
        ("in 9 random behaviours",),
        rule="tla_simulate",
    ),
    "simulation_generates": Case(
        CYCLE,
        "rejected",
        {"invariants": ["x < 3"], "jvm_flags": ["-Dtlc2.tool.impl.Tool.probabilistic=true"]},
        rule="tla_simulate",
    ),
    "wide_characters": Case(
        'VARIABLE s\nInit == s = "0"\nNext == s\' = IF s = "0" THEN "а" ELSE "bad"',
        "rejected",
        {"invariants": ['s # "bad"']},
    ),
    # More states than TLC queues in memory.
    "wide_characters_on_disk": Case(
        'EXTENDS Naturals\nVARIABLES n, s\nInit == n \\in 1..40000 /\\ s = "éа"\nNext == UNCHANGED <<n, s>>',
        "passed",
        {"distinct_states": 40000},
    ),
    "postcondition_holds": Case(COUNTED, "passed", cfg="SPECIFICATION Spec POSTCONDITION Four"),
    "postcondition": Case(
        COUNTED,
        "rejected",
        {"expect": "postcondition"},
        ("Postcondition Five is false",),
        "SPECIFICATION Spec POSTCONDITION Five",
    ),
    "postcondition_error": Case(
        CYCLE + "Bad == TLCGet(9)",
        "incomplete",
        {"expect": "postcondition"},
        cfg="SPECIFICATION Spec POSTCONDITION Bad",
    ),
    "alias": Case(
        CYCLE + "Shown == [double |-> 2 * x]\nP == []<>(x = 0)\nQ == [][x' > x]_x",
        "rejected",
        {"expect": "property:Q"},
        ("double = 6", "5. Reset"),
        "SPECIFICATION Spec PROPERTIES P Q ALIAS Shown",
    ),
    "finite_temporal_violation": Case(
        CYCLE + "Stays == [](x = 2 => [](x >= 2))",
        "rejected",
        {"init": "Init", "next": "Next", "properties": ["Stays"], "expect": "property:Stays"},
        ("Property Stays is violated after 4 steps.",),
    ),
    "trace_spec": own_spec("passed", [1, 2, 3, 0]),
    "trace_spec_rejects": own_spec("rejected", [1, 2, 0, 1], "t.ndjson:3:1: the longest behaviour has 2 steps"),
    "lint_warning": Case("a == 1\nASSUME [a |-> 2].a = 2", "passed"),
    "two_modules_in_a_file": Case("EXTENDS Later\nASSUME A\n====\n---- MODULE Later ----\nA == TRUE (* c *)", "passed"),
    "unicode": Case("ASSUME ∀ n ∈ {1} : n ≠ 2", "passed"),
    "json": Case(
        JSON,
        "passed",
        {**DEPS, "data": ["in.json"], "env": {"INPUT": "$(location in.json)"}},
        files={"in.json": '{"n": 7}'},
    ),
    "community": Case("EXTENDS Naturals, SequencesExt\nASSUME FoldLeft(+, 0, <<1, 2>>) = 3", "passed", DEPS),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc(module_workspace, Path(TLC))
    jar = Path(COMMUNITY_MODULES)
    digest = hashlib.sha256(jar.read_bytes()).hexdigest()
    module_workspace.append("MODULE.bazel", f'formal.community_modules(urls = ["{jar.as_uri()}"], sha256 = "{digest}")')
    module_workspace.append(".bazelrc", f"build {NO_NETWORK}")
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_feature(tested, name):
    CASES[name].verify(tested, name)


def test_a_file_that_the_model_writes_is_an_output(tested):
    assert json.loads(tested["//json:t"].outputs["out.json"]) == [7]
