//! The caveats of Dafny, P and users' own tests.

caveats! {
    /// A P spec observed no event, so it checked nothing. Often the events are not announced, or have other names.
    Doubt "idle_spec" IdleSpec { spec: String, place: String }
        => "{spec} observed no event in {place}.",
        fix "Send, announce or log the events that the spec observes, or leave it out of the test case or of `specs`.";

    /// Some of the events that a P spec observes never came, so its handlers for them did not run.
    Bound "unseen_events" UnseenEvents { events: String }
        => "No spec was given {events}.";

    /// P ran a sample of the schedules.
    Bound "undrawn_schedules" UndrawnSchedules
        => "Other schedules were not checked.";

    /// A P schedule reached `max_steps`. What would have followed is unchecked, and a spec that was hot may never cool.
    Doubt "cut_schedules" CutSchedules { schedules: String, steps: String }
        => "{schedules} reached `max_steps`, {steps}.",
        fix "Raise `max_steps`, unless the model never ends.";

    /// The strategies `pct` and `pos` may starve a machine, so P checks no liveness in a schedule that is cut.
    Bound "unfair_strategy" UnfairStrategy { strategy: String }
        => "With `{strategy}`, liveness is not checked in a schedule that is cut.";

    /// A P spec was hot at the end of a log. That is a violation, unless the target accepts this for a log that stops in mid-run.
    Doubt "hot_end" HotEnd { spec: String }
        => "{spec} was still hot at the end of a log.",
        fix "Let the log run until the work is done.";

    /// Events that one P spec observes have the same time, and come from different actors or files. Only one order was tried.
    Doubt "tied_events" TiedEvents { spec: String }
        => "{spec} observes events with equal times, which may have happened in another order.",
        fix "Log finer times, or a counter that all the actors share.";

    /// A logged event has no payload, so the P specs were given `null`, but it has a field that nothing reads.
    Doubt "unread_payload" UnreadPayload { event: String, field: String }
        => "{event} was taken to have no payload, but has the field `{field}`.",
        fix "Say in `fields` where the payload is, or log it as `null`.";

    /// PEx runs a handler to its end before any other machine moves.
    Bound "atomic_handlers" AtomicHandlers
        => "No other machine moves between two sends of one handler.";

    /// PVerifier's solver could not tell whether any state meets the axioms and initial conditions. If none does, they prove anything.
    Doubt "undecided_axioms" UndecidedAxioms
        => "The solver could not tell whether any state meets the axioms and initial conditions.",
        fix "Simplify the quantifiers in the axioms and initial conditions.";

    /// A proof rests on what it does not prove: in Dafny, what `trusted` lists and the standard libraries; in P, axioms, initial conditions, `assume`s and foreign functions.
    Bound "taken_on_trust" TakenOnTrust { what: String }
        => "It takes on trust: {what}.";

    /// PVerifier does not notice that a spec gets an event for which its state has no handler. P counts that as a violation.
    Doubt "missing_spec_handler" MissingSpecHandler { state: String, event: String }
        => "{state} has no handler for {event}, and the proof does not show that it never comes there.",
        fix "Handle or `ignore` the event in that state. If it must not come, `assert false` there.";

    /// Dafny did not look whether a postcondition holds only because its assumptions contradict each other.
    Doubt "unsearched_contradictions" UnsearchedContradictions { subject: String, cause: String }
        => "{subject} was not searched for contradictory assumptions: {cause}.",
        fix "Leave the search on, and split the proof or raise `resource_limit` until it fits.";

    /// Some Dafny obligations, none of them a postcondition, hold because no run reaches them. A proof by contradiction has those.
    Bound "unreachable_obligations" UnreachableObligations { obligations: String }
        => "No run reaches {obligations}.";

    /// A member of an abstract Dafny module has no body. The module's proofs hold for each refinement that gives it one.
    Bound "abstract_hypothesis" AbstractHypothesis { name: String }
        => "{name} is assumed until a refinement gives it a body.";

    /// The program has a construct with which Dafny is known to prove what is false. `tools/dafny/known_faults.toml` lists them.
    Doubt "dafny_fault" DafnyFault { name: String, fault: String }
        => "In {name}, Dafny {fault}.",
        fix "Write that part another way. docs/dafny.md in rules_formal says how, under \"Dafny's own faults\".";

    /// The program and the Dafny oracle were compared on a sample of the inputs, or on those within `ranges`.
    Bound "untried_inputs" UntriedInputs
        => "Other inputs were not tried.";

    /// The program's types cannot hold some inputs that the Dafny function allows, so it covers less than the proof.
    Bound "skipped_inputs" SkippedInputs { inputs: String, reason: String }
        => "The program could not take {inputs} (the first: {reason}).";

    /// A test of yours exited with 0, and told no count of cases, in a JUnit report or in its output.
    Bound "exit_code_only" ExitCodeOnly
        => "Only its exit code shows that.";

    /// A test of yours skipped some of its cases.
    Bound "skipped_cases" SkippedCases { cases: String }
        => "It skipped {cases}.";
}
