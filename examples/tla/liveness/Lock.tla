-------------------------------- MODULE Lock --------------------------------
(* Threads wait for one lock. Does each waiting thread get it in the end?     *)
EXTENDS Sequences

CONSTANTS Threads,
          Barging  \* Whether a thread may overtake those that have waited longer.

VARIABLES waiting, holders
vars == <<waiting, holders>>

IsWaiting(t) == \E i \in DOMAIN waiting : waiting[i] = t

Init == waiting = <<>> /\ holders = {}

Request(t) ==
    /\ ~IsWaiting(t) /\ t \notin holders
    /\ waiting' = Append(waiting, t)
    /\ UNCHANGED holders

Acquire(t) ==
    /\ holders = {} /\ IsWaiting(t)
    /\ Barging \/ t = Head(waiting)
    /\ waiting' = SelectSeq(waiting, LAMBDA other : other # t)
    /\ holders' = {t}

Release(t) ==
    /\ t \in holders
    /\ holders' = {}
    /\ UNCHANGED waiting

Next == \E t \in Threads : Request(t) \/ Acquire(t) \/ Release(t)

Spec ==
    /\ Init /\ [][Next]_vars
    /\ \A t \in Threads : WF_vars(Acquire(t)) /\ WF_vars(Release(t))

SomeoneProceeds == waiting # <<>> ~> holders # {}
NoStarvation == \A t \in Threads : IsWaiting(t) ~> t \in holders
=============================================================================
