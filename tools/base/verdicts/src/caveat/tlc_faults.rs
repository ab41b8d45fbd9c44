//! The caveats of known faults in TLC.

caveats! {
    /// The TLC in use has a known fault that this model can reach.
    Doubt "checker_fault" CheckerFault { fault: String }
        => "This TLC has a fault that the model can reach: {fault}.",
        fix "Choose a TLC that does not have it.";
}
