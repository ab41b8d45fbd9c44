-------------------------------- MODULE Queue --------------------------------
(* Jobs wait in a bounded queue, and workers take them one at a time.         *)
EXTENDS Naturals, Sequences

CONSTANTS Workers, Capacity

VARIABLES waiting, running
vars == <<waiting, running>>

Idle == 0

Init == waiting = <<>> /\ running = [w \in Workers |-> Idle]

Submit(job) ==
    /\ Len(waiting) < Capacity
    /\ waiting' = Append(waiting, job)
    /\ UNCHANGED running

Start(w) ==
    /\ running[w] = Idle
    /\ waiting # <<>>
    /\ running' = [running EXCEPT ![w] = Head(waiting)]
    /\ waiting' = Tail(waiting)

Finish(w) ==
    /\ running[w] # Idle
    /\ running' = [running EXCEPT ![w] = Idle]
    /\ UNCHANGED waiting

Next == \/ \E job \in 1..1000 : Submit(job)
        \/ \E w \in Workers : Start(w) \/ Finish(w)
Spec == Init /\ [][Next]_vars

NoJobRunsTwice == \A a, b \in Workers : a # b /\ running[a] # Idle => running[a] # running[b]
=============================================================================
