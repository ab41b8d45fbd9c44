//! Every caveat: its class, its name in `accept` and in results, its sentence, and how to be rid of it.

caveats! {
    // A TLA+ model, and TLC's search.
    /// Liveness was checked under `SYMMETRY`, with which TLC can miss a violation.
    Doubt "liveness_with_symmetry" LivenessWithSymmetry
        => "With SYMMETRY, TLC's liveness checking gives wrong answers.",
        fix "Check the liveness properties in a target with `symmetry = \"\"`.";
    /// Liveness was checked under a `VIEW`, which can hide a cycle, and the model is too large to search without it.
    Doubt "liveness_under_view" LivenessUnderView { view: String }
        => "Liveness was checked under the view {view}, which can hide a cycle.",
        fix "Check the liveness properties in a target with `view = \"\"`.";
    /// Liveness was checked under a constraint that cut some step. A behaviour that is cut is unfair, so TLC ignores it.
    Doubt "liveness_under_constraint" LivenessUnderConstraint { constraints: String }
        => "Liveness was checked under {constraints}, and TLC ignores each fair behaviour that a constraint cuts.",
        fix "Bound the model in its actions, so that it needs no constraint.";
    /// A search of every state uses `RandomElement` or its kin, and so saw only the values that were drawn.
    Doubt "random_choice" RandomChoice { operator: String }
        => "The model uses {operator}, so the search saw only the values that were drawn.",
        fix "Choose with `\\E x \\in S`, or use tla_simulate.";
    /// The checker uses its own version of a definition in one of your modules.
    Doubt "module_replaced" ModuleReplaced { path: String, replacement: String }
        => "In place of {path}, the checker uses {replacement}.",
        fix "Rename your module, or delete it if it is only a copy.";
    /// A name that the check uses has two different definitions, and SANY keeps the first.
    Doubt "ambiguous_name" AmbiguousName { name: String }
        => "{name} has two different definitions, and only the first was used.",
        fix "Rename or remove one of the two.";
    /// A PlusCal algorithm has no translation, so it is only a comment.
    Doubt "untranslated_algorithm" UntranslatedAlgorithm { path: String, update: String }
        => "The PlusCal algorithm in {path} has no translation, so it was not checked (`bazel run {update}` writes one).",
        fix "Commit the translation, or put the module in a pluscal_library.";
    /// A cfg gives a value to a name that the model lacks. If the name is misspelt, the model keeps another value.
    Doubt "unknown_constant" UnknownConstant { name: String, module: String, hint: String }
        => "The cfg gives a value to {name}, which module {module} does not define.{hint}",
        fix "Correct the name, or remove it from the cfg.";
    /// There is no invariant, property, assertion or deadlock to look for, or no assumption in a model without behaviours.
    Doubt "nothing_to_check" NothingToCheck
        => "The target has nothing to check.",
        fix "Give it `invariants` or `properties`, or a cfg that has some.";
    /// The subscript of `[][Next]_vars` lacks a variable. The specification lets that variable change freely, and TLC does not.
    Doubt "partial_subscript" PartialSubscript { warning: String }
        => "TLC may have searched fewer behaviours than the specification has: {warning}",
        fix "Put every variable in the subscript of `[][Next]_vars`.";
    /// The checker printed a warning that is not known to be harmless.
    Doubt "checker_warning" CheckerWarning { warning: String }
        => "The checker warned: {warning}",
        fix "Remove the cause of the warning.";
    /// The search stopped at a depth.
    Bound "depth_limit" DepthLimit
        => "Longer behaviours were not checked.";
    /// The search stopped when its `duration` was up.
    Bound "time_limit" TimeLimit { unexplored: String }
        => "The time was up with {unexplored} still to explore.";
    /// The `duration` was up before the search was finished, and a part of a state graph shows nothing about liveness.
    Doubt "liveness_out_of_time" LivenessOutOfTime { properties: String }
        => "The time was up before liveness could be checked: {properties}.",
        fix "Raise `duration`, or check the properties on a smaller model.";
    /// The target's `edits` changed the model.
    Bound "edited_model" EditedModel { paths: String }
        => "This is about {paths} as `edits` changed it.";
    /// Only randomly drawn behaviours were checked.
    Bound "sampled_behaviours" SampledBehaviours
        => "Other behaviours were not checked.";
    /// A simulation tests liveness only on the cycles that it happens to close.
    Bound "sampled_liveness" SampledLiveness
        => "Liveness is tested only on the cycles that a sampled behaviour closes.";
    /// A constraint cut some steps.
    Bound "within_constraints" WithinConstraints { steps: String }
        => "The constraints cut {steps}, and what lies beyond was not checked.";
    /// Of the states that have the same `VIEW`, only one was checked.
    Bound "merged_by_view" MergedByView { view: String }
        => "Of the states with the same {view}, only one was checked.";
    /// The model is too large to search without its `SYMMETRY`. TLC does not check that it treats those values alike.
    Bound "assumed_symmetry" AssumedSymmetry { symmetry: String }
        => "The model was taken to be symmetric under {symmetry}.";
    /// Some actions of the model were never taken.
    Bound "actions_never_taken" ActionsNeverTaken { actions: String }
        => "These actions were never taken: {actions}.";
    /// The left side of a `~>` never held, so it asked nothing of the model.
    Bound "idle_leads_to" IdleLeadsTo { property: String }
        => "In {property}, the left side of a leads-to never held.";
    /// A property has no temporal operator, so it speaks of the initial states alone.
    Bound "property_of_initial_states" PropertyOfInitialStates { property: String }
        => "The property {property} has no `[]` or `<>`, so it was checked only in the initial states.";
    /// A property is the specification's own fairness, so it cannot fail.
    Bound "property_is_assumed" PropertyIsAssumed
        => "A property is the specification's own fairness, so it cannot fail.";
    /// The target leaves out invariants or properties of its cfg.
    Bound "left_out_of_config" LeftOutOfConfig { names: String }
        => "The target leaves out these of the cfg: {names}.";
    /// With `check_translation = False`, the result is about the TLA+ translation and not about the algorithm.
    Bound "translation_not_compared" TranslationNotCompared { path: String }
        => "The PlusCal algorithm in {path} was not compared with its translation (`check_translation = False`).";
    /// `tla_format_test` leaves out each module that has a PlusCal algorithm.
    Bound "algorithm_not_formatted" AlgorithmNotFormatted { paths: String }
        => "These have a PlusCal algorithm, and were left out: {paths}.";
    /// The modules have TLAPS proofs, which are parsed and never checked.
    Bound "proofs_not_checked" ProofsNotChecked
        => "Proofs were not checked, only parsed.";
    /// The TLC in use gives a wrong answer to the probe of a known fault, or does not take the repair of one that has no
    /// probe, and this model uses what can reach that fault.
    Doubt "checker_fault" CheckerFault { fault: String }
        => "This TLC could not be repaired for {fault}, and the model can reach that fault.",
        fix "Choose a pinned TLC, with `tlc = \"@rules_formal//toolchains/tlc:1.7.4\"`. docs/checker-faults.md describes the fault.";

    // Apalache and the fuzzer.
    /// Apalache takes a failing `Assert` for a step that cannot happen.
    Doubt "assert_as_guard" AssertAsGuard
        => "Apalache takes `Assert` as a guard, so a failing assertion only hides steps.",
        fix "State the condition as an invariant, or check the model with TLC.";
    /// The model defines `OVERRIDE_Name`, so Apalache checks that in the place of the definition `Name`.
    Doubt "definition_overridden" DefinitionOverridden { name: String }
        => "Apalache puts OVERRIDE_{name} in the place of {name}.",
        fix "Rename the definition. To replace one, use `overrides`.";
    /// A formula to check uses `Gen`, to which Apalache gives only values up to a size.
    Doubt "generated_goal" GeneratedGoal
        => "A formula to check uses Gen, which stands for no one value, and has none above its size.",
        fix "Quantify over a set in its place.";
    /// The model can reach a known fault of Apalache's that cannot be repaired. A counterexample is then in doubt too.
    Doubt "apalache_fault" ApalacheFault { subject: String }
        => "Apalache can be wrong about {subject}.",
        fix "Write that part another way (docs/apalache.md in rules_formal says how), or check the model with TLC.";
    /// `apalache_percent` asks `tla_fuzz` to test Apalache, and there is none.
    Doubt "apalache_missing" ApalacheMissing
        => "`apalache_percent` asks for Apalache, and there is none.",
        fix "Provide Apalache (docs/toolchains.md in rules_formal says how), or leave `apalache_percent` out.";
    /// The behaviours or the constants come from `Gen`, which gives values up to a size.
    Bound "generated_values" GeneratedValues
        => "Values above the sizes given to Gen were not checked.";
    /// Apalache notices a deadlock only when every execution has one.
    Bound "deadlocks_not_checked" DeadlocksNotChecked
        => "Deadlocks were not checked.";
    /// Apalache checks a property on the behaviours that come back to a state, or stop, within `length` steps.
    Bound "repeating_behaviours" RepeatingBehaviours
        => "Properties were checked on the behaviours that repeat, or stop, within that length.";
    /// Only the model's types were checked.
    Bound "behaviours_not_checked" BehavioursNotChecked
        => "No behaviour was checked.";
    /// The fuzzer gave Apalache no case.
    Bound "only_tlc_fuzzed" OnlyTlcFuzzed { cause: String }
        => "{cause}, so Apalache was not tested.";
    /// Apalache lacks some operators of the fuzzer's library, or cannot evaluate them.
    Bound "withheld_from_apalache" WithheldFromApalache { operators: String }
        => "Apalache lacks or cannot evaluate these, and got none: {operators}.";
    /// With the link `instance`, some operators have no Java override, so TLC evaluated their definitions.
    Bound "without_java_override" WithoutJavaOverride { operators: String }
        => "TLC has no Java override of {operators}.";
    /// The checkers did disagree in some generated cases, which known differences describe.
    Bound "known_differences" KnownDifferences { disagreements: String, ids: String }
        => "Known differences explain {disagreements}: {ids}.";

    // Trace checks.
    /// A log has a field that may hold arguments or state, and that the check does not read.
    Doubt "unread_field" UnreadField { field: String, content: String }
        => "The field `{field}` is not read, and may hold {content}.",
        fix "Say where the arguments and the state are, with `fields` or `events`.";
    /// A trace leaves something open. It fits one way, and violates an invariant, a property or an assertion another way.
    Doubt "violating_reading" ViolatingReading { trace: String, violation: String }
        => "Read another way, {trace} violates {violation}, and the real run may be that one.",
        fix "Record more of the arguments, the state or the order.";
    /// A trace fits one way, and TLC cannot evaluate the model on another.
    Doubt "unevaluated_reading" UnevaluatedReading { trace: String }
        => "Read another way, {trace} cannot be evaluated, and the real run may be that one.",
        fix "Guard the expression that fails, or record more of the arguments, the state or the order.";
    /// A trace fits, but has too many other readings to tell whether one of them violates something.
    Doubt "untried_readings" UntriedReadings { trace: String }
        => "Some ways to read {trace} were not tried, and one may violate something.",
        fix "Record more, bound hidden actions with `constraints`, or raise `max_states`.";
    /// A trace fits a model that has nothing to violate, and the search did not try all its other readings.
    Bound "some_readings" SomeReadings
        => "Not every other way to read the events was tried.";
    /// A trace shows nothing of other executions.
    Bound "recorded_executions" RecordedExecutions
        => "This shows nothing of executions that were not recorded.";
    /// No trace took some actions of the model.
    Bound "actions_not_traced" ActionsNotTraced { actions: String }
        => "No trace took these actions: {actions}.";
    /// Events lack the arguments of their actions, so any that fit would do.
    Bound "arguments_not_recorded" ArgumentsNotRecorded { actions: String }
        => "The search chose arguments for {actions}.";
    /// A finite trace cannot settle liveness, and has no search for a postcondition to speak of.
    Bound "beyond_a_trace" BeyondATrace { properties: String }
        => "Not checked in full, since a finite trace cannot settle them: {properties}.";
    /// With `trust_initial_state`, a trace may start in a state that the model cannot reach.
    Bound "trusted_initial_state" TrustedInitialState
        => "Each trace's initial state was taken on trust, and not compared with Init.";
    /// A mapping only describes its step, so any step of the model that meets the description would do.
    Bound "open_mapping" OpenMapping { place: String }
        => "For some events, the mapping at {place} gives a variable no value, so any step that it describes would do.";
    /// With `partition_by`, nothing that relates two keys is checked.
    Bound "keys_checked_apart" KeysCheckedApart { field: String }
        => "Each `{field}` was checked apart from the others.";
    /// With `ranks`, the model sees the order of some numbers and not their size.
    Bound "ranked_numbers" RankedNumbers { fields: String }
        => "Only the order of the numbers in {fields} was checked.";
    /// The model may tell the members of a set apart, and there were too many ways to give a log's ids to them.
    Bound "ids_in_order" IdsInOrder { sets: String }
        => "Ids were given to {sets} in the order in which they came, and in no other way.";
    /// The `binding_id` of a trace that TlaLink recorded cannot be computed here.
    Bound "recording_of_unknown_code" RecordingOfUnknownCode
        => "TlaLink's `binding_id` cannot be computed here, so nothing shows that today's code recorded the trace.";
    /// A `trace_spec` decides by itself what fits.
    Bound "own_trace_spec" OwnTraceSpec
        => "The check is only as strict as that spec.";

    // Replays and mutation checks.
    /// The traces of a replay are not known to take every transition of the model.
    Bound "untaken_transitions" UntakenTransitions
        => "The model may have other transitions.";
    /// A replay took each transition, and not each path. A fault in state that the program hides may need another path.
    Bound "untaken_paths" UntakenPaths
        => "Other paths through the same transitions were not replayed.";
    /// The traces of a replay were generated within constraints.
    Bound "traces_within_constraints" TracesWithinConstraints { constraints: String }
        => "The traces keep within {constraints}.";
    /// `--steps` chose a part of the traces.
    Bound "chosen_steps" ChosenSteps
        => "Only the steps in --steps were replayed.";
    /// A replay did not compare the variables in `ignore_vars`.
    Bound "variables_not_compared" VariablesNotCompared { names: String }
        => "Not compared: {names}.";
    /// A mutation check tries only its own kinds of change, and one at a time.
    Bound "single_mutations" SingleMutations
        => "Bugs of other kinds, or two at once, were not tried.";
    /// A mutant in `accepted_survivors` survives, or is over its budget.
    Bound "accepted_survivor" AcceptedSurvivor { mutant: String }
        => "No property is known to notice `{mutant}`, which is accepted.";
    /// TLC stops with an error on a mutant. A `tla_check` would not pass, but no property noticed the change.
    Bound "unevaluable_mutant" UnevaluableMutant { mutant: String }
        => "`{mutant}` could not be evaluated, so no property was tested on it.";
    /// A mutant deadlocks, and violates nothing else.
    Bound "mutant_only_deadlocks" MutantOnlyDeadlocks { mutant: String }
        => "`{mutant}` is noticed only as a deadlock.";
    /// Some mutants have the very steps of the model. With other constants they may differ, and survive.
    Bound "equivalent_mutants" EquivalentMutants
        => "Mutants that are equivalent in this model may survive in a larger one.";

    // Dafny, P and users' own tests.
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

    // Bindings and premises.
    /// Text looks like a link and makes none: `@link` does not start its comment, or stands where links are not read.
    Doubt "stray_link" StrayLink { cause: String }
        => "An `@link` is no link, because {cause}.",
        fix "Make `@link` the start of a comment of its own in the model, or reword the text.";
    /// Outside every bound step, a bound field gets to code of which it is not known whether it changes the field.
    Doubt "possible_write" PossibleWrite { code: String, link: String, cause: String }
        => "`{code}` may change the field of {link}: {cause}.",
        fix "Bind that statement to an action, give it a copy or a read-only view, or add the code that it calls to `sources`.";
    /// Excluded or omitted code may get to a write of a bound field. Without types, only the names say so.
    Doubt "excluded_write" ExcludedWrite { id: String, link: String }
        => "{id} is outside the model, and by names alone it may write the field of {link}.",
        fix "If that is another field or function of the same name, rename one of the two.";
    /// A C++ field is bound, and some C++ did not parse. That code does not name the field, but may change it through an alias.
    Doubt "unparsed_code" UnparsedCode { cause: String }
        => "No write is seen in code that did not parse: {cause}",
        fix "List the macro that causes it in `ignored_macros`, rewrite that code, or take its file out of `sources`.";
    /// An object that a bound field holds gets to code that is not in `sources`, which may change that object.
    Bound "elements_handed_out" ElementsHandedOut { link: String }
        => "What other code does to the objects in the field of {link} is not checked.";
    /// A variable is bound to something other than a field or a property, so no write is checked for it.
    Bound "writes_unchecked" WritesUnchecked { link: String }
        => "{link} selects no field, so its writes are not checked.";
    /// Some actions of the next-state relation are tied to no code, and are not in `hidden_actions`.
    Bound "unbound_actions" UnboundActions { next: String, actions: String }
        => "These actions of {next} are neither bound nor hidden: {actions}.";
    /// The model has no next-state relation of the usual name, so actions without code are not noticed.
    Bound "actions_not_listed" ActionsNotListed
        => "The model has no action Next, so unbound actions are not listed; `next` can name another.";
    /// The binding declares that no code stands for some actions.
    Bound "actions_without_code" ActionsWithoutCode { actions: String }
        => "No code stands for: {actions}.";
    /// The binding declares some code to lie outside the model. It is only checked to write no bound field.
    Bound "code_left_out" CodeLeftOut { names: String }
        => "The model leaves out: {names}.";
    /// A selector picks one of several equal statements by its position.
    Bound "match_by_position" MatchByPosition { link: String, count: usize }
        => "{link} picks one of {count} matches by position, so a change of their order goes unnoticed.";
    /// An `instance` link needs its field to exist, and no more.
    Bound "instance_unchecked" InstanceUnchecked { link: String }
        => "{link}: only its field is checked, and not how the code uses that primitive.";
    /// A command was given plain files, and read the PlusCal translation that the module has.
    Bound "translation_trusted" TranslationTrusted { file: String }
        => "The PlusCal translation in {file} was not compared with its algorithm, as a tla_binding does.";
    /// The check rests on a binding that passed only by accepting a doubt.
    Bound "binding_accepts_doubt" BindingAcceptsDoubt { binding: String, doubt: String }
        => "The binding {binding} accepts the doubt `{doubt}`.";
    /// A premise about a gate counts calls in the text. It takes other methods of the storage to neither acquire nor release.
    Bound "gate_trusted" GateTrusted
        => "Calls of the gate and the effect are counted, and what they do is not checked.";
    /// A `guarded-field` premise is about the field itself, once its object is constructed.
    Bound "guard_covers_field_only" GuardCoversFieldOnly
        => "Constructors are exempt from the guard, and so are the objects that a guarded field refers to.";
}
