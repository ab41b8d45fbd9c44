------------------------------- MODULE Store -------------------------------
(* A key-value store of limited capacity, which is changed in transactions. *)
EXTENDS Naturals, FiniteSets, TLC

CONSTANTS Keys, Values, Capacity

VARIABLES
    data,     \* The committed entries: a function on some of the keys.
    open,     \* Whether a transaction is open.
    pending,  \* Its writes, in which Absent is a deletion.
    reply     \* What the last call returned.

Absent == 0
Empty == [key \in {} |-> Absent]
Ok == [status |-> "ok"]

\* The entries as the open transaction sees them.
Visible == LET all == pending @@ data IN [key \in {k \in DOMAIN all : all[k] # Absent} |-> all[key]]

Init == data = Empty /\ open = FALSE /\ pending = Empty /\ reply = Ok

Begin == ~open /\ open' = TRUE /\ reply' = Ok /\ UNCHANGED <<data, pending>>

Put(key, value) == open /\ pending' = (key :> value) @@ pending /\ reply' = Ok /\ UNCHANGED <<data, open>>

Delete(key) == open /\ pending' = (key :> Absent) @@ pending /\ reply' = Ok /\ UNCHANGED <<data, open>>

Get(key) ==
    /\ reply' = IF key \in DOMAIN Visible THEN [status |-> "found", value |-> Visible[key]] ELSE [status |-> "missing"]
    /\ UNCHANGED <<data, open, pending>>

Close == open /\ open' = FALSE /\ pending' = Empty

Commit ==
    /\ Close
    /\ IF Cardinality(DOMAIN Visible) <= Capacity
       THEN data' = Visible /\ reply' = Ok
       ELSE data' = data /\ reply' = [status |-> "full"]

Rollback == Close /\ reply' = Ok /\ UNCHANGED data

Next ==
    \/ Begin \/ Commit \/ Rollback
    \/ \E key \in Keys : Get(key) \/ Delete(key) \/ \E value \in Values : Put(key, value)

WithinCapacity == Cardinality(DOMAIN data) <= Capacity

\* No action reads `reply`, so states that differ only there need no transitions of their own.
View == <<data, open, pending>>
=============================================================================
