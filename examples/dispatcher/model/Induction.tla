------------------------------ MODULE Induction ------------------------------
(* TLC tries three credits and two sizes. This is for any budget and any size. *)
EXTENDS Apalache, Dispatcher

AnyBudget == Jobs = 1..3 /\ Credits \in Nat
AnyNext == NextWith(Nat)

Outstanding == ApaFoldSet(LAMBDA sum, job : sum + held[job], 0, Jobs)

Balanced ==
    /\ phase \in [Jobs -> {"idle", "queued", "running", "cancelling"}]
    /\ held \in [Jobs -> Int]
    /\ free \in Nat
    /\ open \in BOOLEAN
    /\ \A job \in Jobs : held[job] >= 0 /\ (phase[job] = "idle" => held[job] = 0)
    /\ free + Outstanding = Credits

\* For the control.
LeakyNext == AnyNext \/ \E job \in Jobs : Move(job, {"queued"}, "idle") /\ Refund(job, NoRefund(job))
=============================================================================
