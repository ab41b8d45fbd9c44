---- MODULE EmptyFunctionSet ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Large == {n \in {x} : n > 5}
Init == x = 1
Next == (\E f \in [Large -> Large] : x' = 0) \/ UNCHANGED x
Inv == x = 1
====
