---- MODULE LateConnective ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 0
Next == x' \in {x, x + 1}
Prop == x = 3 ~> x = 0
====
