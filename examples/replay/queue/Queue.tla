------------------------------- MODULE Queue -------------------------------
(* A bounded queue that drops its oldest item to make room. *)
EXTENDS Naturals, Sequences

CONSTANTS Items, Capacity
VARIABLE queue

Init == queue = <<>>

Push(item) == queue' = Append(IF Len(queue) = Capacity THEN Tail(queue) ELSE queue, item)

Pop == queue # <<>> /\ queue' = Tail(queue)

Next == Pop \/ \E item \in Items : Push(item)
=============================================================================
