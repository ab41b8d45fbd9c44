//! What became of a test's cases.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cases {
    pub ran: u64,
    /// They found a defect.
    pub failed: u64,
    /// They could not tell, as after an error in their set-up.
    pub broken: u64,
    pub skipped: u64,
}
