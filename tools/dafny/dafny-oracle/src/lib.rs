//! Generates inputs, compares a program with a verified function on them, and shrinks a difference.

pub mod compare;
pub mod generate;
pub mod notation;
mod shrink;
pub mod signature;
pub mod term;
