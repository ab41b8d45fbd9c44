-------------------------------- MODULE Pool --------------------------------
(* Workers borrow permits from a pool. A worker's job can be cancelled while  *)
(* it holds one, and the permit must come back then too.                      *)
EXTENDS FiniteSets, Naturals

CONSTANTS Workers, Permits,
          Guarded  \* Whether cancellation returns the permit.

VARIABLES free, holders
vars == <<free, holders>>

Init == free = Permits /\ holders = {}

Take(w) ==
    /\ w \notin holders /\ free > 0
    /\ holders' = holders \cup {w}
    /\ free' = free - 1

Finish(w) ==
    /\ w \in holders
    /\ holders' = holders \ {w}
    /\ free' = free + 1

Cancel(w) ==
    /\ w \in holders
    /\ holders' = holders \ {w}
    /\ free' = IF Guarded THEN free + 1 ELSE free

Next == \E w \in Workers : Take(w) \/ Finish(w) \/ Cancel(w)
Spec == Init /\ [][Next]_vars

TypeOK == free \in 0..Permits /\ holders \subseteq Workers
NoLeak == free + Cardinality(holders) = Permits
Exhausted == free = 0
=============================================================================
