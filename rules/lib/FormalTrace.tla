---------------------------- MODULE FormalTrace ----------------------------
(* What a mapping of tla_trace_check may read of the trace that is being   *)
(* checked. Both are constants. Outside a trace check they have no value.  *)

\* The first line, as a record. It is empty if the trace has no header.
TraceHeader == CHOOSE header : TRUE

\* Every event, as a sequence of records, each after its predecessors.
TraceEvents == CHOOSE events : TRUE
=============================================================================
