------------------------------ MODULE ServerLog ------------------------------
(* Says what each line of server.log means in the model.                      *)
EXTENDS Queue, FormalTrace

LoggedWorkers == {TraceHeader.workers[i] : i \in DOMAIN TraceHeader.workers}

TraceStep(e) ==
    CASE e.msg = "accepted"  -> Len(waiting) = e.depth_before /\ Submit(e.job)
      [] e.msg = "picked"    -> Start(e.worker) /\ Len(waiting') = e.depth
      \* No step.
      [] e.msg = "heartbeat" -> Len(waiting) = e.depth /\ UNCHANGED vars
      \* Two steps.
      [] e.msg = "swapped"   -> (Finish(e.worker) \cdot Start(e.worker)) /\ running'[e.worker] = e.job
=============================================================================
