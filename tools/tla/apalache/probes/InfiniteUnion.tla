---- MODULE InfiniteUnion ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
Init == x = 1
Next == UNCHANGED x
Inv == x \notin Nat \cup {-1}
====
