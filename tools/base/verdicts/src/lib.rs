//! What a check found, and the one policy that makes a verdict of it.

pub mod fingerprint;
pub mod result;
