"""The trace search leaves out orders and parts of invariants. On drawn traces, it must decide as if it did not."""

import random

import pytest

from tla_cases import module
from trace_cases import event, log
from trace_runs import check_trace, statuses  # noqa: F401

LEDGER = r"""EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLES rule, book, mark, seen
Keys == {"a", "b", "c"}
Init == rule \in 1..%d /\ book = [k \in Keys |-> <<>>] /\ mark = [k \in Keys |-> 0] /\ seen = <<>>
Push(k, v) == book' = [book EXCEPT ![k] = Append(@, [n |-> v, by |-> k])] /\ UNCHANGED <<mark, seen>>
Pop(k) == book' = [book EXCEPT ![k] = IF @ = <<>> THEN @ ELSE SubSeq(@, 1, Len(@) - 1)] /\ UNCHANGED <<mark, seen>>
Poke(k, v) == book' = [book EXCEPT ![k][1].n = v] /\ UNCHANGED <<mark, seen>>
Mark(k, v) == mark' = [mark EXCEPT ![k] = v] /\ UNCHANGED <<book, seen>>
Copy(k, v) == mark[k] <= v /\ mark' = [mark EXCEPT !["a"] = mark[k]] /\ UNCHANGED <<book, seen>>
See(k, v) == seen' = (v :> k) @@ seen /\ UNCHANGED <<book, mark>>
Check(k, v) == Len(book[k]) # v /\ UNCHANGED <<book, mark, seen>>
Step(k, v) == Push(k, v) \/ Poke(k, v) \/ Mark(k, v) \/ Copy(k, v) \/ See(k, v) \/ (mark["b"] < 3 /\ Check(k, v))
Next == UNCHANGED rule /\ \E k \in Keys : Pop(k) \/ \E v \in 0..3 : Step(k, v)
Every(set, P(_)) == \A x \in set : P(x)
RECURSIVE Sum(_)
Sum(s) == IF s = <<>> THEN 0 ELSE Head(s).n + Sum(Tail(s))
Values(s) == [i \in DOMAIN s |-> s[i].n]
"""
RULES = [
    r"mark \in [Keys -> 0..2]",
    r"\A k \in Keys : Len(book[k]) >= mark[k] - 1",
    r"\A k \in Keys : \A i, j \in 1..Len(book[k]) : i < j => book[k][i].n <= book[k][j].n + 1",
    r"\A k \in Keys : \A i \in 2..Len(book[k]) : book[k][i - 1].n # book[k][i].n",
    r"\A k, l \in Keys : mark[k] - mark[l] < 3",
    r"\A k, l \in Keys : \A i \in DOMAIN book[k] \cap DOMAIN book[l] : book[k][i].n - book[l][i].n < 3",
    r"\A k \in Keys : \A i \in DOMAIN book[k] : book[k][i].n < 2 => Values(SubSeq(book[k], 1, i))[1] < 3",
    r"\A k \in Keys : mark[k] > 1 => \A i \in DOMAIN book[k] : book[k][i].n > 0",
    r"\A k \in {l \in Keys : mark[l] > 0} : LET last == Len(book[k]) IN last > 0 => book[k][last].n < 3",
    r"\A v \in DOMAIN seen : mark[seen[v]] <= v + 1",
    r"Every(Keys, LAMBDA k : Every(Keys, LAMBDA l : Len(book[k]) - mark[l] < 3))",
    r"\A k \in Keys : Sum(book[k]) < 5",
    r"\A k \in Keys : Cardinality({i \in DOMAIN book[k] : book[k][i].n > mark[k]}) < 2 /\ mark[k] + mark.a < 5",
    r"\A i \in 1..mark.c : i <= Len(book.a) + 1 /\ Len(SelectSeq(book.b, LAMBDA e : e.n = i)) < 2",
]
INVARIANT = "".join(f"\n    /\\ rule = {number} => ({rule})" for number, rule in enumerate(RULES, 1))
SHORT = LEDGER % len(RULES) + "Inv ==" + INVARIANT
# Nothing is known of an invariant that may draw a value, so all of it is evaluated after each step, in every order.
LONG = SHORT + "\n    /\\ RandomElement({TRUE})"
CFG = "INIT Init NEXT Next INVARIANT Inv"


