---- MODULE InfinitePowerset ----
EXTENDS Integers
VARIABLE (* @type: Set(Int); *) x
Init == x \in SUBSET Nat
Next == UNCHANGED x
Inv == 3 \notin x
====
