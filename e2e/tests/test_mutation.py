"""tla_mutation_check. The tla-mutation crate's tests cover names, and how outcomes make a verdict."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from direct import BuiltCheck
from harness import raises
from mutation_cases import LOAD, edited, write_two_phase
from tla_cases import LOADS, module, target, use_tlc_under_test

# Every kind of mutant, and every outcome of a finite search. Several mutants violate liveness, one after another.
MIXED = r"""EXTENDS Naturals, TLC
VARIABLES x, y
Init == x = 0 /\ y = 0
Up == x <= 1 /\ x' = x + 1 /\ UNCHANGED y
Turn == ~(x < 2) /\ y # 1 /\ y' = <<1>>[y + 1] /\ UNCHANGED x
Back == y = 1 /\ Assert(x > 0, "early") /\ x' = 0 /\ y' = 0
Next == Up \/ Turn \/ Back
Spec == Init /\ [][Next]_<<x, y>> /\ WF_<<x, y>>(Next)
Small == x < 3
Again == []<>(x = 0) /\ []<>(y = 1)
"""
MIXED_CFG = "SPECIFICATION Spec INVARIANT Small PROPERTY Again"

COUNTER = r"""EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Up == x < 3 /\ x' = x + 1
Reset == x = 3 /\ x' = 0
Next == Up \/ Reset
"""
REFORMATTED = COUNTER.replace(r"x = 3 /\ x' = 0", "\n  /\\ (x=3) \\* full\n  /\\ x' = 0")
EARLY_RESETS = ["Reset: drop x = 3", "Reset: weaken x = 3 to x <= 3", "Reset: skip x'", "Up: skip x'"]
STEPS = {"init": "Init", "next": "Next"}
BOUNDED = {**STEPS, "invariants": ["x <= 3"]}

# The actions are in an instance, and a guard is in a helper. Only `last` differs when its update is skipped.
INSTANCE = r"""EXTENDS Naturals, TLC
CONSTANT P
VARIABLES in, last
L == INSTANCE Lock WITH held <- in
Init == in = {} /\ last = {}
Next == \E p \in P : (L!Take(p) /\ last' = {p}) \/ (in = {p} /\ in' = {} /\ UNCHANGED last)
Alone == \A p, q \in in : p = q
"""
LOCK = r"""CONSTANT P
VARIABLE held
IsFree(p) == p \in P /\ held = {}
Take(p) == IsFree(p) /\ held' = held \cup {p}
"""

ALGORITHM = r"""EXTENDS Naturals, TLC
(* --algorithm Count
variable n = 0;
begin
  Loop: while n < 2 do
    n := n + 1;
    assert n < 3;
  end while;
end algorithm *)
"""

# Skipping either update leaves a state with no step.
STUCK = r"""VARIABLES x, y
Init == x = 0 /\ y = 0
Next == x = y /\ x' = 1 /\ y' = 1
"""

IDLE = "VARIABLE x\nInit == x = 0\nNext == x = 0 /\\ x' = 0"
DRAWN = "EXTENDS TLC\n" + STUCK.replace("y' = 1", "y' = RandomElement({1})")

CASES = {
    "mixed": (MIXED, {"config": "M.cfg"}),
    "accepted": (REFORMATTED, {**BOUNDED, "accepted_survivors": EARLY_RESETS, "shard_count": 2}),
    "stale": (
        COUNTER,
        {**BOUNDED, "accepted_survivors": ["Up: drop x < 3", "Reset: drop x = 4"], "expect": "rejected"},
    ),
    "endless": (COUNTER, {**STEPS, "max_states": 50, "accepted_survivors": EARLY_RESETS}),
    "constrained": (COUNTER, {**STEPS, "constraints": ["x <= 3"]}),
    "broken": (COUNTER, {**STEPS, "invariants": ["x < 3"], "expect": "rejected"}),
    "stuck": (STUCK, STEPS),
    "registers": (STUCK.replace("VARIABLES", "EXTENDS TLC\nVARIABLES") + "ASSUME TLCSet(1, 0)", STEPS),
    "instance": (
        INSTANCE,
        {
            **STEPS,
            "deps": [":lock"],
            "constants": {"P": "{a, b}"},
            "invariants": ["Alone"],
            "symmetry": "Permutations(P)",
            "view": "<<in>>",
        },
    ),
    # The first shard has no mutant that is noticed, and the last has none at all.
    "spare_shards": (STUCK, {**STEPS, "shard_count": 4}),
    "never_caught": (IDLE, {**STEPS, "invariants": ["x = 0"], "shard_count": 2}),
    "sharded_control": (COUNTER, {**BOUNDED, "expect": "survivor:Reset: drop x = 3", "shard_count": 2}),
    "doubted": (DRAWN, STEPS),
    "doubt_accepted": (DRAWN, {**STEPS, "accept": {"random_choice": "There is one value."}}),
    "pluscal": (ALGORITHM, {"spec": "Spec", "deps": [":translated"]}),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    for name, (body, attributes) in CASES.items():
        check = target("tla_mutation_check", "t", module="M.tla", size="small", **{"config": False, **attributes})
        build = LOADS + LOAD + check.replace(repr(EARLY_RESETS), f"select({ {'//conditions:default': EARLY_RESETS} })")
        build += target("pluscal_library", "translated", srcs=["M.tla"])
        build += target("tla_library", "lock", srcs=["Lock.tla"])
        build += target("tla_check", "plain", module="M.tla", config="M.cfg")
        files = {"BUILD.bazel": build, "M.tla": module(body), "M.cfg": MIXED_CFG, "Lock.tla": module(LOCK, "Lock")}
        module_workspace.write({f"{name}/{path}": text for path, text in files.items()})
    return module_workspace.test(*(f"//{name}:t" for name in CASES))


def outcomes(result):
    return {mutant["name"]: mutant.get("by", mutant["outcome"]) for mutant in result["mutants"]}


def fresh_outcome(check, directory, text):
    """Of TLC's own main class, on an edited file, in a JVM of its own."""
    (directory / ".tlaplus").mkdir(parents=True)
    (directory / ".tlaplus/esc.txt").write_text("NO_STATISTICS\n")
    (directory / "M.tla").write_text(text)
    (directory / "M.cfg").write_text(MIXED_CFG)
    offline = ["unshare", "--map-root-user", "--net"] if "RULES_FORMAL_TEST_TLC" in os.environ else []
    flags = ["-XX:TieredStopAtLevel=1", "-Xmx128m", f"-Duser.home={directory}", f"-Djava.io.tmpdir={directory}"]
    command = [*offline, check.java, *flags, "-cp", f"{check.bridge}:{check.jar}", "formal.tlc.Search"]
    verdicts = {
        "No error has been found": "unnoticed",
        "Invariant Small is violated": "invariant:Small",
        "Temporal propert.* violated": "property:Again",
        "first argument of Assert": "assertion",
        "Deadlock reached": "deadlocked",
        "out of bounds|out of domain|not in the domain": "unevaluable",
    }

    def search(*arguments):
        output = subprocess.run([*command, *arguments, "M"], cwd=directory, capture_output=True, text=True).stdout
        return next((verdict for pattern, verdict in verdicts.items() if re.search(pattern, output)), output)

    first = search("-metadir", "first")
    beyond = search("-metadir", "second", "-deadlock") if first == "deadlocked" else first
    return first if beyond in ("unnoticed", "unevaluable") else beyond


