"""Small models for `apalache_check`. Those in RECORDED also run without Apalache, on its recorded answers."""

from dataclasses import replace

from harness import REPO
from tla_cases import Case, module

LOAD = 'load("@rules_formal//rules:apalache.bzl", "apalache_check")\n'

# It counts up for ever. A row's own definitions start on line 7.
COUNTER = r"""EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 0
Add(n) == x' = x + n
Next == \E n \in {1} : Add(n)
"""
COUNTDOWN = COUNTER.replace("x' = x + n", "x < 2 /\\ x' = x + n")
LIMITED = COUNTER + "CONSTANT (* @type: Int; *) N\n"
FAIR = COUNTER + "Spec == Init /\\ [][Next]_x /\\ WF_x(Next)\nEver == <>(x = 2)"
CUBES = r"""EXTENDS Integers
VARIABLES (* @type: Int; *) a, (* @type: Int; *) b, (* @type: Int; *) c
Init == a \in Int /\ b \in Int /\ c \in Int
Next == UNCHANGED <<a, b, c>>
Hard == a * a * a + b * b * b + c * c * c /= 33"""
POOL = r"""EXTENDS Integers, Sequences, Option
CONSTANTS (* @type: Set(WORKER); *) Workers, (* @type: Set(Int); *) None2, (* @type: <<Int, Str>>; *) Pair
VARIABLES (* @type: Set(WORKER); *) busy, (* @type: Some(Int) | None(UNIT); *) last
Init == busy = {} /\ last = None
Sizes == 1..100
Note(n) == last' = Some(n)
Take(w) == w \notin busy /\ busy' = busy \cup {w} /\ \E size \in Sizes \ None2 : Note(size + Pair[1])
Drop(w) == w \in busy /\ busy' = busy \ {w} /\ UNCHANGED last
Next == \E w \in Workers : Take(w) \/ Drop(w)
OneSize == {7}"""
# It must hold both of Apalache's own modules and of our stand-ins, which TLC evaluates.
OPERATORS = r"""EXTENDS Integers, Sequences, Option
VARIABLE (* @type: Int; *) x
Init == x := 2
Next == x' := Guess({2})
Shift(sum, digit) == 10 * sum + digit
Plus(sum, n) == sum + n
Double(n) == 2 * n
Wrap(n) == Some(n)
Zero(unit) == 0
\* @type: Seq(Int);
Digits == <<x, 4>>
\* @type: Set(<<Int, Int>>);
Pairs == {<<1, x>>, <<2, 4>>}
\* @type: Some(Int) | None(UNIT);
Nothing == None
Laws ==
  /\ ApaFoldSeqLeft(Shift, 1, Digits) = 124 /\ ApaFoldSet(Plus, 1, {x, 5}) = 8 /\ Repeat(Shift, 3, 0) = 123
  /\ MkSeq(2, Double) = Digits /\ FunAsSeq(SetAsFun(Pairs), 2, 3) = Digits
  /\ VariantFilter("Some", {Some(x), Nothing}) = {2} /\ VariantTag(Nothing) = "None" /\ IsNone(Nothing)
  /\ OptionGetOrElse(OptionMap(Double, Some(x)), 0) = 4 /\ OptionCase(Nothing, Double, Zero) = 0
  /\ OptionFlatMap(Wrap, Some(x)) = Some(2) /\ OptionToSet(Some(x)) = {2} /\ Len(OptionToSeq(Nothing)) = 0
  /\ OptionGuess({x}) = Some(2) /\ OptionFunApp(SetAsFun(Pairs), Some(x)) = Some(4)
  /\ OptionPartialFun(SetAsFun(Pairs), {2}) = [n \in {1, 2} |-> IF n = 1 THEN Some(2) ELSE Nothing]"""
MANY = " /\\ ".join(f"x > -{n}" if n != 11 else "x < 1" for n in range(1, 13))


