"""Small models for the compiled engine. TLC checks each too, and is the judge of what is right."""

from dataclasses import dataclass, field

from tla_cases import CYCLE, module


@dataclass(frozen=True)
class Both:
    body: str
    verdict: str
    attributes: dict[str, object] = field(default_factory=dict)
    # If the check is to run on TLC after all: a part of the reason.
    declined: str = ""


def steps(**attributes: object) -> dict[str, object]:
    return {"init": "Init", "next": "Next", **attributes}


def counter(next_state: str, definitions: str = "") -> str:
    """`x` starts at 0. `definitions` start on line 4."""
    start = "EXTENDS Integers, Sequences, FiniteSets, TLC, Bags\nVARIABLE x"
    return f"{start}\n{definitions}\nInit == x = 0\nNext == {next_state}"


# Large enough for its code to be compiled. Only a mutant reaches TLCGet, and so runs on TLC.
NETWORK = r"""EXTENDS Naturals, FiniteSets, Sequences, TLC
CONSTANT Node
VARIABLES sent, term, log
vars == <<sent, term, log>>
Message == [kind : {"ask"}, from : Node, term : Nat] \cup [kind : {"grant"}, from : Node, to : Node]
Init == sent = {} /\ term = [n \in Node |-> 0] /\ log = <<>>
Ask(n) == /\ term[n] < 2
          /\ term' = [term EXCEPT ![n] = @ + 1]
          /\ sent' = sent \cup {[kind |-> "ask", from |-> n, term |-> term'[n]]}
          /\ UNCHANGED log
Grant(n, m) == /\ m.kind = "ask" /\ m.from # n /\ (m.term > term[n] \/ log = <<>>)
               /\ sent' = sent \cup {[kind |-> "grant", from |-> n, to |-> m.from]}
               /\ UNCHANGED <<term, log>>
Win(n) == /\ 2 * Cardinality({m \in sent : m.kind = "grant" /\ m.to = n}) > Cardinality(Node) /\ Len(log) < 2
          /\ log' = Append(log, n) /\ UNCHANGED <<sent, term>>
Never == log = <<0, 0, 0>> /\ TLCGet("level") < 0 /\ UNCHANGED vars
Next == Never \/ \E n \in Node : Ask(n) \/ Win(n) \/ \E m \in sent : Grant(n, m)
Spec == Init /\ [][Next]_vars /\ \A n \in Node : WF_vars(Ask(n))
TypeOK == sent \subseteq Message /\ term \in [Node -> 0..2] /\ log \in Seq(Node)
OneWinner == \A i, j \in DOMAIN log : log[i] = log[j]
Grows == [][sent \subseteq sent']_sent
AllAsk == \A n \in Node : term[n] = 0 ~> term[n] = 2
SomeoneWins == <>(log # <<>>)
Symmetry == Permutations(Node)
"""


def network(verdict: str, declined: str = "", **attributes: object) -> Both:
    common = {"spec": "Spec", "constants": {"Node": "{a, b, c}"}, "invariants": ["TypeOK"], "check_deadlock": False}
    return Both(NETWORK, verdict, common | attributes, declined)


LANGUAGE = r"""RECURSIVE Sum(_), IsEven(_), IsOdd(_), Times(_, _, _)
Times(F(_), n, v) == IF n = 0 THEN v ELSE Times(F, n - 1, F(v))
Sum(s) == IF s = {} THEN 0 ELSE LET e == CHOOSE e \in s : TRUE IN e + Sum(s \ {e})
IsEven(n) == n = 0 \/ IsOdd(n - 1)
IsOdd(n) == n # 0 /\ IsEven(n - 1)
fib[n \in Nat] == IF n < 2 THEN n ELSE fib[n - 1] + fib[n - 2]
Twice(F(_), v) == F(F(v))
Facts == /\ Sum(0..x) * 2 = x * (x + 1) /\ IsEven(x) = (x % 2 = 0) /\ fib[x + 2] = fib[x + 1] + fib[x]
         /\ Times(LAMBDA v : Times(LAMBDA w : w + 1, x, v), x, 0) = x * x
         /\ Twice(LAMBDA v : Twice(LAMBDA w : w + x, v), 0) = 4 * x
         /\ SelectSeq(<<x, 3, x>>, LAMBDA v : v # 3) = IF x = 3 THEN <<>> ELSE <<x, x>>
         /\ BagCardinality(SetToBag({x, 1}) (+) SetToBag({x})) = Cardinality({x, 1}) + 1
         /\ {a + b : <<a, b>> \in {x} \X {1, 2}} = x + 1..x + 2 /\ (-x) \div 2 = -((x + 1) \div 2)
         /\ 1073741824 + x - 1073741824 = x /\ (ENABLED (x < 5 /\ x' = 0)) = (x < 5)
         /\ [[r |-> <<x, 0>>] EXCEPT !.r[2] = @ + 1, !.s = 1 \div 0].r = <<x, 1>>
"""

