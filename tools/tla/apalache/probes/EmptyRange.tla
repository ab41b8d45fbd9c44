---- MODULE EmptyRange ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Room == 1..(2 - x)
Init == x = 0
Next == (\E n \in Room : x' = x + n) \/ (x = 5 /\ x' \in Room) \/ (x = 2 /\ x' = 9) \/ UNCHANGED x
Inv == x /= 9
====
