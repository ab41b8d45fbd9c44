----------------------------- MODULE Dispatcher -----------------------------
(* A job holds credits from when it is submitted until it is finished, or is  *)
(* withdrawn from the queue. Can cancellation leak a credit?                  *)
(*                                                                            *)
(* Each action is one hold of the dispatcher's lock. The Rust and the C# each *)
(* have an alias in the links.                                                *)
EXTENDS Integers, Pricing

CONSTANTS
    \* @type: Set(Int);
    Jobs,
    \* @type: Int;
    Credits

VARIABLES
    \* @type: Int -> Str;
    phase,
    \* @type: Int -> Int;
    held,
    \* @type: Int;
    (* @link {"bind": [{"id": "rust::free", "source": {"symbol": "State::free"}}],
       "capture": [{"binding": "rust::free", "guard": "self.state", "type": "int"}]} *)
    (* @link {"bind": [{"id": "csharp::free", "source": {"symbol": "F:Jobs.Dispatcher.free"}}],
       "capture": [{"binding": "csharp::free", "guard": "gate", "type": "int"}]} *)
    free,
    \* @type: Bool;
    (* @link {"bind": [{"id": "rust::open", "source": {"symbol": "State::open"}}],
       "capture": [{"binding": "rust::open", "guard": "self.state", "type": "bool"}]} *)
    (* @link {"bind": [{"id": "csharp::open", "source": {"symbol": "F:Jobs.Dispatcher.open"}}],
       "capture": [{"binding": "csharp::open", "guard": "gate", "type": "bool"}]} *)
    open

vars == <<phase, held, free, open>>

Init ==
    /\ phase = [job \in Jobs |-> "idle"]
    /\ held = [job \in Jobs |-> 0]
    /\ free = Credits
    /\ open = TRUE

Move(job, from, to) == phase[job] \in from /\ phase' = [phase EXCEPT ![job] = to]

Refund(job, credits) == free' = free + credits /\ held' = [held EXCEPT ![job] = 0] /\ UNCHANGED open

\* The controls replace this.
RefundOnWithdrawal(job) == held[job]

(* @link {"bind": [{"id": "rust::submit",
             "source": {"symbol": "Dispatcher::submit", "tokens": "state.free -= cost;"}}],
   "capture": [{"binding": "rust::submit", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "arguments": ["bytes"], "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::submit",
             "source": {"symbol": "M:Jobs.Dispatcher.Submit(System.Int32,System.UInt32)",
                        "syntax": "ExpressionStatement", "tokens": "free -= cost;"}}],
   "capture": [{"binding": "csharp::submit", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "arguments": ["bytes"], "observe": ["csharp::free", "csharp::open"]}]} *)
Submit(job, bytes) ==
    /\ open /\ Price(bytes) <= free
    /\ Move(job, {"idle"}, "queued")
    /\ held' = [held EXCEPT ![job] = Price(bytes)]
    /\ free' = free - Price(bytes)
    /\ UNCHANGED open

(* @link {"bind": [{"id": "rust::start",
             "source": {"symbol": "Dispatcher::start", "tokens": "state.jobs.insert(job, (Phase::Running, cost));"}}],
   "capture": [{"binding": "rust::start", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::start",
             "source": {"symbol": "M:Jobs.Dispatcher.Start",
                        "syntax": "ExpressionStatement", "tokens": "jobs[job] = (Phase.Running, cost);"}}],
   "capture": [{"binding": "csharp::start", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["csharp::free", "csharp::open"]}]} *)
Start(job) ==
    /\ \A other \in Jobs : phase[other] = "queued" => job <= other
    /\ Move(job, {"queued"}, "running")
    /\ UNCHANGED <<held, free, open>>

(* @link {"bind": [{"id": "rust::withdraw",
             "source": {"symbol": "Dispatcher::cancel", "tokens": "state.free += refund;"}}],
   "capture": [{"binding": "rust::withdraw", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::withdraw",
             "source": {"symbol": "M:Jobs.Dispatcher.Cancel(System.Int32)",
                        "syntax": "ExpressionStatement", "tokens": "free += refund;"}}],
   "capture": [{"binding": "csharp::withdraw", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["csharp::free", "csharp::open"]}]} *)
Withdraw(job) == Move(job, {"queued"}, "idle") /\ Refund(job, RefundOnWithdrawal(job))

(* @link {"bind": [{"id": "rust::interrupt",
             "source": {"symbol": "Dispatcher::cancel", "tokens": "state.jobs.insert(job, (Phase::Cancelling, cost));"}}],
   "capture": [{"binding": "rust::interrupt", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::interrupt",
             "source": {"symbol": "M:Jobs.Dispatcher.Cancel(System.Int32)",
                        "syntax": "ExpressionStatement", "tokens": "jobs[job] = (Phase.Cancelling, cost);"}}],
   "capture": [{"binding": "csharp::interrupt", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["csharp::free", "csharp::open"]}]} *)
Interrupt(job) == Move(job, {"running"}, "cancelling") /\ UNCHANGED <<held, free, open>>

(* @link {"bind": [{"id": "rust::finish",
             "source": {"symbol": "Dispatcher::finish", "tokens": "state.free += cost;"}}],
   "capture": [{"binding": "rust::finish", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::finish",
             "source": {"symbol": "M:Jobs.Dispatcher.Finish(System.Int32)",
                        "syntax": "ExpressionStatement", "tokens": "free += cost;"}}],
   "capture": [{"binding": "csharp::finish", "point": "commit", "classification": "transition",
                "actor": "job", "operation": "$call", "observe": ["csharp::free", "csharp::open"]}]} *)
Finish(job) == Move(job, {"running", "cancelling"}, "idle") /\ Refund(job, held[job])

(* @link {"bind": [{"id": "rust::close",
             "source": {"symbol": "Dispatcher::close", "tokens": "state.open = false;"}}],
   "capture": [{"binding": "rust::close", "point": "commit", "classification": "transition",
                "actor": "0", "operation": "$call", "observe": ["rust::free", "rust::open"]}]} *)
(* @link {"bind": [{"id": "csharp::close",
             "source": {"symbol": "M:Jobs.Dispatcher.Close",
                        "syntax": "ExpressionStatement", "tokens": "open = false;"}}],
   "capture": [{"binding": "csharp::close", "point": "commit", "classification": "transition",
                "actor": "0", "operation": "$call", "observe": ["csharp::free", "csharp::open"]}]} *)
Close == open' = FALSE /\ UNCHANGED <<phase, held, free>>

NextWith(sizes) ==
    \/ \E job \in Jobs, bytes \in sizes : Submit(job, bytes)
    \/ \E job \in Jobs : Start(job) \/ Withdraw(job) \/ Interrupt(job) \/ Finish(job)
    \/ Close

\* One credit, and two.
Sizes == {1024, 1025}
Next == NextWith(Sizes)

Spec == Init /\ [][Next]_vars /\ \A job \in Jobs : WF_vars(Start(job)) /\ WF_vars(Finish(job))

NoLeak == (\A job \in Jobs : phase[job] = "idle") => free = Credits
NoOverdraft == free >= 0
(* @link {"bind": [{"id": "rust::wait", "source": {"symbol": "Dispatcher::shut_down"}}]} *)
(* @link {"bind": [{"id": "csharp::wait", "source": {"symbol": "M:Jobs.Dispatcher.ShutDown"}}]} *)
Drained == free = Credits
ShutdownEnds == ~open ~> Drained

NoRefund(job) == 0
=============================================================================
