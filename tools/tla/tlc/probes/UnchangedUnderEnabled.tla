---- MODULE UnchangedUnderEnabled ----
\* Reached by: ENABLED WF_ SF_
EXTENDS Probe
UnchangedUnderEnabledIsRight == LET old == a IN old = 0 /\ ~ENABLED (a' = 1 /\ b' = 0 /\ UNCHANGED (old + 1))
====
