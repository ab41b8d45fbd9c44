//! The caveats of Dafny and P.

caveats! {
    /// A P spec observed no event, so it checked nothing.
    Doubt "idle_spec" IdleSpec { spec: String }
        => "The spec {spec} observed no event.",
        fix "Announce or send the events that it observes, or take it out of the test case.";
}
