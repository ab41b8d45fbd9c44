---- MODULE ExceptInSequence ----
\* Reached by: EXCEPT
EXTENDS Probe
ExceptInSequenceIsRight ==
    /\ Tail([[i \in 1..2 |-> a] EXCEPT ![2] = 7])[1] = 7
    /\ Append([[i \in {1} |-> [n |-> a]] EXCEPT ![1].n = 7], 0)[1].n = 7
====
