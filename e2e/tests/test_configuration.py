"""Cfg files, and the attributes that replace parts of them."""

import pytest

from tla_cases import CYCLE, ENDLESS, Case, module, run_table, use_tlc_under_test

VALUES = "EXTENDS Naturals\nCONSTANTS A, B\nLimit == 7\nVARIABLE x\nInit == x = A\nNext == x' = B"
EVERY_KEYWORD = r"""EXTENDS Naturals, TLC
CONSTANTS P, Step(_)
VARIABLES n, who, noise
Init == n = 0 /\ who \in P /\ noise = 0
Next == n' \in {Step(n), n + 2} /\ who' \in P /\ noise' = noise + 1
Inc(k) == k + 1
Dec(k) == k - 1
Low == n < 4
ByOne == n' = n + 1
Visible == <<n, who>>
Swap == Permutations(P)
Natural == n \in Nat
Rises == [][n' > n]_n"""
EVERY_KEYWORD_CFG = """INIT Init NEXT Next
CONSTANTS P = {a, b, c} Step <- Inc
CONSTRAINT Low ACTION_CONSTRAINT ByOne VIEW Visible SYMMETRY Swap
INVARIANT Natural PROPERTY Rises CHECK_DEADLOCK FALSE"""
EVERY_ATTRIBUTE = {
    "init": "Init",
    "next": "Next",
    "constants": {"P": "{a, b, c}"},
    "overrides": {"Step": "Inc"},
    "constraints": ["Low"],
    "action_constraints": ["ByOne"],
    "view": "Visible",
    "symmetry": "Permutations(P)",
    "invariants": ["Natural"],
    "properties": ["Rises"],
}
SMALL = CYCLE + "Small == x < 2\nBounded == x < 4"


def shows(first, second, *says):
    """The counterexample shows the two constants' values."""
    attributes = {"constants": {"A": first, "B": second}, "invariants": ["x = A"], "expect": "invariant:x = A"}
    return Case(VALUES, "rejected", attributes, says)


def refused(says, body=CYCLE, cfg=None, **attributes):
    return Case(body, "incomplete", attributes, says, cfg=cfg)