# TLC orders strings as it first meets them, and sets by size first.
CHOICES = r"""EXTENDS Naturals
VARIABLES left, taken
Init == left = {<<"z", {2}>>, <<"b", {1, 2}>>, <<"b", {3}>>, <<"a", {}>>} /\ taken = <<"z", {}>>
Next == left # {} /\ taken' = (CHOOSE e \in left : TRUE) /\ left' = left \ {taken'}
"""

ABSTRACT = module(
    r"""EXTENDS Naturals
VARIABLE n
Next == n < 3 /\ n' = n + 1
Spec == n = 0 /\ [][Next]_n /\ WF_n(Next)""",
    "A",
)


def refining(verdict: str, mapping: str, **attributes: object) -> Both:
    body = counter(r"x < 6 /\ x' = x + 1", f"A == INSTANCE A WITH n <- {mapping}")
    body += "\nSpec == Init /\\ [][Next]_x /\\ WF_x(Next)\nRefines == A!Spec"
    common = {"spec": "Spec", "properties": ["Refines"], "check_deadlock": False, "deps": ["//:a"]}
    return Both(body, verdict, common | attributes)


CASES = {
    "messages": network("passed", properties=["Grows"], must_fire=["Grant"], reachable=["Len(log) = 2"]),
    "invariant": network("rejected", invariants=["OneWinner"]),
    "step_property": network("rejected", properties=["[][log = <<>> \\/ log' = log]_log"]),
    "deadlock": network("rejected", check_deadlock=True, constants={"Node": "{a}"}),
    "never_fires": network("rejected", must_fire=["Never", "Win"], constants={"Node": "{a, b}"}),
    "never_reached": network("rejected", reachable=["Len(log) = 3"], constants={"Node": "{a, b}"}),
    "symmetry": network("passed", symmetry="Symmetry"),
    "view_and_symmetry": network("passed", symmetry="Symmetry", view="<<sent, Len(log)>>"),
    "view_of_variables": network("passed", symmetry="Symmetry", view="<<term, sent>>"),
    "constraints": network("passed", constraints=["Cardinality(sent) < 6"], action_constraints=["log' = <<>>"]),
    "invariant_beyond_constraint": Both(CYCLE, "rejected", steps(constraints=["x < 2"], invariants=["x < 2"])),
    "depth": network("passed", max_depth=4),
    "liveness": network("passed", properties=["AllAsk"]),
    "liveness_violated": network("rejected", properties=["SomeoneWins"], constants={"Node": "{a, b}"}),
    "idle_leads_to": Both(CYCLE, "passed", {"spec": "Spec", "properties": ["x = 9 ~> x = 0", "x = 3 ~> x = 0"]}),
    "refinement": refining("passed", "x \\div 2"),
    "broken_refinement": refining("rejected", "x"),
    "language": Both(counter("x' = (x + 1) % 12", LANGUAGE), "passed", steps(invariants=["Facts"])),
    "order_of_choices": Both(CHOICES, "rejected", steps()),
    "initial_state": Both(CYCLE, "rejected", steps(invariants=["x > 0"]), declined="-"),
    "assertion": Both(counter('Assert(x < 3, "too far") /\\ x\' = x + 1'), "rejected", steps()),
    "overflow": Both(counter("x' = 2 * x + 1"), "incomplete", steps()),
    "outside_domain": Both(counter("x' = <<1, 2, 3>>[x + 1]"), "incomplete", steps()),
    "unlike_values": Both(counter('x\' = IF x > 1 /\\ <<x>> = <<"a">> THEN 0 ELSE x + 1'), "incomplete", steps()),
    "error_in_second_disjunct": Both(counter("(x = 0 \\/ 1 \\div x = 1) /\\ x' = 1"), "incomplete", steps()),
    "error_in_a_function_of_two": Both(
        counter("x' = Cardinality(DOMAIN [a \\in {x}, b \\in 0..1 |-> 1 \\div (4 - a)]) + x"), "incomplete", steps()
    ),
    "error_in_a_function_of_a_recursion": Both(
        counter(
            "x' = Cardinality(DOMAIN [a \\in {x} |-> Down(a)]) + x",
            "RECURSIVE Down(_)\nDown(n) == IF n > 9 THEN Down(0) ELSE 1 \\div (4 - n)",
        ),
        "incomplete",
        steps(),
    ),
    "error_in_a_filter_of_a_range": Both(
        counter("x' = x + 1 /\\ 0 \\in {a \\in 0..x : 4 \\div (4 - a) > 0}"), "incomplete", steps()
    ),
    "unassigned": Both(counter("x < 2 => x' = x + 1"), "incomplete", steps()),
    "tlcget": Both(
        counter("x' = x + 1", 'Short == x < 2 \\/ TLCGet("level") < 5'),
        "passed",
        steps(constraints=["Short"]),
        declined="it does not cover `TLCGet`, at tlcget/M.tla:4:19",
    ),
    "stricter_than_tlc": Both(
        counter("x' = Last(x, 1 \\div x)", "RECURSIVE Last(_, _)\nLast(n, unused) == n"),
        "passed",
        steps(),
        declined="which TLC did not",
    ),
    "state_graph": Both(CYCLE, "passed", steps(state_graph=True), declined="it writes no state graph"),
}
