---- MODULE Shop ----
EXTENDS Naturals

VARIABLES
    (* @link {"bind":[{"id":"shop::served","source":{"symbol":"Shop.served"}}]} *)
    served,
    busy,
    goodbyes

Init == served = 0 /\ busy = 0 /\ goodbyes = 0

(* @link {"bind":[{"id":"shop::serve","source":{"symbol":"Shop.serve"}}]} *)
Enter == busy < 2 /\ busy' = busy + 1 /\ UNCHANGED <<served, goodbyes>>

\* This assumes that whoever enters also leaves, and that counting is one step.
(* @link {"bind":[{"id":"shop::count","source":{"symbol":"Shop.serve","tokens":"served++;"}}]} *)
Leave == busy > 0 /\ busy' = busy - 1 /\ served' = served + 1 /\ UNCHANGED goodbyes

\* This assumes that only the first caller says goodbye.
(* @link {"bind":[{"id":"shop::close","source":{"symbol":"Shop.close"}}]} *)
Close == goodbyes = 0 /\ goodbyes' = 1 /\ UNCHANGED <<served, busy>>

Next == Enter \/ Leave \/ Close
====
