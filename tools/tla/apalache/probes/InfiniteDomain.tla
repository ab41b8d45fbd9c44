---- MODULE InfiniteDomain ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == UNCHANGED x
Twice == [n \in Nat |-> 2 * n]
Inv == Twice[x] = 2
====
