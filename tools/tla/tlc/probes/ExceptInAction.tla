---- MODULE ExceptInAction ----
\* Reached by: EXCEPT
EXTENDS Probe
ExceptInActionStep == [[n \in Nat |-> FALSE] EXCEPT ![0] = TRUE][a] /\ a' = 10 /\ b' = 10
ExceptInActionIsRight == a = 10
====
