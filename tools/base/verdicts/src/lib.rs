//! What a check found, and the one policy that makes a verdict of it.

pub mod caveat;
pub mod finding;
pub mod fingerprint;
pub mod policy;
pub mod result;