def test_the_shared_jvm_agrees_with_a_fresh_tlc_on_each_mutant(tested, module_workspace, tmp_path):
    result = tested["//mixed:t"].result
    check, mutants = BuiltCheck(module_workspace, "mixed", "plain"), result["mutants"]
    texts = [edited(module(MIXED), mutant) for mutant in mutants]
    with ThreadPoolExecutor(2) as pool:
        fresh = list(
            pool.map(lambda index: fresh_outcome(check, tmp_path / str(index), texts[index]), range(len(texts)))
        )
    shared = {name: re.sub("survived|equivalent", "unnoticed", each) for name, each in outcomes(result).items()}
    assert shared == dict(zip(shared, fresh, strict=True))
    assert result["metrics"]["jvms"] == 1
    assert fresh.count("property:Again") > 1
    assert {"unnoticed", "invariant:Small", "assertion", "unevaluable"} < set(fresh)
    assert {mutant["kind"] for mutant in mutants} == {"drop", "weaken", "tighten", "skip"}


def test_accepted_survivors_outlast_reformatting_and_shards_share_the_mutants(tested):
    check = tested["//accepted:t"]
    assert check.status == "PASSED", check.runs[0].log
    first, second = (outcomes(run.result) for run in check.runs)
    assert (len(first), len(second), len(first | second)) == (4, 3, 7)
    assert (first | second)["Reset: weaken x=3 to x >= 3"] == "equivalent"
    assert sum(run.result["metrics"]["survivors"] for run in check.runs) == len(EARLY_RESETS)


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("spare_shards", ["passed"] * 4), ("never_caught", ["incomplete"] * 2), ("sharded_control", ["rejected"] * 2)],
)
def test_shards_do_not_change_the_verdict(tested, name, verdicts):
    runs = tested[f"//{name}:t"].runs
    assert [run.result["verdict"] for run in runs] == verdicts, runs[0].log
    assert all(("No mutant was caught" in run.log) != run.result["expectation_met"] for run in runs)


