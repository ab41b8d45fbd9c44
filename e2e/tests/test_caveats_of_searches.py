"""The bounds and doubts of `tla_check` and `tla_simulate`: each is raised where it bears on the run, and only there."""

import pytest

from tla_cases import CYCLE, LOADS, Case, module, run_table, target, use_tlc_under_test

# The lamp blinks for ever, and `count` counts up to `Limit`.
LAMP = r"""EXTENDS Naturals
CONSTANT Limit
VARIABLES lamp, count
vars == <<lamp, count>>
Init == lamp = FALSE /\ count = 0
Next == lamp' = ~lamp /\ count' = IF count < Limit THEN count + 1 ELSE count
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Blinks == []<>lamp
"""
SMALL, LARGE = {"constants": {"Limit": "5"}}, {"constants": {"Limit": "50000"}}
ROLL = "EXTENDS Naturals, TLC\nVARIABLE x\nInit == x = 1\nRoll == RandomElement(1..9)\nOne == 1\nNext == x' = Roll\n"
BROKEN = CYCLE + "Small == x < 2\nFine == x < 9\n"
ALGORITHM = "(* --algorithm A\nvariables y = 0;\nbegin Go: assert y > 0;\nend algorithm *)\n"
SIBLING = {"M.cfg": "SPECIFICATION Spec\nINVARIANT Small\n"}
NO_DEADLOCK = {"check_deadlock": False}


def library(**modules: str) -> dict[str, object]:
    files = {f"{name}.tla": module(body, name) for name, body in modules.items()}
    return {"files": files, "build": target("tla_library", "lib", srcs=list(files))}


# A step by the other node seems the same as one by the chief, which TLC takes first.
CHIEF = r"""EXTENDS Naturals, TLC
CONSTANT Nodes
VARIABLES up, count
Chief == CHOOSE node \in Nodes : TRUE
Alike == Permutations(Nodes)
Init == up = {} /\ count = 0
Next == count < 1 /\ count' = count + 1 /\ \E node \in Nodes : up' = {node}
"""
ALIKE = {"constants": {"Nodes": "{n1, n2}"}, "symmetry": "Alike", "check_deadlock": False}

