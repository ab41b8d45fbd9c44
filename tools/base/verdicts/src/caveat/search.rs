//! The caveats of a TLA+ model, and of TLC's search.

caveats! {
    /// Liveness was checked under `SYMMETRY`, with which TLC can miss a violation.
    Doubt "liveness_with_symmetry" LivenessWithSymmetry
        => "With SYMMETRY, TLC's liveness checking gives wrong answers.",
        fix "Check the liveness properties in a target without symmetry.";
    /// Some actions of the model were never taken.
    Bound "actions_never_taken" ActionsNeverTaken { actions: String }
        => "These actions were never taken: {actions}.";
}
