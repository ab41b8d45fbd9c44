"""TLC's known faults: each probe shows one, the repairs give the right verdict, and one that remains is a doubt."""

import json
import os
import re
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest

from direct import BuiltCheck
from harness import REPO, raises
from tla_cases import CYCLE, Case, run_table, target, use_tlc_under_test

TLC = REPO / "tools" / "tla" / "tlc"
FAULTS = tomllib.loads((TLC / "known_faults.toml").read_text())["fault"]
PROBES = {path.stem: path.read_text() for path in sorted((TLC / "probes").glob("*.tla"))}
RUN_ON_EACH_JAR = [name for name, text in PROBES.items() if "\\* Reached by: " in text]
TEMPORAL = "\n".join((TLC / "probes" / "models" / "Temporal.tla").read_text().splitlines()[1:-1])

# Each is true. They are evaluated in a state, where TLC computes nothing in advance.
TRUTHS = {
    "record_except": "Head([[r \\in 1..1 |-> [n |-> <<x>>]] EXCEPT ![1].n[1] = @ + 5, ![1].n[1] = @ * 2]).n[1] = 10",
    "except_in_concatenation": "(<<9>> \\o [[i \\in 1..2 |-> x] EXCEPT ![1] = 4])[2] = 4",
    "except_in_membership": "[i \\in {1} |-> [[j \\in 1..2 |-> x] EXCEPT ![2] = -1] \\notin Seq(Nat)][1]",
    "recursive_except": "LET f[i \\in 1..2] == IF i = 1 THEN x ELSE f[1] IN Tail([f EXCEPT ![2] = 6]) = <<6>>",
    "except_under_enabled": "~ENABLED [[n \\in Nat |-> TRUE] EXCEPT ![0] = FALSE][x]",
    "equal_sets_inside_values": "<<[{} -> {x}]>> = <<[{} -> {7}]>> /\\ SUBSET [{x} -> {}] = SUBSET [{7} -> {}]",
    "empty_by_a_filter": "[{s \\in SUBSET {x} : FALSE} -> {1}] = [1..x -> {2}]",
    "member_of_a_set_of_function_sets": "[{} -> {x}] \\in {[{} -> {7}]} /\\ <<>> \\in [{} -> Nat]",
    "unequal_sets": "[{x} -> {1}] # [{x} -> {2}] /\\ [{} -> {1}] # [{x} -> {1}] /\\ [Nat -> Nat] = [Nat -> Nat]",
    "counted_function_sets": "Cardinality({[{} -> {x}], [{} -> {7}], [{x} -> {}], {}}) = 2",
    "sum_of_5000": "Sum(5000 + x) = 12502500",
}
ONE_STATE = """EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLE x
RECURSIVE Sum(_)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
Init == x = 0
Next == x' = x
"""

# The second step's function shares an EXCEPT with the first step's, and both are fingerprinted.
SHARED_EXCEPT = r"""EXTENDS Naturals, TLC
CONSTANT P
VARIABLE f
Init == f = [s \in SUBSET {1} |-> <<0, 0>>]
Next == \E g \in {[[s \in SUBSET {1} |-> <<0, 0>>] EXCEPT ![{}][1] = 1]} :
    f' \in {<<g, [g EXCEPT ![{1}][2] = 2]>>[i] : i \in 1..2}
Kept == f[{1}][2] = 2 => f[{}] = <<1, 0>>
Symmetric == Permutations(P)
"""
SHARED = {"invariants": ["Kept"], "distinct_states": 3, "constants": {"P": "{p, q}"}}

INNER = r"""---- MODULE Inner ----
EXTENDS Naturals, Sequences
VARIABLES a, b
Drop == b' = 2 /\ a' = 1 /\ SelectSeq(<<1>>, LAMBDA n : n = a') = <<>>
Fair == WF_<<a, b>>(Drop)
====
"""
SWAPPED = r"""EXTENDS Naturals
VARIABLES a, b
I == INSTANCE Inner WITH a <- b, b <- a
Spec == a = 0 /\ b = 0 /\ [][UNCHANGED <<a, b>>]_<<a, b>> /\ I!Fair
"""

# It reaches y = 3 only if an argument is evaluated again for each x.
RELAY = r"""EXTENDS Naturals
VARIABLES x, y
Set(p, q, value) == p \in {1, 2} /\ q = value
Relay(p, q, value) == Set(p, q, value + 1)
Init == x = 0 /\ y = 0
Put(value) == x \in {1, 2} /\ y = value
Start(value) == Put(value + 1)
Early == Start(x)
Next == Relay(x', y', x')
"""

