---- MODULE Pool ----
EXTENDS Naturals, FiniteSets

CONSTANTS Workers, Permits

VARIABLES
    (* @link {"bind":[{"id":"pool::free","source":{"symbol":"State::free"}}]} *)
    free,
    holders

Init == free = Permits /\ holders = {}

(* @link {"bind":[{"id":"pool::take",
                   "source":{"symbol":"Pool::take","tokens":"state.free -= 1;"}}]} *)
Take(w) ==
    /\ w \notin holders /\ free > 0
    /\ free' = free - 1
    /\ holders' = holders \cup {w}

(* @link {"bind":[{"id":"pool::give_back",
                   "source":{"symbol":"Pool::give_back","tokens":"state.free += 1;"}}]} *)
GiveBack(w) ==
    /\ w \in holders
    /\ free' = free + 1
    /\ holders' = holders \ {w}

Next == \E w \in Workers : Take(w) \/ GiveBack(w)

NoLeak == free + Cardinality(holders) = Permits
====