GENERATED = COUNTER.replace("Integers", "Integers, Apalache").replace("x = 0", "x = Gen(1) /\\ x > 0")
# Its ASSUME and its unused definitions raise nothing.
ASSERTING = COUNTER.replace("Integers", "Integers, TLC") + 'ASSUME Assert(TRUE, "")\nSafe == Assert(x > -1, "no")\n'
OWN_MODULE = {"Functions.tla": module("Range(f) == {}", "Functions")}
OWN_LIBRARY = 'tla_library(name = "own", srcs = ["Functions.tla"])'


def case(
    body: str, verdict: str, *says: str, cfg: str | None = None, raises: tuple[str, ...] = (), **attributes: object
) -> Case:
    return Case(body, verdict, attributes, says, cfg, raises, rule="apalache_check")


def probe(name: str) -> str:
    lines = (REPO / f"tools/tla/apalache/probes/{name}.tla").read_text().splitlines()
    return "\n".join(lines[1:-1])


def induction(invariant: str, verdict: str, *says: str, **attributes: object) -> Case:
    attributes |= {"mode": "inductive", "inductive_invariant": "Ind"}
    return Case(f"{COUNTER}Ind == {invariant}", verdict, attributes, says, rule="apalache_check")


RECORDED = {
    "mistyped": case(COUNTER + 'A == x + "one"', "rejected", "mistyped/M.tla:7:6: An operator", mode="typecheck"),
    "bounded": case(
        FAIR,
        "passed",
        "up to 3 steps",
        "fairness was not used",
        cfg="SPECIFICATION Spec",
        invariants=["x < 4"],
        length=3,
        raises=("depth_limit", "deadlocks_not_checked"),
    ),
    "well_typed": replace(
        case(POOL, "passed", "is well typed", mode="typecheck", raises=("behaviours_not_checked",)),
        files={"M.cfg": "CONSTRAINT Unread"},
    ),
    "sibling_cfg": replace(
        induction("x \\in Nat", "rejected", "does not imply Small", expect="induction:implication"),
        body=COUNTER + "Ind == x \\in Nat\nSmall == x < 3",
        files={"M.cfg": "INIT Init NEXT Next INVARIANT Small"},
    ),
    "idle": case(COUNTER, "incomplete", length=0, raises=("nothing_to_check",)),
    "read_otherwise": replace(
        case(
            ASSERTING.replace("TLC", "TLC, Functions") + "Full == Range([n \\in {x} |-> 1]) = {1}\n"
            "Wrong == x < 0\nOVERRIDE_Wrong == TRUE",
            "incomplete",
            invariants=["Safe", "Full", "Wrong"],
            length=0,
            deps=[":own"],
            raises=("assert_as_guard", "module_replaced", "definition_overridden"),
        ),
        files=OWN_MODULE,
        build=OWN_LIBRARY,
    ),
    "generated": case(
        GENERATED,
        "incomplete",
        invariants=["x > 0 \\/ x = Gen(1)"],
        length=0,
        raises=("generated_values", "generated_goal"),
    ),
    "repaired": case(probe("EmptyRange"), "rejected", invariants=["Inv"], length=2, expect="invariant:Inv"),
    "fault": case(
        probe("InfiniteDomain"),
        "incomplete",
        "it could be false: Invariant Inv is violated",
        "fault/M.tla:6:17: Apalache can be wrong about Nat or Int",
        invariants=["Inv"],
        expect="invariant:Inv",
        raises=("apalache_fault",),
    ),
    "accepted": case(
        probe("InfiniteUnion"),
        "passed",
        "Accepted doubt `apalache_fault`",
        properties=["[]Inv"],
        length=0,
        accept={"apalache_fault": "This only shows that `accept` works."},
        raises=("apalache_fault", "repeating_behaviours"),
    ),
    "violated": case(
        POOL,
        "rejected",
        "Take(w1, 7)",
        "busy = {w1}",
        constants={"Workers": "{w1}", "None2": "{}", "Pair": '<<1, "a">>'},
        overrides={"Sizes": "OneSize"},
        invariants=["busy \\subseteq Workers", "busy = {}"],
        expect="invariant:busy = {}",
    ),
    "too_short": case(COUNTDOWN, "incomplete", "every one stops within 2 steps", "Add(1)", expect="rejected"),
    "temporal": case(COUNTER, "rejected", "Add(1)", properties=["[](x < 3)"], length=3, expect="property"),
    "inductive": induction("x \\in Nat", "passed", "It implies x > -1. That covers", invariants=["x > -1"]),
    "weak": induction(
        "x \\in Int /\\ x /= -7", "rejected", "step fails", "may be unreachable", "x = -8", expect="induction:step"
    ),
    "stand_ins": Case(OPERATORS, "passed", {"invariants": ["Laws"]}),
    "ignored": case(
        COUNTER + "Small == x < 3",
        "incomplete",
        "ignored/M.cfg:2:12: Apalache would ignore CONSTRAINT",
        "cannot honour CHECK_DEADLOCK TRUE",
        cfg="INIT Init NEXT Next\nCONSTRAINT Small\nCHECK_DEADLOCK TRUE",
    ),
}

