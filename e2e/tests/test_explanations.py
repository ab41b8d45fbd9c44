"""A counterexample says which conjunct is false, for which witnesses, and with which values."""

import pytest

from tla_cases import Case, module, run_table, target, use_tlc_under_test

# A row's own definitions start on line 10.
LINE = r"""EXTENDS Naturals, Sequences
VARIABLES waiting, served  Init == waiting = <<>> /\ served = {}
Join(p) == p \notin served /\ (\A i \in 1..Len(waiting) : waiting[i] # p)
    /\ waiting' = Append(waiting, p) /\ UNCHANGED served
Serve == /\ served' = served \cup {Head(waiting \o <<"nobody">>)}
         /\ Len(waiting) > 0 /\ waiting' = Tail(waiting)
Next == (\E p \in {"ann", "bo"} : Join(p)) \/ Serve \/ \E p \in served \cap {"cy"} : UNCHANGED <<waiting, served>>
Spec == Init /\ [][Next]_<<waiting, served>>
"""


def violated(definitions, *says, **attributes):
    return Case(LINE + definitions, "rejected", {"invariants": ["Inv"]} | attributes, says)


COUNTER = """EXTENDS Naturals
VARIABLE n
Up == n < 2 /\\ n' = n + 1
Spec == n = 0 /\\ [][Up]_n
Low == [](n < 2)
"""


def through_instance(definitions, *says, **attributes):
    body = "EXTENDS Naturals\nVARIABLE x\nC == INSTANCE Counter WITH n <- x\n" + definitions
    files, build = {"Counter.tla": module(COUNTER, "Counter")}, target("tla_library", "lib", srcs=["Counter.tla"])
    return Case(body, "rejected", {"deps": [":lib"]} | attributes, says, files=files, build=build)


CASES = {
    "refinement": through_instance(
        "Spec == x = 0 /\\ [][x' = x + 2]_x\nRefines == C!Spec", "this is false: n' = n + 1", properties=["Refines"]
    ),
    "instanced_invariant": through_instance("Spec == C!Spec\nLow == C!Low", "this is false: n < 2", properties=["Low"]),
    "instanced_deadlock": through_instance("Spec == C!Spec", "in Up, this is false: n < 2"),
    "conjunct": violated(
        "Inv == TRUE => TRUE /\\ Len(waiting) < 2",
        "M.tla:10:24: this is false: Len(waiting) < 2\n      Len(waiting) is 2\n",
    ),
    "witnesses": violated(
        "Apart(a, b) == a = b \\/ waiting[a] = waiting[b]\nInv == \\A i, j \\in DOMAIN waiting : Apart(i, j)",
        "for i = 2 and j = 1, this is false: a = b\n      a is 2\n      b is 1\n",
        "M.tla:10:25: in Apart(2, 1), for i = 2 and j = 1, this is false: waiting[a] = waiting[b]\n"
        '      waiting[a] is "bo"',
    ),
    "negation": violated('Inv == ~\\E p \\in served : p = "bo"', 'for p = "bo", this is true: p = "bo"'),
    "no_witness": violated(
        "Inv == \\E p \\in served : TRUE", "this is false: \\E p \\in served : TRUE\n      served is {}"
    ),
    "sampled": Case(
        LINE, "rejected", {"invariants": ["served = {}"], "traces": 9}, ("served is {",), rule="tla_simulate"
    ),
    "step": Case(
        LINE + "Grows == [][Len(waiting') > Len(waiting)]_waiting",
        "rejected",
        {"properties": ["Grows"]},
        ("this is false: Len(waiting') > Len(waiting)\n      Len(waiting') is 0\n      Len(waiting) is 1",),
    ),
    "deadlock": Case(
        LINE,
        "rejected",
        says=(
            'M.tla:4:12: in Join("ann"), for p = "ann", this is false: p \\notin served',
            'in Join("bo")',
            "M.tla:7:13: in Serve, this is false: Len(waiting) > 0\n      Len(waiting) is 0",
            'served \\cap {"cy"} is {}',
        ),
    ),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_the_log_says_why(tested, name):
    CASES[name].verify(tested, name)