def test_a_doubt_about_the_unmutated_model_must_be_accepted(tested):
    doubted, accepted = (tested[f"//{name}:t"].result for name in ("doubted", "doubt_accepted"))
    assert (doubted["verdict"], accepted["verdict"]) == ("incomplete", "passed")
    assert raises(doubted, "random_choice")
    assert raises(accepted, "random_choice")


def test_a_stale_entry_is_an_error_even_for_a_control(tested):
    check = tested["//stale:t"]
    assert (check.status, check.result["verdict"]) == ("FAILED", "incomplete")
    assert "stale/M.tla:5:7: `Up: drop x < 3` is caught by invariant:x <= 3. Its entry" in check.log
    assert "`Reset: drop x = 4` is stale: the model has no such mutant. Did you mean Reset: drop x = 3?" in check.log


def test_an_endless_mutant_is_undecided(tested):
    check = tested["//endless:t"]
    assert (check.result["verdict"], check.result["metrics"]["caught"]) == ("incomplete", 0)
    assert "`Up: drop x < 3` is undecided: it has more than 50 states." in check.log
    # The searches after it are not disturbed.
    assert outcomes(check.result)["Up: weaken x < 3 to x <= 3"] == "deadlocked"


def test_a_step_out_of_the_constraints_is_a_difference(tested):
    check = tested["//constrained:t"]
    assert (check.status, check.result["verdict"]) == ("FAILED", "rejected")
    assert "constrained/M.tla:5:7: `Up: drop x < 3` survives: no property notices `TRUE` in place of" in check.log
    assert '"Up: drop x < 3": "",' in check.log


def test_the_unmutated_model_must_pass(tested):
    check = tested["//broken:t"]
    assert (check.status, check.result["verdict"]) == ("FAILED", "incomplete")
    assert "The unmutated model must pass first" in check.log
    assert "survivors" not in check.result["metrics"]


def test_deadlock_is_counted_apart_and_registers_get_a_jvm_each(tested):
    shared, apart = (tested[f"//{name}:t"].result for name in ("stuck", "registers"))
    expected = {"Next: drop x = y": "equivalent", "Next: skip x'": "deadlocked", "Next: skip y'": "deadlocked"}
    assert outcomes(shared) == outcomes(apart) == expected
    assert (shared["verdict"], shared["metrics"]["caught"], shared["metrics"]["deadlocked"]) == ("passed", 0, 2)
    assert (shared["metrics"]["jvms"], apart["metrics"]["jvms"]) == (1, 4)


def test_instances_and_helpers_are_mutated_and_a_view_hides_no_survivor(tested):
    found = outcomes(tested["//instance:t"].result)
    assert found["IsFree: drop held = {}"] == found["Take: drop IsFree(p)"] == "invariant:Alone"
    assert (found["IsFree: drop p \\in P"], found["Next: skip last'"]) == ("equivalent", "survived")


def test_an_algorithm_is_mutated_at_its_labels_without_its_control_flow(tested):
    result = tested["//pluscal:t"].result
    assert outcomes(result) == {
        "Loop: drop n < 2": "assertion",
        "Loop: weaken n < 2 to n <= 2": "assertion",
        "Loop: skip n'": "survived",
    }
    assert [mutant["location"] for mutant in result["mutants"]] == [
        {"path": "pluscal/M.tla", "line": 6, "column": 3}
    ] * 3


def test_two_phase_needs_more_than_its_type_invariant(tested, module_workspace, corpus):
    write_two_phase(module_workspace, corpus)
    both = module_workspace.test("//two_phase:types", "//two_phase:consistency")
    types, consistency = (both[f"//two_phase:{name}"].result for name in ("types", "consistency"))
    assert types["metrics"]["caught"] == 0
    assert 0 < consistency["metrics"]["survivors"] < types["metrics"]["survivors"]
    early_commit = "TMCommit: drop tmPrepared = RM"
    assert outcomes(types)[early_commit] == "survived"
    assert outcomes(consistency)[early_commit] == "invariant:TC!TCConsistent"
