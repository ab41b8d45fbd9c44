"""`tla_traces`, `tla_replay_check` and the mirror, on real TLC. The replay's details are tested in its crate."""

import json
import re
import shlex
import subprocess
from itertools import pairwise

import pytest

from action_cases import first_calls
from harness import raises
from replay_cases import JUGS, jug_steps, package, read_traces
from tla_cases import module, target, use_tlc_under_test

JUG_TARGETS = {
    "cover": {},
    "cover_again": {"invariants": [], "check_deadlock": False, "symmetry": ""},
    "short": {"length": 3, "seed": 1},
    "viewed": {"view": "<<a, b>>"},
    # Too coarse: what a step does depends on `b`.
    "blurred": {"view": "a"},
    "walks": {"strategy": "random", "count": 5, "length": 30, "seed": 7},
    "walks_again": {"strategy": "random", "count": 5, "length": 30, "seed": 7},
    "other_walks": {"strategy": "random", "count": 5, "length": 30, "seed": 8},
    "goals": {"strategy": "goals", "goals": ["Four", "a = 1", "b = 0"]},
    "violations": {"strategy": "counterexamples", "invariant": "b # 2", "count": 999, "length": 4, "view": "b"},
}

DRIVER = """
import os
import formal_driver
class Jugs:
    def reset(self, initial):
        self.jugs = {"a": 0, "b": 0}
    def step(self, action, arguments):
        jug, sizes = arguments["jug"], {"a": 3, "b": 5}
        other = "b" if jug == "a" else "a"
        poured = min(self.jugs[jug], sizes[other] - self.jugs[other])
        if action == "Pour":
            self.jugs[other] += 0 if poured == int(os.environ["SPILLS"]) else poured
        self.jugs[jug] = {"Fill": sizes[jug], "Empty": 0, "Pour": self.jugs[jug] - poured}[action]
    def state(self):
        return self.jugs
formal_driver.run(Jugs())
"""

LOOSE = r"""EXTENDS TLC
CONSTANT Procs
VARIABLE x
Init == x = 0
Twins(p) == x = 0 /\ x' = 1
Loose == x = 0 /\ x' \in {2, 3}
Unsafe(head) == x = 9 /\ x' = head
Next == Loose \/ Unsafe(CHOOSE n \in {} : TRUE) \/ \E p \in Procs : Twins(p)
Symmetry == Permutations(Procs)
Never == FALSE
"""
LOOSE_CFG = "INIT Init NEXT Next CONSTANT Procs = {p1, p2} SYMMETRY Symmetry INVARIANT Never"

VALUES = r"""EXTENDS Integers, TLC
CONSTANT m
VARIABLES v, action_taken, parameters
Init == /\ action_taken = "start" /\ parameters = [n |-> 0]
        /\ v = [int |-> -1, text |-> "\"\\\n", seq |-> [i \in 1..2 |-> TRUE], empty |-> [i \in {} |-> 0],
                fields |-> [s \in {"b", "a"} |-> 1], zero |-> [i \in 0..1 |-> i], model |-> m :> 1,
                hash |-> "#set" :> 1, subsets |-> SUBSET {1}, range |-> 2..3]
Next == \E n \in {1} : action_taken' = "mine" /\ parameters' = [n |-> n] /\ UNCHANGED v
Shallow == TLCGet("level") < 50
"""
ECHO = """
import formal_driver
class Echo:
    def reset(self, initial):
        self.state = lambda: initial
    def step(self, action, arguments):
        assert (action, arguments) == ("mine", {"parameters": {"n": 1}})
formal_driver.run(Echo())
"""

DICE = r"""EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Roll(to) == x = 0 /\ x' = to
Next == \E to \in {RandomElement(1..6)} : Roll(to)
"""
SETTER = """
import formal_driver
class Setter:
    def reset(self, initial):
        self.step("", {"to": 0})
    def step(self, action, arguments):
        self.state = lambda: {"x": arguments["to"]}
formal_driver.run(Setter())
"""
DICE_TARGETS = {"cover": {"init": "Init", "next": "Next"}}
DICE_CHECKS = """
tla_traces(
    name = "selected",
    module = select({"//conditions:default": "M.tla"}),
    init = "Init",
    next = "Next",
    engine = select({"//conditions:default": "tlc"}),
    strategy = select({"//conditions:default": "counterexamples"}),
    invariant = select({"//conditions:default": "x \\\\notin {1, 2, 3, 4, 5, 6}"}),
    check_deadlock = select({"//conditions:default": False}),
)
[
    tla_replay_check(name = name, size = "small", driver = "echo.py", traces = traces, accept = accept)
    for name, traces, accept in [
        ("doubted", [":cover"], {}),
        ("accepted", select({"//conditions:default": [":cover"]}), {"random_choice": "Every roll is alike."}),
        ("sampled", select({"//conditions:default": ":selected"}), {}),
    ]
]
"""

