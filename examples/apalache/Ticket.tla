---- MODULE Ticket ----
(* A ticket lock. Its counters grow for ever, so TLC can search only a part of it. *)
EXTENDS Integers

CONSTANTS
    \* @type: Set(THREAD);
    Threads,
    \* FALSE seeds a bug: a thread may also enter when its ticket is next in line.
    \* @type: Bool;
    Patient

VARIABLES
    \* @type: Int;
    issued,
    \* @type: Int;
    serving,
    \* @type: THREAD -> Int;
    ticket,
    \* @type: THREAD -> Str;
    phase

Init ==
    /\ issued = 0
    /\ serving = 0
    /\ ticket = [t \in Threads |-> 0]
    /\ phase = [t \in Threads |-> "idle"]

Draw(t) ==
    /\ phase[t] = "idle"
    /\ ticket' = [ticket EXCEPT ![t] = issued]
    /\ issued' = issued + 1
    /\ phase' = [phase EXCEPT ![t] = "waiting"]
    /\ UNCHANGED serving

Enter(t) ==
    /\ phase[t] = "waiting"
    /\ ticket[t] = serving \/ (~Patient /\ ticket[t] = serving + 1)
    /\ phase' = [phase EXCEPT ![t] = "inside"]
    /\ UNCHANGED <<issued, serving, ticket>>

Leave(t) ==
    /\ phase[t] = "inside"
    /\ serving' = serving + 1
    /\ phase' = [phase EXCEPT ![t] = "idle"]
    /\ UNCHANGED <<issued, ticket>>

Next == \E t \in Threads : Draw(t) \/ Enter(t) \/ Leave(t)

Exclusive == \A t, u \in Threads : phase[t] = "inside" /\ phase[u] = "inside" => t = u

\* An inductive invariant starts by giving each variable a set.
TypeOK ==
    /\ issued \in Nat
    /\ serving \in Nat
    /\ ticket \in [Threads -> Nat]
    /\ phase \in [Threads -> {"idle", "waiting", "inside"}]

Holders == {t \in Threads : phase[t] /= "idle"}

\* True in every reachable state, but it allows two threads with one ticket.
TooWeak ==
    /\ TypeOK
    /\ serving <= issued
    /\ \A t \in Holders : serving <= ticket[t] /\ ticket[t] < issued
    /\ \A t \in Threads : phase[t] = "inside" => ticket[t] = serving

IndInv == TooWeak /\ \A t, u \in Holders : ticket[t] = ticket[u] => t = u
====