# From 0 it may go round 1 and 2 for ever, or leave for 3.
WANDER = r"""EXTENDS Naturals
VARIABLE x
Turn == x < 3 /\ x' = (x % 2) + 1
Leave == x = 2 /\ x' = 3
Weak == x = 0 /\ [][Turn \/ Leave]_x /\ WF_x(Turn) /\ WF_x(Leave)
Strong == Weak /\ SF_x(Leave)
"""


def temporal(verdict: str, *properties: str, rule: str = "tla_check", says: tuple[str, ...] = ()) -> Case:
    return Case(TEMPORAL, verdict, {"properties": list(properties)}, says, rule=rule)


def wander(verdict: str, specification: str, formula: str, *says: str) -> Case:
    cfg = f"SPECIFICATION {specification}\nCHECK_DEADLOCK FALSE\n"
    return Case(WANDER, verdict, {"properties": [formula], "traces": 50}, says, cfg=cfg, rule="tla_simulate")


TRUE_PROPERTIES = ("ConstantSide", "ConstantGoal", "NegatedLeadsTo", "Settles", "SettlesFromTheStart")
CASES = {
    "truths": Case(ONE_STATE, "passed", {"invariants": [f"x = 0 => ({truth})" for truth in TRUTHS.values()]}),
    "shared_except_under_view": Case(SHARED_EXCEPT, "passed", SHARED | {"view": "<<f>>"}),
    "shared_except_under_symmetry": Case(SHARED_EXCEPT, "passed", SHARED | {"symmetry": "Symmetric"}),
    "fairness_through_an_instance": Case(
        SWAPPED,
        "rejected",
        {"properties": ["<>(a = 5)"], "deps": [":inner"]},
        files={"Inner.tla": INNER},
        build=target("tla_library", "inner", srcs=["Inner.tla"]),
    ),
    "argument_in_next": Case(RELAY, "rejected", {"invariants": ["y < 3"]}, ("after 1 step",)),
    "argument_in_init": Case(
        RELAY, "rejected", {"init": "Early", "next": "Next", "invariants": ["y < 3"]}, ("in an initial state",)
    ),
    "true_properties": temporal("passed", *TRUE_PROPERTIES),
    "true_properties_sampled": temporal("passed", *TRUE_PROPERTIES, rule="tla_simulate"),
    "real_behind_a_false_one": temporal(
        "rejected", "ConstantSide", "[]<>(x = 1)", says=("Property []<>(x = 1) is violated",)
    ),
    "false_constant_goal": temporal("rejected", "x = 2 ~> FALSE"),
    "too_many_cases": temporal(
        "incomplete", "Settles", "ManyCasesIsFalse", says=("cannot handle the temporal formula",)
    ),
    "always_in_the_specification": Case(TEMPORAL, "incomplete", cfg="SPECIFICATION Narrowed\nINVARIANT Small\n"),
    "sampled_cycle": wander("rejected", "Weak", "x = 1 ~> x = 3", "by an endless behaviour"),
    "sampled_cycle_is_unfair": wander("passed", "Strong", "x = 1 ~> x = 3"),
    "sampled_stuttering": wander("rejected", "Strong", "[]<>(x < 3)"),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    return run_table(module_workspace, CASES)


@pytest.fixture(scope="module")
def built(module_workspace, tested):
    return BuiltCheck(module_workspace, "truths", "t")


@pytest.mark.parametrize("name", CASES)
def test_case(tested, name):
    CASES[name].verify(tested, name)


def test_each_probe_is_listed():
    listed = {fault["probe"] for fault in FAULTS if "probe" in fault}
    models = {f"probes/models/{path.name}" for path in (TLC / "probes" / "models").iterdir()}
    assert listed == {f"probes/{name}.tla" for name in RUN_ON_EACH_JAR} | models


def test_no_fault_remains(built):
    assert json.loads(built.bridge.with_name("features.json").read_text())["faults"] == []


def test_without_the_repairs_tlc_fails_the_probes_that_the_list_says(built, tmp_path):
    steps = " \\/ ".join(f"{name}Step" for name in RUN_ON_EACH_JAR if f"{name}Step" in PROBES[name])
    for name, text in PROBES.items():
        (tmp_path / f"{name}.tla").write_text(text)
    (tmp_path / "All.tla").write_text(
        f"---- MODULE All ----\nEXTENDS {', '.join(RUN_ON_EACH_JAR)}\nNext == {steps}\n===="
    )
    (tmp_path / "All.cfg").write_text("INIT Init NEXT Next CHECK_DEADLOCK FALSE")
    (tmp_path / ".tlaplus").mkdir()
    (tmp_path / ".tlaplus" / "esc.txt").write_text("NO_STATISTICS\n")
    goals = ",".join(f"{name}IsRight" for name in RUN_ON_EACH_JAR)
    # With TLC's jar first, its own classes hide the edited ones.
    class_path = os.pathsep.join(map(str, (built.jar, built.bridge)))
    command = [built.java, f"-Duser.home={tmp_path}", f"-Dformal.reachable={goals}", "-cp", class_path]
    output = subprocess.check_output(
        [*command, "formal.tlc.Search", "-tool", "All"], cwd=tmp_path, text=True, timeout=120
    )

    reached = json.loads(re.findall(r'"reached":(\[.*?\])', output)[0])
    build = {"2.18": "2.18", "2.19": "1.7.4"}.get(re.findall(r"TLC2 Version (\S+)", output)[0], "1.8.0")
    expected = {Path(fault.get("probe", "")).stem for fault in FAULTS if build in fault["builds"]}
    assert {name for name in RUN_ON_EACH_JAR if f"{name}IsRight" not in reached} == expected & set(RUN_ON_EACH_JAR)


WIDE = r"""import tlc2.value.*;
import tlc2.value.impl.*;
class Wide {
    public static void main(String[] args) throws Exception {
        tlc2.util.FP64.Init(0);
        StringValue wide = new StringValue("\u00e9\u0430");
        ValueOutputStream out = new ValueOutputStream("queue");
        wide.write(out);
        out.close();
        System.out.println(wide.fingerPrint(1) != new StringValue("\u00e90").fingerPrint(1));
        System.out.println(new ValueInputStream("queue").read().toString().equals(wide.toString()));
    }
}"""


def test_strings_outside_ascii_are_told_apart_and_survive_the_disk(built, tmp_path):
    (tmp_path / "Wide.java").write_text(WIDE)
    for jars, expected in [((built.bridge, built.jar), "true"), ((built.jar,), "false")]:
        command = [built.java, "-cp", os.pathsep.join(map(str, jars)), "Wide.java"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == [expected] * 2


def with_methods_renamed(jar: Path, changed: Path, renamed: dict[str, bytes]) -> bytes:
    """A TLC that behaves the same, if the methods are private, and that their repairs do not fit."""
    with zipfile.ZipFile(jar) as old, zipfile.ZipFile(changed, "w") as new:
        for entry in dict.fromkeys(old.namelist()):
            name = renamed.get(Path(entry).name)
            new.writestr(entry, old.read(entry).replace(name, name.upper()) if name else old.read(entry))
    return changed.read_bytes()


def test_a_jar_that_cannot_be_repaired_never_gives_a_wrong_verdict_silently(module_workspace, built, tmp_path):
    build = 'load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")\n'
    build += target("tlc_toolchain", "odd", jar="odd.jar", visibility=["//visibility:public"])
    renamed = {"FcnRcdValue.class": b"compareOtherInterval", "Liveness.class": b"parseLiveness"}
    jar = with_methods_renamed(built.jar, tmp_path / "odd.jar", renamed)
    module_workspace.write({"odd/odd.jar": jar, "odd/BUILD.bazel": build})
    odd, reaches = {"tlc": "//odd"}, {"invariants": ["(x :> 1)[x] = 1"]}
    cases = {
        "can_reach": Case(CYCLE, "incomplete", odd | reaches, ("DistantKeys", "toolchains/tlc:1.7.4")),
        "accepted": Case(CYCLE, "passed", odd | reaches | {"accept": {"checker_fault": "The keys are small."}}),
        "cannot_reach": Case(CYCLE, "passed", odd | {"invariants": ["x < 9"]}),
        "unprobed": Case(CYCLE, "incomplete", odd | {"properties": ["[](x < 9)"]}, ("repaired for NormalForm",)),
        "refuted": Case(TEMPORAL, "incomplete", odd | {"properties": ["NegatedLeadsTo"]}, ("is no counterexample",)),
    }
    done = run_table(module_workspace, cases)
    for name, case in cases.items():
        case.verify(done, name)
    assert raises(done["//can_reach:t"].result, "checker_fault")


def test_a_jar_with_another_interface_fails_the_build_with_the_cause(module_workspace, built, tmp_path):
    jar = with_methods_renamed(built.jar, tmp_path / "new.jar", {"SimulationWorker.class": b"simulateRandomTrace"})
    build = 'load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")\n'
    build += target("tlc_toolchain", "new", jar="new.jar", visibility=["//visibility:public"])
    check = Case(CYCLE, "passed", {"tlc": "//new"}).package("on_new")
    module_workspace.write({"new/new.jar": jar, "new/BUILD.bazel": build} | check)
    done = module_workspace.bazel("test", "//on_new:t", check=False)
    assert done.exit_code != 0
    assert "Java interface differs" in done.stderr
    assert "unrepairedSimulateRandomTrace" in done.stderr
