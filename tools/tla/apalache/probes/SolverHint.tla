---- MODULE SolverHint ----
EXTENDS Integers, Apalache
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == UNCHANGED x
Inv == Skolem(\E n \in {1, 2} : n = x)
====
