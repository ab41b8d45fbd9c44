---- MODULE Seats ----
\* Guests book the seats of a small hall, until the box office closes.
EXTENDS Integers, FiniteSets
CONSTANTS Guests, Capacity
VARIABLES booked, free, open
vars == <<booked, free, open>>

Init == booked = {} /\ free = Capacity /\ open = TRUE

Book(guest) ==
  /\ open
  /\ guest \notin booked
  /\ free > 0
  /\ booked' = booked \cup {guest}
  /\ free' = free - 1
  /\ UNCHANGED open

Cancel(guest) ==
  /\ guest \in booked
  /\ booked' = booked \ {guest}
  /\ free' = free + 1
  /\ UNCHANGED open

Close == open' = FALSE /\ UNCHANGED <<booked, free>>

Next == Close \/ \E guest \in Guests : Book(guest) \/ Cancel(guest)
Spec == Init /\ [][Next]_vars

TypeOK == booked \subseteq Guests /\ free \in 0..Capacity /\ open \in BOOLEAN
SeatsAddUp == Cardinality(booked) + free = Capacity
NoLateBooking == [][~open => booked' \subseteq booked]_vars
====
