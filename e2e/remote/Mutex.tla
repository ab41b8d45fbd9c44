------------------------------- MODULE Mutex -------------------------------
(* The counter brings the states above a thousand, where locales differ in *)
(* how they write a number.                                                *)
EXTENDS Naturals

CONSTANTS Procs, Guarded
VARIABLES pc, entries
vars == <<pc, entries>>

Init == pc = [p \in Procs |-> "idle"] /\ entries = 0

Move(p, from, to) == pc[p] = from /\ pc' = [pc EXCEPT ![p] = to]

Ask(p) == Move(p, "idle", "waiting") /\ UNCHANGED entries

Enter(p) ==
    /\ Guarded => \A q \in Procs : pc[q] # "inside"
    /\ Move(p, "waiting", "inside")
    /\ entries' = (entries + 1) % 25

Leave(p) == Move(p, "inside", "idle") /\ UNCHANGED entries

Next == \E p \in Procs : Ask(p) \/ Enter(p) \/ Leave(p)

Spec == Init /\ [][Next]_vars /\ \A p \in Procs : SF_vars(Enter(p)) /\ WF_vars(Leave(p))

IsExclusive == \A p, q \in Procs : pc[p] = "inside" /\ pc[q] = "inside" => p = q

IsServed == \A p \in Procs : pc[p] = "waiting" ~> pc[p] = "inside"
=============================================================================
