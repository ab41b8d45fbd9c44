---- MODULE WellFoundedInduction ----
\* Stands in for the proof library WellFoundedInduction. Its theorems are only names for proofs to cite.
\* Its operators have their true meaning, because a model may evaluate them.
EXTENDS NaturalsInduction

\* A relation is a set of pairs <<lesser, greater>>.
SetLessThan(bound, relation, set) == {member \in set : <<member, bound>> \in relation}
OpToRel(Less(_, _), set) == {<<a, b>> \in set \X set : Less(a, b)}
PreImage(Image(_), set, relation) == {<<a, b>> \in set \X set : <<Image(a), Image(b)>> \in relation}

IsTransitivelyClosedOn(relation, set) ==
    \A greater \in set : \A middle \in SetLessThan(greater, relation, set) :
        SetLessThan(middle, relation, set) \subseteq SetLessThan(greater, relation, set)

\* The pairs common to all transitive relations on the set that include the given one there.
TransitiveClosureOn(relation, set) ==
    LET pairs == set \X set
        given == {pair \in pairs : pair \in relation}
        closed == {wider \in SUBSET pairs : given \subseteq wider /\ IsTransitivelyClosedOn(wider, set)}
    IN {pair \in pairs : \A wider \in closed : pair \in wider}

\* No chain descends for ever.
IsWellFoundedOn(relation, set) ==
    \A chain \in [Nat -> set] : \E k \in Nat : <<chain[k + 1], chain[k]>> \notin relation

LexPairOrdering(major, minor, majors, minors) ==
    LET pairs == majors \X minors
    IN {<<a, b>> \in pairs \X pairs : <<a[1], b[1]>> \in major \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in minor)}
LexProductOrdering(relation, set, length) ==
    LET words == [1..length -> set]
    IN {<<a, b>> \in words \X words :
            \E at \in 1..length : <<a[at], b[at]>> \in relation /\ \A k \in 1..(at - 1) : a[k] = b[k]}

\* Step(fn, key) reads fn only below key.
WFDefOn(relation, set, Step(_, _)) ==
    \A key \in set : \A one, other :
        \/ \E below \in SetLessThan(key, relation, set) : one[below] # other[below]
        \/ Step(one, key) = Step(other, key)
WFInductiveDefines(fn, set, Step(_, _)) == fn = [key \in set |-> Step(fn, key)]
OpDefinesFcn(fn, set, Step(_, _)) == fn = CHOOSE solution : WFInductiveDefines(solution, set, Step)
WFInductiveUnique(set, Step(_, _)) ==
    ~\E one, other : one # other /\ WFInductiveDefines(one, set, Step) /\ WFInductiveDefines(other, set, Step)

THEOREM EmptyIsWellFounded == TRUE
THEOREM IsWellFoundedOnSubrelation == TRUE
THEOREM IsWellFoundedOnSubset == TRUE
THEOREM MinWF == TRUE
THEOREM NatLessThanWellFounded == TRUE
THEOREM PreImageWellFounded == TRUE
THEOREM RTCTC == TRUE
THEOREM SetLessTransitive == TRUE
THEOREM TCRTC == TRUE
THEOREM TCTCTC == TRUE
THEOREM TransitiveClosureChopLast == TRUE
THEOREM TransitiveClosureMinimal == TRUE
THEOREM TransitiveClosureThm == TRUE
THEOREM TransitiveClosureWF == TRUE
THEOREM WellFoundedIsAsymmetric == TRUE
THEOREM WellFoundedIsIrreflexive == TRUE
THEOREM WFDefOnUnique == TRUE
THEOREM WFInduction == TRUE
THEOREM WFInductiveDef == TRUE
THEOREM WFInductiveDefLemma == TRUE
THEOREM WFInductiveDefType == TRUE
THEOREM WFLexPairOrdering == TRUE
THEOREM WFLexProductOrdering == TRUE
THEOREM WFMin == TRUE
THEOREM WFSetLessThanIrreflexive == TRUE
====
