---- MODULE ExceptAt ----
EXTENDS Integers
VARIABLE (* @type: Int -> { cash: Int, seen: Int }; *) x
Init == x = [i \in {1, 2} |-> [cash |-> 5, seen |-> 0]]
Next == \E a, b \in {1, 2} :
    x' = [x EXCEPT ![a].cash = @ - 1, ![b].cash = @ + 1, ![a].seen = 1, ![a].seen = x[a].seen]
Inv == x[1].cash + x[2].cash = 10 /\ x[1].seen = 0
====
