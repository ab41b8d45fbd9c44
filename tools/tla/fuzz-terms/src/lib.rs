//! Generates, prints, evaluates and shrinks well-typed TLA+ terms. Nothing here starts a checker.

pub mod definitions;
pub mod form;
pub mod generate;
pub mod literal;
pub mod pattern;
pub mod print;
pub mod random;
pub mod reference;
pub mod shrink;
pub mod signature;
pub mod term;

/// Part of every campaign's record. Raise it when a seed and a case's number give another case than before.
pub const GENERATOR_VERSION: u32 = 1;
