------------------------------- MODULE Mirror -------------------------------
(* The mirror's protocol. Each action is one thing that a client does, with  *)
(* all that the mirror does before it next waits or exits.                   *)
EXTENDS Naturals, Sequences

CONSTANT UsesChecker  \* Whether to include the registrations that start a model checker.

VARIABLES
    process,     \* "new", "replaying", "exit 0" or "exit 1"
    replies,     \* The messages that the last action caused.
    traces,      \* For each trace that is left, how many states are still to be reported.
    (* @link {"bind": [{"id": "mirror::goes_on", "source": {"symbol": "Replay::goes_on_after_mismatch"}}]} *)
    goesOn,      \* Whether a mismatch ends only its own trace.
    mismatched   \* Whether there has been one.

vars == <<process, replies, traces, goesOn, mismatched>>

Lengths == UNION {[1..count -> 0..2] : count \in 0..3}
Generated == <<2, 2>>

\* The older shape of the protocol, with `specPath` or inline traces, and the newer, with `apalacheConfig`.
Shapes == {"older", "newer"}
GoesOn(shape) == shape = "older"

Init == process = "new" /\ replies = <<>> /\ traces = <<>> /\ goesOn = FALSE /\ mismatched = FALSE

Exit(code, messages) == process' = code /\ replies' = messages /\ traces' = <<>> /\ goesOn' = FALSE

\* After `message`, starts the next trace that has a state.
Proceed(message, left, mayGoOn) ==
    LET rest == SelectSeq(left, LAMBDA states : states > 0)
    IN IF rest = <<>> THEN Exit("exit 0", <<message, "all_steps_done">>)
       ELSE process' = "replaying" /\ replies' = <<message, "initial_state">> /\ traces' = rest /\ goesOn' = mayGoOn

First(reaction) == process = "new" /\ reaction /\ UNCHANGED mismatched
OnlyReply(message) == First(Exit("exit 0", <<message>>))

(* @link {"bind": [{"id": "mirror::register_traces", "source": {"symbol": "Replay::run", "file": "src/replay.rs",
                    "tokens": "client.outbox.extend_from_slice(wire::SPEC_IS_VALID);"}}]} *)
RegisterTraces(shape, lengths) == First(Proceed("spec_validated", lengths, GoesOn(shape)))

(* @link {"bind": [{"id": "mirror::register", "source": {"symbol": "serve", "file": "src/main.rs"}}]} *)
Register(shape) == UsesChecker /\ First(Proceed("spec_validated", Generated, GoesOn(shape)))

(* @link {"bind": [{"id": "mirror::generate", "source": {"symbol": "announce", "file": "src/main.rs"}}]} *)
RegisterTraceGen == UsesChecker /\ OnlyReply("gen_traces_done")

(* @link {"bind": [{"id": "mirror::validate", "source": {"symbol": "validate", "file": "src/main.rs"}}]} *)
RegisterValidate(holds) == UsesChecker /\ OnlyReply(IF holds THEN "spec_validated" ELSE "spec_validated: invalid")

(* @link {"bind": [{"id": "mirror::refuse", "source": {"symbol": "Client::complain", "file": "src/main.rs"}}]} *)
RegisterBadly(fault) == OnlyReply("register_error")

(* @link {"bind": [{"id": "mirror::match", "source": {"symbol": "exchange", "file": "src/replay.rs",
                    "tokens": "client.outbox.extend_from_slice(wire::STEP_OK);"}}]} *)
ReportMatch ==
    /\ process = "replaying"
    /\ UNCHANGED mismatched
    /\ IF Head(traces) = 1 THEN Proceed("step_ok", Tail(traces), goesOn)
       ELSE /\ replies' = <<"step_ok", "next_step">>
            /\ traces' = [traces EXCEPT ![1] = @ - 1]
            /\ UNCHANGED <<process, goesOn>>

(* @link {"bind": [{"id": "mirror::mismatch", "source": {"symbol": "exchange", "file": "src/replay.rs",
                    "tokens": "wire::write_mismatch(&mut client.outbox, &step, &reported, &differences);"}}]} *)
ReportMismatch ==
    /\ process = "replaying"
    /\ mismatched' = TRUE
    /\ Proceed("step_mismatch", IF goesOn THEN Tail(traces) ELSE <<>>, goesOn)

(* @link {"bind": [{"id": "mirror::protocol_error", "source": {"symbol": "Replay::run", "file": "src/replay.rs",
                    "tokens": "client.complain(\"protocol_error\", &error);"}}]} *)
Misbehave(how) ==
    /\ process \in {"new", "replaying"}
    /\ Exit(IF process = "new" THEN "exit 0" ELSE "exit 1", <<"protocol_error">>)
    /\ UNCHANGED mismatched

Next ==
    \/ \E shape \in Shapes, lengths \in Lengths : RegisterTraces(shape, lengths)
    \/ \E shape \in Shapes : Register(shape)
    \/ RegisterTraceGen
    \/ \E holds \in BOOLEAN : RegisterValidate(holds)
    \/ \E fault \in {"missing file", "malformed trace", "no sources", "bound"} : RegisterBadly(fault)
    \/ ReportMatch
    \/ ReportMismatch
    \/ \E how \in {"junk", "unknown message", "out of turn", "end of input"} : Misbehave(how)

Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

Sent(message) == \E index \in DOMAIN replies : replies[index] = message
HasExited == process \in {"exit 0", "exit 1"}

\* Neither side waits for the other in vain.
WaitsOnlyAfterAsking == (process = "replaying") <=> (Sent("initial_state") \/ Sent("next_step"))
DoneIsLast == Sent("all_steps_done") => HasExited /\ replies[Len(replies)] = "all_steps_done"
FailureIsExplained == process = "exit 1" => Sent("protocol_error")
NewerShapeStopsAtMismatch == mismatched /\ process = "replaying" => goesOn
AlwaysEnds == <>HasExited

\* What a client may be tempted to assume. It is false.
DoneMeansSuccess == Sent("all_steps_done") => ~mismatched

\* For a control: a model that is wrong about one rule.
AlwaysGoesOn(shape) == TRUE

\* For recorded sessions, which are longer than a search could afford.
AnyLengths == Seq(Nat)
=============================================================================