def draw_trace(rng, rule, length, actors):
    events = []
    for number in range(length):
        name = rng.choice(["Push", "Push", "Push", "Pop", "Poke", "Mark", "Mark", "Copy", "See", "Check"])
        actor = rng.randrange(actors)
        key = "abc"[actor] if actors > 1 and rng.random() < 0.8 else rng.choice("abc")
        earlier = [rng.randrange(number)] if number and rng.random() < 0.1 else []
        arguments = [key] if name == "Pop" else [key, rng.randint(0, 3)]
        observed = {"state": {"mark": {rng.choice("abc"): 0}}} if rng.random() < 0.1 else {}
        events.append(event(name, *arguments, actor=actor, id=number, predecessors=earlier, **observed))
    return log({"header": {"init": {"rule": rule}}}, *events)


@pytest.mark.parametrize(("actors", "longest"), [(1, 14), (3, 9)])
def test_the_shortcuts_change_no_verdict(check_trace, actors, longest):  # noqa: F811
    rng = random.Random(actors)
    logs = {f"t{n}": draw_trace(rng, n % len(RULES) + 1, rng.randint(3, longest), actors) for n in range(980)}
    short, long = (
        check_trace({"M.tla": module(body), "M.cfg": CFG, **logs}, order="causal", partial_state=["mark"])
        for body in (SHORT, LONG)
    )
    assert statuses(short) == statuses(long)
    assert "0 could not be checked" in long["summary"]
    found = list(statuses(long).values())
    assert 200 < found.count("violated") < 780
    assert actors == 1 or found.count("violating_reading") > 10


COUNTERS = r"""EXTENDS Naturals
VARIABLES count, total
Nodes == 1..12
Init == count = [n \in Nodes |-> 0] /\ total = 0
Add(n, to) == to = count[n] + 1 /\ count' = [count EXCEPT ![n] = to] /\ UNCHANGED total
Sum(n) == total' = total + count[n] /\ UNCHANGED count
Next == \E n \in Nodes : Sum(n) \/ \E to \in 1..99 : Add(n, to)
Inv == count \in [Nodes -> Nat] /\ \A n \in Nodes : count[n] < 60
"""


def test_events_that_commute_are_tried_in_one_order(check_trace):  # noqa: F811
    events = [event("Add", node, to, actor=node) for to in range(1, 51) for node in range(1, 13)]
    events += [event("Sum", node, actor=node) for node in (1, 2)]
    logs = {"good": log(*events), "bad": log(*events, event("Add", 7, 7, actor=7))}
    files = {"M.tla": module(COUNTERS), "M.cfg": CFG, **logs}
    result = check_trace(files, order="causal", max_states=100)
    assert statuses(result) == {"good": "holds", "bad": "violated"}
    assert (result["rejection"]["prefix"], result["rejection"]["event"]["line"]) == (602, 603)


HISTORY = r"""EXTENDS Naturals, Sequences, TLC
VARIABLE history
Init == history = <<>>
Add(n) == history' = Append(history, n)
Next == \E n \in Nat : Add(n)
Inv == \A i, j \in 1..Len(history) : i < j => PrintT("compared") /\ history[i] < history[j]
"""


def test_an_invariant_looks_only_at_what_is_new(check_trace):  # noqa: F811
    files = {"M.tla": module(HISTORY), "M.cfg": CFG, "t": log(*(event("Add", n) for n in range(8)))}
    result = check_trace(files)
    assert (result["verdict"], result["log"].count("compared")) == ("passed", 8 * 7 // 2)
