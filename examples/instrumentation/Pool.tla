-------------------------------- MODULE Pool --------------------------------
(* Workers run jobs, and each job holds one of the pool's permits. A job can  *)
(* be cancelled, and its permit must come back then too.                      *)
(*                                                                            *)
(* Four programs implement this. Each has its own alias in the links.         *)
EXTENDS FiniteSets, Naturals

CONSTANTS Workers, Permits

VARIABLES
    phase,
    (* @link {"bind": [{"id": "rust::free", "source": {"symbol": "State::free"}}],
       "capture": [{"binding": "rust::free", "guard": "self.state", "type": "int"}]} *)
    (* @link {"bind": [{"id": "go::free", "source": {"symbol": "Pool.free"}}],
       "capture": [{"binding": "go::free", "guard": "p.mu", "type": "int"}]} *)
    (* @link {"bind": [{"id": "java::free", "source": {"symbol": "Pool.free"}}],
       "capture": [{"binding": "java::free", "guard": "lock", "type": "int"}]} *)
    (* @link {"bind": [{"id": "csharp::free", "source": {"symbol": "F:Example.Pool.free"}}],
       "capture": [{"binding": "csharp::free", "guard": "gate", "type": "int"}]} *)
    free

vars == <<phase, free>>

Init == phase = [w \in Workers |-> "idle"] /\ free = Permits

Go(w, from, to) == phase[w] \in from /\ phase' = [phase EXCEPT ![w] = to]

\* Reading the count changes nothing. The harness holds workers here, so that they race for a permit.
(* @link {"bind": [{"id": "rust::look", "source": {"symbol": "Pool::take", "tokens": "let seen = self.available();"}}],
   "capture": [{"binding": "rust::look", "point": "commit", "classification": "stutter",
                "actor": "worker", "operation": "$call", "hook": "after"}]} *)
(* @link {"bind": [{"id": "go::look", "source": {"symbol": "Pool.take", "tokens": "seen := p.available()"}}],
   "capture": [{"binding": "go::look", "point": "commit", "classification": "stutter",
                "actor": "worker", "operation": "$call", "hook": "after"}]} *)
(* @link {"bind": [{"id": "java::look", "source": {"symbol": "Pool.take", "tokens": "int seen = available();"}}],
   "capture": [{"binding": "java::look", "point": "commit", "classification": "stutter",
                "actor": "worker", "operation": "$call", "hook": "after"}]} *)
(* @link {"bind": [{"id": "csharp::look",
             "source": {"symbol": "M:Example.Pool.Take(System.Int32)",
                        "syntax": "LocalDeclarationStatement", "tokens": "var seen = Available();"}}],
   "capture": [{"binding": "csharp::look", "point": "commit", "classification": "stutter",
                "actor": "worker", "operation": "$call", "hook": "after"}]} *)
Look == UNCHANGED vars

(* @link {"bind": [{"id": "rust::take", "source": {"symbol": "Pool::take", "tokens": "state.free = seen - 1;"}}],
   "capture": [{"binding": "rust::take", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["rust::free"]}]} *)
(* @link {"bind": [{"id": "go::take", "source": {"symbol": "Pool.take", "tokens": "p.free = seen - 1"}}],
   "capture": [{"binding": "go::take", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["go::free"]}]} *)
(* @link {"bind": [{"id": "java::take", "source": {"symbol": "Pool.take", "tokens": "free = seen - 1;"}}],
   "capture": [{"binding": "java::take", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["java::free"]}]} *)
(* @link {"bind": [{"id": "csharp::take",
             "source": {"symbol": "M:Example.Pool.Take(System.Int32)",
                        "syntax": "ExpressionStatement", "tokens": "free = seen - 1;"}}],
   "capture": [{"binding": "csharp::take", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["csharp::free"]}]} *)
Take(w) == Go(w, {"idle"}, "working") /\ free > 0 /\ free' = free - 1

(* @link {"bind": [{"id": "rust::cancel", "source": {"symbol": "Pool::run", "tokens": "job();"}}],
   "capture": [{"binding": "rust::cancel", "point": "fault", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "go::cancel", "source": {"symbol": "Pool.Run", "tokens": "job()"}}],
   "capture": [{"binding": "go::cancel", "point": "fault", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "java::cancel", "source": {"symbol": "Pool.run", "tokens": "job.run();"}}],
   "capture": [{"binding": "java::cancel", "point": "fault", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "csharp::cancel",
             "source": {"symbol": "M:Example.Pool.Run(System.Int32,System.Action)",
                        "syntax": "ExpressionStatement", "tokens": "job();"}}],
   "capture": [{"binding": "csharp::cancel", "point": "fault", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
Cancel(w) == Go(w, {"working"}, "cancelled") /\ UNCHANGED free

(* @link {"bind": [{"id": "rust::release", "source": {"symbol": "Pool::release", "tokens": "state.free += 1;"}}],
   "capture": [{"binding": "rust::release", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["rust::free"]}]} *)
(* @link {"bind": [{"id": "go::release", "source": {"symbol": "Pool.release", "tokens": "p.free++"}}],
   "capture": [{"binding": "go::release", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["go::free"]}]} *)
(* @link {"bind": [{"id": "java::release", "source": {"symbol": "Pool.release", "tokens": "free++;"}}],
   "capture": [{"binding": "java::release", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["java::free"]}]} *)
(* @link {"bind": [{"id": "csharp::release",
             "source": {"symbol": "M:Example.Pool.Release(System.Int32)",
                        "syntax": "ExpressionStatement", "tokens": "free++;"}}],
   "capture": [{"binding": "csharp::release", "point": "commit", "classification": "transition",
                "actor": "worker", "operation": "$call", "observe": ["csharp::free"]}]} *)
Release(w) == Go(w, {"working", "cancelled"}, "released") /\ free' = free + 1

\* By the time that its permit has been cleaned up, a worker has released it.
(* @link {"bind": [{"id": "rust::leave", "source": {"symbol": "Pool::run", "tokens": "let _permit = self.take(worker);"}}],
   "capture": [{"binding": "rust::leave", "point": "cleanup", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "go::leave", "source": {"symbol": "Pool.Run", "tokens": "defer permit.close()"}}],
   "capture": [{"binding": "go::leave", "point": "cleanup", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "java::leave", "source": {"symbol": "Pool.run", "syntax": "try_with_resources_statement"}}],
   "capture": [{"binding": "java::leave", "point": "cleanup", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
(* @link {"bind": [{"id": "csharp::leave",
             "source": {"symbol": "M:Example.Pool.Run(System.Int32,System.Action)",
                        "syntax": "LocalDeclarationStatement", "tokens": "using var permit = Take(worker);"}}],
   "capture": [{"binding": "csharp::leave", "point": "cleanup", "classification": "transition",
                "actor": "worker", "operation": "$call"}]} *)
Leave(w) == Go(w, {"released"}, "idle") /\ UNCHANGED free

Next == \E w \in Workers : Take(w) \/ Cancel(w) \/ Release(w) \/ Leave(w)
Spec == Init /\ [][Next]_vars

NoLeak == free + Cardinality({w \in Workers : phase[w] \in {"working", "cancelled"}}) = Permits
=============================================================================