CASES = {
    "view_hides_a_cycle": Case(
        LAMP, "rejected", SMALL | {"view": "count", "properties": ["<>[](count < 5 \\/ lamp) \\/ <>[]~lamp"]}
    ),
    "view_hides_a_bad_state": Case(
        LAMP,
        "rejected",
        LARGE | {"view": "lamp", "invariants": ["count < 7"]},
        says=("after 7 steps", "The view lamp hides this"),
    ),
    "symmetry_hides_a_bad_state": Case(
        CHIEF,
        "rejected",
        ALIKE | {"invariants": ["up = {} \\/ Chief \\in up"]},
        says=("The symmetry Alike hides this",),
    ),
    "symmetry_of_a_large_model": Case(
        CHIEF.replace("count < 1", "count < 20000"),
        "passed",
        ALIKE | {"invariants": ["count >= 0"]},
        raises=("assumed_symmetry",),
    ),
    "symmetry_hides_nothing": Case(CHIEF, "passed", ALIKE | {"invariants": ["count >= 0"]}),
    "view_hides_nothing": Case(LAMP, "passed", SMALL | {"view": "lamp", "properties": ["Blinks"]}),
    "view_of_a_large_model": Case(
        LAMP, "passed", LARGE | {"view": "lamp", "invariants": ["count >= 0"]}, raises=("merged_by_view",)
    ),
    "liveness_under_view": Case(
        LAMP, "incomplete", LARGE | {"view": "lamp", "properties": ["Blinks"]}, raises=("liveness_under_view",)
    ),
    "accepted": Case(
        LAMP,
        "passed",
        LARGE | {"view": "lamp", "properties": ["Blinks"], "accept": {"liveness_under_view": "Nothing reads count."}},
        says=("Accepted doubt `liveness_under_view`",),
    ),
    "another_doubt_accepted": Case(
        LAMP,
        "incomplete",
        LARGE | {"view": "lamp", "properties": ["Blinks"], "accept": {"random_choice": "It is seeded."}},
        says=('accept = {"liveness_under_view": "..."}',),
    ),
    "constraint_cuts_liveness": Case(
        LAMP,
        "incomplete",
        SMALL | {"constraints": ["count < 3"], "properties": ["<>(count = 9)"]},
        raises=("liveness_under_constraint",),
    ),
    "action_constraint_cuts_liveness": Case(
        LAMP,
        "incomplete",
        SMALL | {"action_constraints": ["count' < 3"], "properties": ["<>(count = 9)"], "workers": 2},
        raises=("liveness_under_constraint",),
    ),
    "constraint_cuts_nothing": Case(LAMP, "passed", SMALL | {"constraints": ["count < 9"], "properties": ["Blinks"]}),
    "constraint_cuts_safety": Case(
        LAMP, "passed", SMALL | {"constraints": ["count < 3"]}, says=("cut 1 step,",), raises=("within_constraints",)
    ),
    "a_doubt_weakens_no_counterexample": Case(
        ROLL, "rejected", {"invariants": ["x > 1"], "expect": "rejected"}, succeeds=True
    ),
    "random": Case(ROLL, "incomplete", {"invariants": ["x < 99"]}, raises=("random_choice",)),
    "random_in_a_library": Case(
        "VARIABLE y\nD == INSTANCE Dice WITH x <- y\nInit == D!Init\nNext == D!Next",
        "incomplete",
        {"deps": [":lib"]},
        raises=("random_choice",),
        **library(Dice=ROLL),
    ),
    "random_is_replaced": Case(ROLL, "passed", {"overrides": {"Roll": "One"}}),
    "random_is_unused": Case(CYCLE + "Roll == RandomElement(1..9)", "passed"),
    "random_is_sampled": Case(ROLL, "passed", {"traces": 3}, rule="tla_simulate", raises=("sampled_behaviours",)),
    "own_bags": Case(
        "EXTENDS Bags\nASSUME BagCardinality(<<>>) = 0",
        "incomplete",
        {"deps": [":lib"]},
        raises=("module_replaced",),
        **library(Bags="BagCardinality(b) == 7"),
    ),
    "own_bags_with_other_names": Case(
        "EXTENDS Bags\nASSUME Weight = 7", "passed", {"deps": [":lib"]}, **library(Bags="Weight == 7")
    ),
    "own_bags_with_their_symbol": Case(
        "EXTENDS Bags\nASSUME <<>> (+) <<>> = <<>>",
        "incomplete",
        {"deps": [":lib"]},
        raises=("module_replaced",),
        **library(Bags="a (+) b == 7"),
    ),
    "own_bags_with_another_symbol": Case(
        "EXTENDS Bags\nASSUME 1 ** 2 = 7", "passed", {"deps": [":lib"]}, **library(Bags="a ** b == 7")
    ),
    "two_definitions": Case(
        CYCLE.replace("TLC", "Lax, Strict") + "Fine == x < Most",
        "incomplete",
        {"deps": [":lib"], "invariants": ["Fine"]},
        raises=("ambiguous_name",),
        **library(Lax="Most == 9", Strict="Most == 2"),
    ),
    "two_equal_definitions": Case(
        CYCLE.replace("TLC", "One, Other") + "Fine == x < Most",
        "passed",
        {"deps": [":lib"], "invariants": ["Fine"]},
        **library(One="Most == 9", Other="Most  ==  9"),
    ),
    "untranslated": Case(CYCLE + ALGORITHM, "incomplete", raises=("untranslated_algorithm",), says=(":t.update",)),
    "misspelt_constant": Case(
        CYCLE + "Limit == 9\nFine == x < Limit",
        "incomplete",
        cfg="SPECIFICATION Spec\nINVARIANT Fine\nCONSTANT Limt = 2",
        says=("Did you mean Limit?",),
        raises=("unknown_constant",),
    ),
    "nothing_to_check": Case(CYCLE, "incomplete", NO_DEADLOCK, raises=("nothing_to_check",)),
    "nothing_to_sample": Case(CYCLE, "incomplete", NO_DEADLOCK, rule="tla_simulate", raises=("nothing_to_check",)),
    "no_assumption": Case("One == 1", "incomplete", raises=("nothing_to_check",)),
    "only_an_assertion": Case(
        CYCLE.replace("Reset ==", 'Reset == Assert(x < 4, "high") /\\'), "passed", NO_DEADLOCK, says=("assertions",)
    ),
    "partial_subscript": Case(LAMP.replace("]_vars", "]_<<lamp>>"), "incomplete", SMALL, raises=("partial_subscript",)),
    "edited_translation": Case(
        CYCLE + ALGORITHM + "\\* BEGIN TRANSLATION\n\\* END TRANSLATION",
        "passed",
        {"check_translation": False},
        raises=("translation_not_compared",),
    ),
    "depth": Case(CYCLE, "passed", {"max_depth": 2}, raises=("depth_limit", "actions_never_taken")),
    "sampled_liveness": Case(
        LAMP,
        "passed",
        SMALL | {"properties": ["Blinks"], "traces": 3},
        rule="tla_simulate",
        raises=("sampled_liveness",),
    ),
    "idle_leads_to": Case(
        CYCLE + "Asked(n) == x = n\nServed(n) == Asked(n) ~> x = 0\nIdle == \\A n \\in {7, 8} : Served(n)\n"
        "Busy == \\A n \\in {2, 8} : Served(n)\nBoxed == [](x = 9 => <>(x = 0))",
        "passed",
        {"properties": ["Idle", "Busy", "Boxed"]},
        says=("In Boxed, the left side of a leads-to never held. In Idle, the left",),
        raises=("idle_leads_to",),
    ),
    "property_of_one_state": Case(CYCLE, "passed", {"properties": ["x = 0"]}, raises=("property_of_initial_states",)),
    "proofs": Case(CYCLE + "THEOREM Spec => TRUE\nOBVIOUS", "passed", raises=("proofs_not_checked",)),
    "sibling_cfg_is_added_to": Case(BROKEN, "rejected", {"invariants": ["Fine"]}, files=SIBLING, says=("Small",)),
    "sibling_cfg_with_a_spec": Case(BROKEN, "rejected", {"spec": "Spec"}, files=SIBLING),
    "sibling_cfg_by_label": Case(BROKEN, "rejected", {"module": "//sibling_cfg_by_label:M.tla"}, files=SIBLING),
    "sibling_cfg_in_another_package": Case(
        "",
        "rejected",
        {"module": "//sibling_cfg_in_another_package/far:M.tla", "deps": ["//sibling_cfg_in_another_package/far"]},
        files={
            "far/M.tla": module(BROKEN),
            "far/M.cfg": SIBLING["M.cfg"],
            "far/BUILD.bazel": 'load("@rules_formal//rules:defs.bzl", "tla_library")\nexports_files(["M.tla"])\n'
            + target("tla_library", "far", srcs=["M.tla"], visibility=["//visibility:public"]),
        },
    ),
    "named_cfg_is_added_to": Case(BROKEN, "rejected", {"invariants": ["Fine"]}, cfg=SIBLING["M.cfg"]),
    "properties_are_added_to": Case(
        BROKEN + "Stops == <>[](x = 0)",
        "rejected",
        {"properties": ["[]Fine"]},
        cfg="SPECIFICATION Spec\nPROPERTY Stops",
    ),
    "no_cfg": Case(BROKEN, "passed", {"invariants": ["Fine"], "config": False}, files=SIBLING),
    "only_listed": Case(
        BROKEN, "passed", {"invariants": ["Fine"], "only_listed": True}, files=SIBLING, raises=("left_out_of_config",)
    ),
    "none_listed": Case(BROKEN, "passed", {"invariants": []}, files=SIBLING, raises=("left_out_of_config",)),
}
WITHOUT_DOUBT = ["view_hides_nothing", "constraint_cuts_nothing"]


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.mark.parametrize("name", CASES)
def test_case(tested, name):
    CASES[name].verify(tested, name)
    assert name not in WITHOUT_DOUBT or tested[f"//{name}:t"].result["caveats"] == []


