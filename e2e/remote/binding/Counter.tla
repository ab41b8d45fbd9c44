---- MODULE Counter ----
EXTENDS Naturals

VARIABLE
    (* @link {"bind":[{"id":"counter::count","source":{"symbol":"F:Counter.count"}}]} *)
    count

(* @link {"bind":[{"id":"counter::add",
                   "source":{"symbol":"M:Counter.Add","syntax":"ExpressionStatement","tokens":"count++;"}}]} *)
Add == count' = count + 1

(* @link {"bind":[{"id":"counter::reset","source":{"symbol":"reset","tokens":"counts.clear()"}}]} *)
Reset == count' = 0

Next == Add \/ Reset
====
