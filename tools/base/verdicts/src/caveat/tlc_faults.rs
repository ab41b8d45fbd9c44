//! The caveats of known faults in TLC.

caveats! {
    /// The TLC in use gives a wrong answer to the probe of a known fault, even with our repairs, and this model uses what
    /// can reach that fault.
    Doubt "checker_fault" CheckerFault { fault: String }
        => "This TLC fails the probe {fault}, and the model can reach that fault.",
        fix "Choose a pinned TLC, with `tlc = \"@rules_formal//toolchains/tlc:1.7.4\"`. docs/checker-faults.md describes the fault.";
}