CASES = {
    "every_keyword": Case(
        EVERY_KEYWORD, "passed", {"distinct_states": 4}, ("Natural and Rises",), cfg=EVERY_KEYWORD_CFG
    ),
    "every_attribute": Case(
        EVERY_KEYWORD, "passed", {**EVERY_ATTRIBUTE, "distinct_states": 4}, ("within Low and ByOne",)
    ),
    "cfg_of_constants": Case(CYCLE + "CONSTANT N", "passed", {"distinct_states": 4}, cfg="CONSTANT N = 1"),
    "variable_as_view": Case(ENDLESS, "passed", {"view": "x", "constraints": ["x < 3"], "distinct_states": 3}),
    "symmetry_removed": Case(EVERY_KEYWORD, "passed", {"symmetry": "", "distinct_states": 12}, cfg=EVERY_KEYWORD_CFG),
    "override_replaced": Case(
        EVERY_KEYWORD, "rejected", {"overrides": ["Step <- Dec"], "expect": "invariant:Natural"}, cfg=EVERY_KEYWORD_CFG
    ),
    "spec_replaces_init": Case(
        CYCLE, "passed", {"spec": "Spec", "properties": ["<>(x = 3)"]}, cfg="INIT Init NEXT Next"
    ),
    "cfg_beside_module": Case(SMALL, "rejected", files={"M.cfg": "SPECIFICATION Spec INVARIANT Small"}),
    "cfg_in_module": Case(
        "",
        "rejected",
        {"config": "M.tla"},
        files={"M.tla": module(SMALL) + "---- CONFIG M ----\nSPECIFICATION Spec INVARIANT Small\n====\n"},
    ),
    "windows_files": Case(
        "",
        "rejected",
        {"config": "M.cfg"},
        ("windows_files/M.tla:11:1", 'x = "größe"'),
        files={
            "M.tla": b"\xef\xbb\xbf"
            + module(CYCLE + '(* é *)\nP == x # "größe"\nI == x = "größe"').replace("\n", "\r\n").encode(),
            "M.cfg": b"\xef\xbb\xbf\\* caf\xe9\r\nINIT I\r\nNEXT Next\r\n\r\nINVARIANT P",
        },
    ),
    # `constants`
    "negative_and_tuple": shows("<<-1>>", "<<1, -2>>", "x = <<-1>>", "x = <<1, -2>>"),
    "model_values_in_expression": shows(
        "[w \\in {w1, w2} |-> 0]", "w1 :> 1", "x = (w1 :> 0 @@ w2 :> 0)", "x = (w1 :> 1)"
    ),
    "definition_and_number": shows("Limit", 3, "x = 7", "x = 3"),
    "built_in_set": shows("BOOLEAN", "{}", "x = {FALSE, TRUE}"),
    "escaped_string": shows('"a\\"b"', '"c"', 'x = "a\\"b"'),
    "model_value_in_invariant": Case(VALUES, "passed", {"constants": {"A": "a", "B": "a"}, "invariants": ["x = a"]}),
    "misspelt_constant": refused(
        ("names Limt", "Did you mean Limit?"), VALUES, constants={"A": "1", "B": "1", "Limt": "2"}
    ),
    "constant_without_value": refused(("constant parameter B", "`constants`"), VALUES, constants={"A": "1"}),
    "broken_expression": refused(('`constants` entry "1 +"', "syntax error"), VALUES, constants={"A": "1 +", "B": "1"}),
    "expression_escapes": refused(("unexpected `)`",), invariants=["TRUE) Other == (FALSE"]),
    "misspelt_in_expression": refused(('`invariants` entry "xx < 3"', "Unknown operator"), invariants=["xx < 3"]),
    "misspelt_invariant": refused(("Did you mean Small?",), SMALL, invariants=["Smal"]),
    "misspelt_action": refused(("`must_fire` names Rest", "Did you mean Reset?"), must_fire=["Rest"]),
    "misspelt_override": refused(("Upp",), overrides={"Upp": "Reset"}),
    "action_as_reachable": refused(("use `must_fire`",), reachable=["Up"]),
    # Hand-written cfgs.
    "cfg_negative": refused(
        ("cfg_negative/M.cfg:2:14: a cfg cannot hold a negative number",), VALUES, "\nCONSTANT A = -1"
    ),
    "cfg_tuple": refused(
        ("cfg_tuple/M.cfg:1:14: a cfg cannot hold a tuple", "`constants`"), VALUES, "CONSTANT A = <<1>>"
    ),
    "cfg_unknown_name": refused(
        ("cfg_unknown_name/M.cfg:2:11: INVARIANT names Smal",), SMALL, "SPECIFICATION Spec\nINVARIANT Smal"
    ),
    # TLC itself stops reading at the stray character, and passes.
    "cfg_stray_character": refused(
        ("cfg_stray_character/M.cfg:2:1",), SMALL, "SPECIFICATION Spec\n\u00a0INVARIANT Small"
    ),
    "cfg_without_behaviours": refused(("nothing says which behaviours",), ENDLESS, "INVARIANT Init"),
    "postcondition_needs_1_8": Case(
        SMALL,
        "incomplete",
        {},
        ("POSTCONDITION needs TLC 1.8.0",),
        "SPECIFICATION Spec POSTCONDITION Small",
        only_on_1_7=True,
    ),
    "alias_needs_1_8": Case(
        SMALL,
        "incomplete",
        {},
        ("M.cfg:1:26: ALIAS needs TLC 1.8.0",),
        "SPECIFICATION Spec ALIAS Small",
        only_on_1_7=True,
    ),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_configuration(tested, name):
    if CASES[name].only_on_1_7 and not tested["//every_keyword:t"].result["tools"][0]["version"].startswith("2.1"):
        pytest.skip("the TLC under test is newer than 1.7")
    CASES[name].verify(tested, name)


def test_the_result_lists_the_constants(tested):
    assert tested["//definition_and_number:t"].result["bounds"]["constants"] == {"A": "Limit", "B": "3"}


CONFLICTS = {
    "expect": ({"expect": "invariant"}, '`expect` is "invariant", but must be one of'),
    "spec": ({"spec": "Spec", "init": "Init"}, "`spec` conflicts with `init`"),
    "both": ({"constants": {"A": "1"}, "overrides": {"A": "B"}}, "A is in both `constants` and `overrides`"),
    "heap": ({"heap": "lots"}, '`heap` is "lots"'),
    "depth": ({"max_depth": 0}, "`max_depth` is 0, but must be at least 1"),
    "shards": ({"shard_count": 2, "search_once": True}, "so it has no shards"),
    "no_workers": ({"workers": 0}, "`workers` is 0, but must be at least 1"),
    "duration": ({"duration": "1.5h"}, "must be a whole number and a unit"),
    "band": ({"levels": (5, 2)}, "a pair of the least and the most"),
    "edit_of_nothing": ({"edits": {"x < 4": "TRUE"}}, "is not in the model"),
    "edit_of_several": ({"edits": {"x' = 0": "x' = 1"}}, "stands 2 times"),
    "count": ({"expect": "deadlock", "distinct_states": 4}, "need a whole search"),
}


@pytest.fixture(scope="module")
def analysed(module_workspace):
    return run_table(module_workspace, {f"conflict_{name}": Case(CYCLE, "", row[0]) for name, row in CONFLICTS.items()})


@pytest.mark.parametrize("name", CONFLICTS)
def test_conflicting_attributes_fail_in_analysis(analysed, name):
    assert CONFLICTS[name][1] in analysed.output
    assert not any(outcome.runs for outcome in analysed.tests.values())
