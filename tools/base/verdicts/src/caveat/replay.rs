//! The caveats of a replay, and of a mutation check.

caveats! {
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
}
