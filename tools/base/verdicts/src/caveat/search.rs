//! The caveats of a TLA+ model, and of TLC's search.

caveats! {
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
    /// The modules have TLAPS proofs, which are parsed and never checked.
    Bound "proofs_not_checked" ProofsNotChecked
        => "Proofs were not checked, only parsed.";
}
