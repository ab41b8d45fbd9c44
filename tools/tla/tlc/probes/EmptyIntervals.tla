---- MODULE EmptyIntervals ----
\* Reached by: ..
EXTENDS Probe
EmptyIntervalsIsRight ==
    /\ Cardinality({[i \in 5..4 |-> a], [i \in 7..2 |-> a], <<>>}) = 1
    /\ Len([i \in 1..(0 - 3) |-> a]) = 0
====
