---- MODULE Counter ----
EXTENDS Naturals

VARIABLE
    (* @link {"bind": [{"id": "counter::count", "source": {"symbol": "F:Counter.count"}}],
       "capture": [{"binding": "counter::count", "guard": "gate", "type": "int"}]} *)
    count

Init == count = 0

(* @link {"bind": [{"id": "counter::add", "source": {"symbol": "M:Counter.Add(System.Int32)",
                                                     "syntax": "ExpressionStatement"}}],
   "capture": [{"binding": "counter::add", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "0", "observe": ["counter::count"]}]} *)
Add == count' = count + 1

Next == Add
====
