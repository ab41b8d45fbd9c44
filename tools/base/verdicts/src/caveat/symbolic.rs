//! The caveats of Apalache, the fuzzer, mutation checks and replay.

caveats! {
    /// Apalache takes a failing `Assert` for a step that cannot happen.
    Doubt "assert_as_guard" AssertAsGuard
        => "Apalache takes `Assert` as a guard, so a failing assertion only hides steps.",
        fix "State the condition as an invariant, or check the model with TLC.";
}
