---- MODULE LazyFunctionSet ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == (\E f \in IF x > 0 THEN [{1} -> {0}] ELSE {} : x' = f[1]) \/ UNCHANGED x
Inv == x = 1
====
