---- MODULE NaturalsInduction ----
\* Stands in for the proof library NaturalsInduction. Its theorems are only names for proofs to cite.
\* Its operators have their true meaning, because a model may evaluate them.
EXTENDS Integers

NatInductiveDefConclusion(fn, first, Step(_, _)) ==
    fn = [k \in Nat |-> IF k # 0 THEN Step(fn[k - 1], k) ELSE first]
NatInductiveDefHypothesis(fn, first, Step(_, _)) ==
    fn = CHOOSE solution : NatInductiveDefConclusion(solution, first, Step)

FiniteNatInductiveDefConclusion(fn, first, Step(_, _), low, high) ==
    fn = [k \in low..high |-> IF k # low THEN Step(fn[k - 1], k) ELSE first]
FiniteNatInductiveDefHypothesis(fn, first, Step(_, _), low, high) ==
    fn = CHOOSE solution : FiniteNatInductiveDefConclusion(solution, first, Step, low, high)

THEOREM DownwardNatInduction == TRUE
THEOREM FiniteNatInductiveDef == TRUE
THEOREM FiniteNatInductiveDefType == TRUE
THEOREM FiniteNatInductiveUnique == TRUE
THEOREM GeneralNatInduction == TRUE
THEOREM NatInduction == TRUE
THEOREM NatInductiveDef == TRUE
THEOREM NatInductiveDefType == TRUE
THEOREM NatInductiveUnique == TRUE
THEOREM RecursiveFcnOfNat == TRUE
THEOREM RecursiveFcnOfNatType == TRUE
THEOREM RecursiveFcnOfNatUnique == TRUE
THEOREM SmallestNatural == TRUE
====
