---- MODULE InfiniteIsFinite ----
EXTENDS Integers, FiniteSets
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == UNCHANGED x
Inv == IsFiniteSet(Nat)
====
