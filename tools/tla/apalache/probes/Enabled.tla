---- MODULE Enabled ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 0
Next == x' = x + 1
Limit == CASE ENABLED (x' = 0) -> 4
Inv == x < Limit
====
