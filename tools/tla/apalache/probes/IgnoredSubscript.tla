---- MODULE IgnoredSubscript ----
EXTENDS Integers
VARIABLES (* @type: Int; *) x, (* @type: Int; *) y
Init == x = 0 /\ y = 0
Next == x' = x + 1 /\ y' = y
Spec == Init /\ [][Next]_x
Inv == y = 0
====