@pytest.mark.usefixtures("tested")
def test_a_reason_is_no_input_of_the_search(module_workspace):
    build = module_workspace.read("accepted/BUILD.bazel")
    plan = "bazel-bin/accepted/t.plan.formal.json"
    module_workspace.write({"accepted/BUILD.bazel": build.replace("Nothing reads count.", "Count is history.")})
    assert module_workspace.test("//accepted:t", "--output_groups=+formal_plan")["//accepted:t"].cached
    assert "Count is history." in module_workspace.read(plan)


@pytest.mark.usefixtures("tested")
def test_a_wrong_entry_in_accept_is_an_error(module_workspace):
    entries = {
        "unknown": ({"liveness_under_veiw": "Fine."}, "Did you mean liveness_under_view?"),
        "no_reason": ({"liveness_under_view": " "}, "gives no reason for liveness_under_view"),
        "bound": ({"depth_limit": "Fine."}, "which is a bound"),
    }
    cases = {f"accept_{name}": Case(CYCLE, "", {"accept": accept}) for name, (accept, _) in entries.items()}
    done = run_table(module_workspace, cases)
    assert not any(outcome.runs for outcome in done.tests.values())
    for _, message in entries.values():
        assert message in done.output


@pytest.mark.usefixtures("tested")
def test_attributes_may_be_selected(module_workspace):
    stops = CYCLE.replace("Up \\/ Reset \\/ Never", "Up") + "Small == x < 9"
    choice = 'select({"//conditions:default": %s})'
    checks = {"stops": f"check_deadlock = {choice % False}", "deadlocks": f"check_deadlock = {choice % True}"}
    build = "".join(
        f"tla_check(name = {name!r}, module = {choice % repr('M.tla')}, {text})\n" for name, text in checks.items()
    )
    files = {"M.tla": module(stops), **SIBLING, "BUILD.bazel": LOADS + build}
    module_workspace.write({f"selected/{name}": text for name, text in files.items()})
    done = module_workspace.test("//selected:all")
    assert done["//selected:stops"].result["summary"].startswith("Checked Small in every")
    assert done["//selected:deadlocks"].result["violations"] == [{"kind": "deadlock"}]
