---- MODULE NestedConnectives ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == x' \in {0, 1}
Prop == [](~(x = 1 /\ <>(x = 0)) \/ x = 1)
====