# Its two transitions are Left and Right. Behind needs Above, and Even needs nothing.
PAIR = r"""EXTENDS Integers
VARIABLES (* @type: Int; *) x, (* @type: Int; *) y
Init == x = 0 /\ y = 0
Left == x' = x + 2 /\ y' = y
Right == y' = y + x /\ x' = x
Next == Left \/ Right
Types == x \in Int /\ y \in Int
Above == x >= 0
Behind == y >= 0
Even == x % 2 = 0
"""
LEMMAS = {"Types": [], "Above": [], "Behind": ["Above"], "Even": []}


def split(verdict: str, *says: str, body: str = PAIR, **attributes: object) -> Case:
    induction = {"mode": "inductive", "inductive_invariant": "Types"} | attributes
    return Case(body, verdict, induction, says, rule="apalache_check")


# These start several JVMs.
SPLIT = {
    "lemmas": split(
        "passed",
        "Even holds initially, and every step",
        "It implies x + y >= 0",
        lemmas=LEMMAS,
        invariants=["x + y >= 0"],
    ),
    "weak_lemma": split(
        "rejected",
        "satisfies Types /\\ Behind, this step does not preserve Behind",
        "2. Right",
        lemmas={"Types": [], "Behind": []},
        shard_count=2,
        expect="induction:step",
    ),
    "groups": split("passed", "of 3 preserve", inductive_invariant="Types /\\ Above /\\ Behind", shard_count=3),
}
BROKEN_GROUP = split("rejected", inductive_invariant="Types /\\ Behind", shard_count=2)

