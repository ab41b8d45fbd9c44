---- MODULE LazyPowerset ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == (\E part \in IF x > 0 THEN SUBSET {1, 2} ELSE {{}} : 2 \in part /\ x' = 0) \/ UNCHANGED x
Inv == x = 1
====