FAULTY = r"""EXTENDS Naturals, Sequences
CONSTANT N
ASSUME N > 0
VARIABLE x
Init == x = 0
Next == x' = x + 1
Three == x' = (x + 1) % 3
Breaks == x' = 1 + Head(<<>>)
Forgets == x = 0
"""
REFUSALS = {
    "large": ({"max_transitions": 50}, 'more than 50 transitions.*`strategy = "random"`'),
    "unreachable": ({"next": "Three", "strategy": "goals", "goals": ["x = 1", "x = 3"]}, "satisfies the goal x = 3"),
    "misspelt": ({"strategy": "goals", "goals": ["Thre"]}, "`goals` names Thre.*Did you mean Three"),
    "holds": ({"strategy": "counterexamples", "invariant": "x < 11"}, "x < 11 holds in every state within 10 steps"),
    "breaks": ({"next": "Breaks"}, r"faulty/M.tla:9:20: TLC could not evaluate.*Head.*The state is:\s+x = 0"),
    "forgets": ({"next": "Forgets"}, "faulty/M.tla:10:.*gives no value to x"),
    "assumes": ({"constants": {"N": 0}}, "faulty/M.tla:4:8: This assumption is false"),
    "no_value": ({"constants": {}}, "constant parameter N is not assigned"),
    "no_start": ({"init": "x \\in {}"}, "No state satisfies the initial predicate"),
    "cinit": ({"cinit": "Init"}, '`cinit` needs `engine = "apalache"`'),
    "invariants": ({"invariants": ["x < 9"]}, "checks no `invariants`: give them to a tla_check"),
    "properties": ({"properties": ["<>(x = 9)"]}, "checks no `properties`"),
    "deadlock": ({"check_deadlock": True}, "does not look for deadlock"),
    "symmetry": ({"symmetry": "{}"}, "uses no `symmetry`"),
    "no_graph": ({"strategy": "random", "max_transitions": 5}, "`max_transitions` limits a state graph"),
    "no_step": ({"actions": ["Three"]}, "`actions` names Three, but no choice in the next-state relation leads to it"),
    "stray": ({"goals": ["x = 1"]}, '`goals` needs `strategy = "goals"`'),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    workspace = module_workspace
    use_tlc_under_test(workspace)
    check = {"driver": "driver.py", "ignore_vars": ["moves"], "size": "small"}
    checks = target("tla_replay_check", "right", traces=":cover", env={"SPILLS": "-1"}, **check)
    checks += target("tla_replay_check", "wrong", traces=[":cover"], env={"SPILLS": "1"}, **check)
    checks += target("tla_replay_check", "bounded", traces=[":short"], env={"SPILLS": "-1"}, shard_count=2, **check)
    checks += target("tla_replay_check", "none", traces=[], **check)
    workspace.write(package("jugs", JUGS, JUG_TARGETS, checks) | {"jugs/driver.py": DRIVER})
    workspace.write(package("names", LOOSE, {"loose": {}}) | {"names/M.cfg": LOOSE_CFG})
    workspace.write(package("dice", DICE, DICE_TARGETS, DICE_CHECKS) | {"dice/echo.py": SETTER})
    workspace.write({"values/echo.py": ECHO})
    echo = target("tla_replay_check", "echo", traces=[":kinds"], driver="echo.py", size="small")
    workspace.write(package("values", VALUES, {"kinds": {"constants": {"m": "m"}, "constraints": ["Shallow"]}}, echo))
    usual = {"constants": {"N": 1}, "init": "Init", "next": "Next"}
    workspace.write(package("faulty", FAULTY, {name: usual | attributes for name, (attributes, _) in REFUSALS.items()}))
    packages = ("jugs", "names", "values", "faulty", "dice")
    return workspace.test(*(f"//{name}:all" for name in packages), "@rules_formal//:mirror")


@pytest.fixture(scope="module")
def built(module_workspace, tested):
    return module_workspace.root / "bazel-bin"


def jug_paths(directory):
    """Each trace's transitions, having made sure that it is a behaviour."""
    paths = []
    for trace in read_traces(directory):
        states = [(step.state["a"], step.state["b"], step.state["moves"]) for step in trace]
        path = [(old, step.call, new) for (old, new), step in zip(pairwise(states), trace[1:], strict=True)]
        assert states[0] == (0, 0, 0)
        assert all(jug_steps(old)[call] == new for old, call, new in path)
        paths.append(path)
    return paths


def jug_transitions(depth):
    states, transitions = {(0, 0, 0)}, set()
    for _ in range(depth):
        transitions |= {(old, call, new) for old in states for call, new in jug_steps(old).items()}
        states = {new for _, _, new in transitions}
    return transitions


def test_a_cover_takes_every_transition_in_few_traces(built):
    paths = jug_paths(built / "jugs/cover")
    assert set().union(*paths) == jug_transitions(99)
    assert len(paths) <= 2
    assert sum(map(len, paths)) < 3 * len(jug_transitions(99))


def test_length_bounds_a_cover_and_the_result_says_so(built, tested):
    paths = jug_paths(built / "jugs/short")
    assert (set().union(*paths), max(map(len, paths))) == (jug_transitions(3), 3)
    shards = [run.result for run in tested["//jugs:bounded"].runs]
    assert [(each["verdict"], each["bounds"]["max_depth"]) for each in shards] == [("passed", 3)] * 2
    assert all(raises(each, "depth_limit") for each in shards)
    assert sum(each["metrics"]["traces"] for each in shards) == len(paths)


def test_a_view_merges_states_but_every_trace_stays_a_behaviour(built):
    def viewed(transitions):
        return {(old[:2], call, new[:2]) for old, call, new in transitions}

    paths = jug_paths(built / "jugs/viewed")
    assert viewed(set().union(*paths)) == viewed(jug_transitions(99))
    assert sum(map(len, paths)) < len(jug_transitions(99))
    assert len({call for path in jug_paths(built / "jugs/blurred") for _, call, _ in path}) == 6


def test_the_bytes_depend_on_the_model_and_the_seed_alone(built):
    def contents(name):
        return {path.name: path.read_bytes() for path in (built / "jugs" / name).iterdir()}

    assert contents("cover") == contents("cover_again")
    assert contents("walks") == contents("walks_again")
    walks = jug_paths(built / "jugs/walks")
    assert list(map(len, walks)) == [30] * 5
    assert len({tuple(path) for path in walks + jug_paths(built / "jugs/other_walks")}) == 10


def test_each_goal_gets_a_shortest_path(built):
    four, one, start = jug_paths(built / "jugs/goals")
    assert (len(four), four[-1][2][1], len(one), one[-1][2][0], start) == (6, 4, 4, 1, [])


def test_counterexamples_are_all_that_the_view_tells_apart_shortest_first(built):
    def violating(state, steps):
        if state[1] == 2 or steps == 0:
            return {()} if state[1] == 2 else set()
        return {(new[1], *rest) for new in jug_steps(state).values() for rest in violating(new, steps - 1)}

    views = [tuple(new[1] for _, _, new in path) for path in jug_paths(built / "jugs/violations")]
    assert sorted(views) == sorted(violating((0, 0, 0), 4))
    assert views == sorted(views, key=len)


def test_the_cfgs_symmetry_and_invariants_are_left_out_and_a_hidden_choice_gets_a_warning(built, tested):
    twins = {(1, "Twins(p='p1')"), (1, "Twins(p='p2')")}
    assert first_calls(built / "names/loose") == {(2, "Loose()"), (3, "Loose()"), *twins}
    assert "with the same arguments, Loose can lead to several states" in tested.output


def test_values_take_their_itf_forms_and_a_specs_own_bookkeeping_is_used(built, tested):
    assert read_traces(built / "values/kinds")[0][0].state["v"] == {
        "int": -1,
        "text": '"\\\n',
        "seq": [True, True],
        "empty": [],
        "fields": {"a": 1, "b": 1},
        "zero": {"#map": [[0, 0], [1, 1]]},
        "model": {"#map": [["m", 1]]},
        "hash": {"#map": [["#set", 1]]},
        "subsets": {"#set": [{"#set": []}, {"#set": [1]}]},
        "range": {"#set": [2, 3]},
    }
    echo = tested["//values:echo"]
    assert echo.result["metrics"]["actions"] == {"mine": 2}, echo.log
    assert (echo.result["bounds"]["constraints"], "under its constraints" in echo.log) == (["Shallow"], True)


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_fails_the_build_and_says_why(tested, name):
    reports = [part for part in tested.stderr.split("ERROR: ") if re.search(rf"//faulty:{name}\b", part)]
    assert any(re.search(REFUSALS[name][1], report, re.DOTALL) for report in reports), "".join(reports)


def test_a_doubt_about_the_model_reaches_the_replay_of_a_cover(tested):
    doubted, accepted, sampled = (tested[f"//dice:{name}"] for name in ("doubted", "accepted", "sampled"))
    assert [each.result["verdict"] for each in (doubted, accepted, sampled)] == ["incomplete", "passed", "passed"]
    assert [raises(each.result, "random_choice") for each in (doubted, accepted, sampled)] == [True, True, False]
    assert sampled.result["metrics"]["actions"] == {"Roll": 1}


def pours_one(old, call, new):
    return call.startswith("Pour") and abs(old[0] - new[0]) == 1


def test_the_three_verdicts_and_the_command_that_replays_a_mismatch(module_workspace, tested):
    right, wrong, none = (tested[f"//jugs:{name}"] for name in ("right", "wrong", "none"))
    assert (right.status, right.result["bounds"]["scope"]) == ("PASSED", "every_transition")
    assert right.result["metrics"]["transitions"] == len(jug_transitions(99))
    assert (none.status, none.result["verdict"]) == ("FAILED", "incomplete")
    assert (wrong.status, wrong.result["verdict"]) == ("FAILED", "rejected")
    shortest = wrong.result["mismatch"]["shortest"]
    spills = [depth for depth in range(9) for old, call, new in jug_transitions(depth) if pours_one(old, call, new)]
    assert shortest["step"] == min(spills) + 1 < wrong.result["mismatch"]["first"]["step"]
    command = shlex.split(re.findall(r"bazel test .*", wrong.log)[0])
    alone = module_workspace.test(*command[2:])["//jugs:wrong"].result
    assert (alone["mismatch"]["first"], alone["metrics"]["traces"]) == (shortest, 1)


COUNTER = r"""EXTENDS Integers, Sizes
CONSTANT Start
VARIABLE x
Init == x = Start
Add(stride) == x' = x + stride
Next == \E stride \in Strides : Add(stride)
Once == x = Start /\ x' = x + 1
Small == x < 5
Stays == x' = x
Values ==	/\ SizeValues
		/\ Start = IF	/\ TRUE
				/\ TRUE THEN 1 ELSE 0
Choices == SizeValues /\ Start \in {1, 2}
"""
SIZES = "CONSTANT Strides\nSizeValues == Strides = {2, 3}"


def mirror(built, directory, message, **options):
    """The mirror's first reply, and what it said on stderr. It gets no environment."""
    (directory / "M.tla").write_text(module(COUNTER))
    (directory / "Sizes.tla").write_text(module(SIZES, "Sizes"))
    config = {"specPath": "M.tla", "constInit": "Values", "invariant": "Small", **options}
    line = json.dumps({"apalacheConfig": config, "traceConfig": {"numTraces": 3}, **message})
    program = built / "external/rules_formal+/mirror"
    done = subprocess.run([program], input=line, cwd=directory, env={}, capture_output=True, text=True, check=True)
    return json.loads(done.stdout), done.stderr


def test_the_mirror_generates_through_tlc_and_says_so(built, tmp_path):
    reply, said = mirror(built, tmp_path, {"proto_step": "register_trace_gen", "destPath": "out"})
    assert "so it uses TLC" in said
    assert reply["itfTracePaths"] == [str(path) for path in sorted((tmp_path / "out").iterdir())]
    assert reply["itfTraces"] == [json.loads(path.read_text()) for path in sorted((tmp_path / "out").iterdir())]
    counts = [[step.state["x"] for step in trace] for trace in read_traces(tmp_path / "out")]
    assert counts == [[1, 3, 5], [1, 3, 6], [1, 4, 6]]


def test_the_mirror_gives_an_example_run_when_nothing_is_violated(built, tmp_path):
    _, said = mirror(built, tmp_path, {"proto_step": "register_trace_gen", "destPath": "out"}, lengthBound=1)
    assert ("example run" in said, list(map(len, read_traces(tmp_path / "out")))) == (True, [2])


@pytest.mark.parametrize(
    ("options", "defect"),
    [({}, "Small is violated.\n1. the initial state: x = 1\n2. Add("), ({"nextPredicate": "Once"}, "Deadlock")],
)
def test_the_mirror_says_why_a_spec_is_invalid(built, tmp_path, options, defect):
    reply, _ = mirror(built, tmp_path, {"proto_step": "register_validate", "bound": 2}, **options)
    assert defect in reply["result"]["invalid"]


@pytest.mark.parametrize(
    ("options", "sources", "error"),
    [
        ({"constInit": "Choices"}, None, "cannot honour `constInit`: it needs a conjunct `Start = ...`"),
        ({"invariant": "Stays"}, None, "cannot honour `invariant`"),
        ({}, [module("A == B")], "M.tla:2:6: "),
        ({}, [module("EXTENDS Sizes")], "cannot find module Sizes"),
        ({}, [module(""), module("")], "duplicate module names in spec sources"),
        ({}, ["x"], "no MODULE header found in spec source"),
        ({}, ["---- MODULE ../x ----"], "malformed MODULE header: ---- MODULE ../x ----"),
    ],
)
def test_the_mirror_refuses_what_it_cannot_honour(built, tmp_path, options, sources, error):
    reply, _ = mirror(built, tmp_path, {"proto_step": "register", "spec": sources and {"sources": sources}}, **options)
    assert reply["proto_step"] == "register_error"
    assert error in reply["error"]
