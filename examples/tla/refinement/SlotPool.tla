------------------------------ MODULE SlotPool ------------------------------
(* A pool whose permits are numbered slots. A worker finds an empty slot and  *)
(* then claims it. Does that behave like the abstract Pool?                   *)
EXTENDS FiniteSets, Naturals

CONSTANTS Workers, Permits, Nobody,
          Rechecks  \* Whether a claim fails if the slot was taken meanwhile.

VARIABLES owner, found
vars == <<owner, found>>

Slots == 1..Permits
Holders == {owner[s] : s \in Slots} \ {Nobody}

Init == owner = [s \in Slots |-> Nobody] /\ found = [w \in Workers |-> 0]

Find(w, s) ==
    /\ w \notin Holders /\ found[w] = 0 /\ owner[s] = Nobody
    /\ found' = [found EXCEPT ![w] = s]
    /\ UNCHANGED owner

Claim(w, s) ==
    /\ found[w] = s
    /\ found' = [found EXCEPT ![w] = 0]
    /\ owner' = IF Rechecks /\ owner[s] # Nobody THEN owner ELSE [owner EXCEPT ![s] = w]

Vacate(w, s) ==
    /\ owner[s] = w
    /\ owner' = [owner EXCEPT ![s] = Nobody]
    /\ UNCHANGED found

Next == \E w \in Workers, s \in Slots : Find(w, s) \/ Claim(w, s) \/ Vacate(w, s)
Spec == Init /\ [][Next]_vars

Abstract == INSTANCE Pool WITH
    free <- Cardinality({s \in Slots : owner[s] = Nobody}),
    holders <- Holders,
    Guarded <- TRUE

Refines == Abstract!Spec
=============================================================================
