------------------------------- MODULE Counter ------------------------------
(* Threads increment a counter by reading it and then writing it. The build   *)
(* translates the algorithm, so this file has no translation.                 *)
EXTENDS FiniteSets, Naturals

CONSTANTS Threads,
          Compares  \* Whether the write is a compare-and-swap.

(* --algorithm Counter {
    variable counter = 0;

    process (thread \in Threads)
    variable seen = 0;
    {
        Read:  seen := counter;
        Write: if (Compares /\ counter # seen) {
                   goto Read;
               } else {
                   counter := seen + 1;
               }
    }
} *)

NoLostUpdate == counter = Cardinality({t \in Threads : pc[t] = "Done"})
=============================================================================
