----------------------------- MODULE TicketLock -----------------------------
EXTENDS Dispenser, FiniteSets

CONSTANTS Threads,
          Waits  \* Whether a thread waits for its number.

VARIABLES next, serving, ticket, phase

Init ==
    /\ next = 0 /\ serving = 0
    /\ ticket = [t \in Threads |-> 0]
    /\ phase = [t \in Threads |-> "idle"]

(* @link {"bind":[{"id":"lock::draw",
                   "source":{"symbol":"TicketLock::lock","tokens":"let ticket = self.dispenser.draw();"}}]} *)
Draw(t) ==
    /\ phase[t] = "idle"
    /\ \E drawn \in 0..next : Draws(next, next', drawn) /\ ticket' = [ticket EXCEPT ![t] = drawn]
    /\ phase' = [phase EXCEPT ![t] = "waiting"]
    /\ UNCHANGED serving

(* @link {"bind":[{"id":"lock::enter","source":{"symbol":"TicketLock::lock"}}]} *)
Enter(t) ==
    /\ phase[t] = "waiting"
    /\ Waits => ticket[t] = serving
    /\ phase' = [phase EXCEPT ![t] = "inside"]
    /\ UNCHANGED <<next, serving, ticket>>

(* @link {"bind":[{"id":"lock::leave","source":{"symbol":"TicketLock::unlock"}}]} *)
Leave(t) ==
    /\ phase[t] = "inside"
    /\ serving' = serving + 1
    /\ phase' = [phase EXCEPT ![t] = "idle"]
    /\ UNCHANGED <<next, ticket>>

Next == \E t \in Threads : Draw(t) \/ Enter(t) \/ Leave(t)

FewTickets == next <= 6
Exclusive == Cardinality({t \in Threads : phase[t] = "inside"}) <= 1
=============================================================================
