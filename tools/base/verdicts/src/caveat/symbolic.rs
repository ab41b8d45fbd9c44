//! The caveats of Apalache and of the fuzzer.

caveats! {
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
        => "{cause}, so only TLC was tested.";
    /// Apalache lacks some operators of the fuzzer's library, or cannot evaluate them.
    Bound "withheld_from_apalache" WithheldFromApalache { operators: String }
        => "Apalache lacks or cannot evaluate these, and got none: {operators}.";
    /// With the link `instance`, some operators have no Java override, so TLC evaluated their definitions.
    Bound "without_java_override" WithoutJavaOverride { operators: String }
        => "TLC has no Java override of {operators}.";
    /// The checkers did disagree in some generated cases, which known differences describe.
    Bound "known_differences" KnownDifferences { disagreements: String, ids: String }
        => "Known differences explain {disagreements}: {ids}.";
}