LIVE = (
    RECORDED
    | SPLIT
    | {
        "listed_lemmas": split("passed", lemmas=["Above", "Behind"]),
        "false_lemma": split("rejected", "The base case fails", body=PAIR + "Odd == x % 2 = 1", lemmas=["Odd"]),
        "split_control": replace(BROKEN_GROUP, attributes={**BROKEN_GROUP.attributes, "expect": "induction:step"}),
        "one_group_is_stuck": split("passed", body=PAIR.replace("x' = x + 2", "x < x /\\ x' = 1"), shard_count=2),
        "other_group_is_stuck": split("passed", body=PAIR.replace("y' = y + x", "x < x /\\ y' = 1"), shard_count=2),
        # Apalache cannot read this model once VariantFilter is repaired, so that stays a doubt.
        "operators": case(
            OPERATORS, "passed", invariants=["Laws"], length=1, accept={"apalache_fault": "TLC checks the same laws."}
        ),
        "unused": replace(
            case(
                ASSERTING.replace("TLC", "TLC, Functions") + "OVERRIDE_Safe == TRUE",
                "passed",
                invariants=["x = 0"],
                length=0,
                deps=[":own"],
            ),
            files=OWN_MODULE,
            build=OWN_LIBRARY,
        ),
        "unannotated": case("VARIABLE x", "incomplete", "unannotated/M.tla:2:10: ", "@type", mode="typecheck"),
        "mistyped_value": case(LIMITED, "incomplete", "the value of N: ", constants={"N": '"a"'}),
        "negative": case(
            "EXTENDS Naturals\nCONSTANT (* @type: Int; *) N\nVARIABLE (* @type: Int; *) x\n"
            "Init == x = N\nNext == x' = x",
            "rejected",
            "x = -12345678901",
            cfg="CONSTANT N = -12345678901",
            invariants=["x >= 0"],
            expect="rejected",
        ),
        "no_value": case(LIMITED, "incomplete", "the constant N has no value"),
        "conjuncts": case(
            COUNTER + f"Two == x > -20 /\\ x > -21\nGrows == x' > x\nMany == {MANY}",
            "rejected",
            invariants=["Two", "Grows", "Many"],
            expect="invariant:Many",
        ),
        "action": case(COUNTER, "rejected", invariants=["x >= 0", "x' > x", "x' < 2"], expect="invariant:x' < 2"),
        "cinit": case(LIMITED, "rejected", "N = 2", cinit="N \\in 2..9", invariants=["x < N"], expect="rejected"),
        "cinit_and_value": case(LIMITED, "passed", cinit="N > 1", constants={"N": 3}, invariants=["x < N"], length=2),
        "no_constants": case(LIMITED + "ASSUME N > 5", "incomplete", "No values of the constants", cinit="N \\in 1..2"),
        "assumption": case(LIMITED + "ASSUME N > 5", "rejected", constants={"N": 1}, expect="assumption"),
        "no_start": case(COUNTER, "incomplete", "No state satisfies `init`", init="x = 1 /\\ x < 0", next="Next"),
        "deadlock": case(COUNTDOWN, "rejected", "Deadlock after 2 steps", expect="deadlock"),
        "unsupported": case(
            "EXTENDS Sequences\nVARIABLE (* @type: Seq(Bool); *) s\nInit == s \\in Seq(BOOLEAN)\nNext == s' = s",
            "incomplete",
            "unsupported/M.tla:4:15: unsupported",
        ),
        "solver": case(CUBES, "incomplete", "solver gave up", invariants=["Hard"], length=0, smt_timeout=1),
        "fairness": case(FAIR, "incomplete", "would ignore the fairness", cfg="SPECIFICATION Spec PROPERTY Ever"),
        "always": case(COUNTER, "passed", properties=["[](x < 4)", "[][x' > x]_x"], length=3),
        "lasso": case(
            COUNTER.replace("x + n", "(x + n) % 2") + "Moves == []<>(x = 0) /\\ []<>(x = 1)",
            "rejected",
            "Add(1)",
            properties=["[](x < 2)", "Moves => <>(x = 5)"],
            length=4,
            expect="property:Moves => <>(x = 5)",
        ),
        "built_in": case(COUNTER + "Few == 0..3", "incomplete", "would not replace Nat", overrides={"Nat": "Few"}),
        "flags": case(COUNTER, "incomplete", "`--length=0` is refused", apalache_flags=["--length=0"]),
        "arrays": case(
            COUNTER, "incomplete", "by arrays", invariants=["x = 0"], length=0, apalache_flags=["--smt-encoding=arrays"]
        ),
        "base": induction("x \\in Nat /\\ x > 0", "rejected", "base case fails", expect="induction:base"),
        "implication": induction(
            "x \\in Nat", "rejected", "does not imply x' < 9", invariants=["x' < 9"], expect="induction:implication"
        ),
        "stuck": induction("x = 0", "incomplete", "has a successor", init="Init", next="x > 0 /\\ x' = x"),
        "unassigned": induction("x >= 0", "incomplete", "unassigned/M.tla:7:8: ", "needs `x = e` or `x \\in S`"),
    }
)
