---- MODULE HastyTotal ----
\* Meant to be Ranges!Total, written with recursion. It takes a 0 for the end of the set.
EXTENDS Integers

RECURSIVE Total(_)
Total(S) == IF S = {} \/ 0 \in S THEN 0 ELSE LET n == CHOOSE each \in S : TRUE IN n + Total(S \ {n})
====
