---- MODULE GreatestInterval ----
\* Reached by: ..
EXTENDS Probe
GreatestIntervalIsRight ==
    LET top == 2147483646..2147483647
    IN  top \subseteq {2147483646, 2147483647} /\ top \ {2147483646} = {2147483647} /\ Cardinality(top \cup {a}) = 3
====
