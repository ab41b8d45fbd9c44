"""The search agrees with trying every order, on random models whose actions do not commute."""

import dataclasses
import functools
import itertools
import random
from dataclasses import dataclass

import pytest

from tla_cases import LOADS, module, target, use_tlc_under_test
from trace_cases import log

STATES = range(5)
CALLS = [("A", 1), ("A", 2), ("B", 1)]
ACTORS = ["p", "q", "r"]
ORDERS = ["file", "timestamp", "interval", "causal", "clocks"]
SEEDS = [1, 2]
TRACES = 150


@dataclass
class Model:
    successors: dict
    hidden: dict
    forbidden: int

    @staticmethod
    def drawn(rng):
        def relation(sizes):
            return {x: set(rng.sample(STATES, rng.choice(sizes))) for x in STATES}

        return Model({call: relation([0, 1, 1, 2]) for call in CALLS}, relation([0, 0, 1]), rng.choice(STATES[1:]))

    def text(self):
        def table(relation):
            return "<<" + ", ".join("{" + ", ".join(map(str, relation[x])) + "}" for x in STATES) + ">>[x + 1]"

        a1, a2, b = (table(self.successors[call]) for call in CALLS)
        return module(rf"""EXTENDS Naturals
VARIABLE x
Init == x = 0
A(i) == x' \in IF i = 1 THEN {a1} ELSE {a2}
B(i) == x' \in {b}
H == x' \in {table(self.hidden)}
Next == (\E i \in 1..2 : A(i)) \/ B(1) \/ H
Allowed == x # {self.forbidden}""")

    def closed(self, states):
        for _ in STATES:
            states = states | {y for x in states for y in self.hidden[x]} - {self.forbidden}
        return states

    def after(self, states, event):
        """The states that hidden steps and then `event` can lead to."""
        states = self.closed(states)
        if event["action"] != "Look":
            calls = [call for call in CALLS if call[0] == event["action"] and [call[1]] == event.get("args", [call[1]])]
            states = {y for x in states for call in calls for y in self.successors[call][x]} - {self.forbidden}
        return {x for x in states if x == event.get("state", {}).get("x", x)}


def draw_events(rng, model):
    """A real run with a little damage, so that both verdicts are common."""
    events, state, clocks = [], 0, {actor: dict.fromkeys(ACTORS, 0) for actor in ACTORS}
    for index in range(rng.randint(2, 6)):
        choices = [(call, y) for call in CALLS for y in model.after({state}, {"action": call[0], "args": [call[1]]})]
        looks = [(("Look", 0), y) for y in model.after({state}, {"action": "Look"})]
        (action, argument), state = rng.choice(choices + looks)
        actor, time = rng.choice(ACTORS), index + rng.randint(-2, 2)
        causes = [each for each in events if rng.random() < 0.25]
        for cause in causes:
            clocks[actor] = {name: max(clocks[actor][name], cause["clock"][name]) for name in ACTORS}
        clocks[actor][actor] += rng.randint(1, 2)
        event = {"action": action, "actor": actor, "id": index, "predecessors": [cause["id"] for cause in causes]}
        event |= {"timestamp": time // 2, "start": time, "end": time + rng.randint(0, 3), "clock": dict(clocks[actor])}
        if action != "Look" and rng.random() < 0.7:
            event["args"] = [argument]
        if rng.random() < 0.7:
            event["state"] = {"x": state if rng.random() < 0.8 else rng.choice(STATES)}
        events.append(event)
    return events


def must_precede(order, events, i, j):
    a, b = events[i], events[j]
    same_actor = a["actor"] == b["actor"]
    if order == "timestamp":
        return a["timestamp"] < b["timestamp"] or (a["timestamp"] == b["timestamp"] and same_actor and i < j)
    if order == "interval":
        touches = a["end"] == b["start"] and (a["start"], a["end"], i) < (b["start"], b["end"], j)
        return a["end"] < b["start"] or (same_actor and touches)
    if order == "causal":
        return (same_actor and i < j) or a["id"] in b["predecessors"]
    if order == "clocks":
        return i != j and all(a["clock"][name] <= b["clock"][name] for name in ACTORS)
    return i < j


def may_violate(model, order, events):
    """Whether some reading of all the events passes through the forbidden state."""
    free = dataclasses.replace(model, forbidden=-1)
    for permutation in orders_of(order, events):
        clean, faulty = {0}, set()
        for event in permutation:
            reached = free.closed(clean) & {model.forbidden}
            faulty = free.after(faulty | reached, event) | (free.after(clean, event) & {model.forbidden})
            clean = model.after(clean, event)
        if faulty:
            return True
    return False


def fits(model, order, events):
    return any(functools.reduce(model.after, permutation, {0}) for permutation in orders_of(order, events))


def orders_of(order, events):
    indexes = range(len(events))
    pairs = [(i, j) for i in indexes for j in indexes if must_precede(order, events, i, j)]
    for permutation in itertools.permutations(indexes):
        if all(permutation.index(i) < permutation.index(j) for i, j in pairs):
            yield [events[index] for index in permutation]


@pytest.fixture(scope="module")
def outcomes(module_workspace):
    use_tlc_under_test(module_workspace)
    expected = {}
    for seed, order in itertools.product(SEEDS, ORDERS):
        rng, package = random.Random(f"{seed} {order}"), f"{order}_{seed}"
        model, files = Model.drawn(rng), {}
        for number in range(TRACES):
            events = draw_events(rng, model)
            if order == "clocks":
                rng.shuffle(events)
            doubt = "doubted" if may_violate(model, order, events) else "holds"
            expected[f"{package}/{number}.ndjson"] = doubt if fits(model, order, events) else "violated"
            unused = {"clocks": "predecessors", "causal": "clock"}.get(order)
            files[f"{number}.ndjson"] = log(*({k: v for k, v in each.items() if k != unused} for each in events))
        check = target(
            "tla_trace_check",
            "t",
            module="M.tla",
            traces=list(files),
            order=order.replace("clocks", "causal"),
            merge=False,
            hidden_actions=["H"],
            stutter_events=["Look"],
            invariants=["Allowed"],
            accept={"violating_reading": "The test compares them."},
        )
        files |= {"M.tla": model.text(), "BUILD.bazel": LOADS + check}
        module_workspace.write({f"{package}/{name}": text for name, text in files.items()})
    tested = module_workspace.test("//...")
    properties = [each for check in tested.tests.values() for each in check.result["properties"]]
    found = {each["name"]: each["status"] for each in properties if each["kind"] == "trace"}
    caveats = [each for check in tested.tests.values() for each in check.result["caveats"]]
    return expected, found | {
        each["location"]["path"]: "doubted" for each in caveats if each["name"] == "violating_reading"
    }


@pytest.mark.parametrize("order", ORDERS)
def test_each_verdict_is_that_of_brute_force(outcomes, order):
    expected, found = outcomes
    wanted = {name: status for name, status in expected.items() if name.startswith(order)}
    assert {name: found[name] for name in wanted} == wanted
    assert min(list(expected.values()).count(status) for status in ("holds", "violated", "doubted")) >= 100
