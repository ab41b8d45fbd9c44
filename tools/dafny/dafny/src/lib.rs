//! Prepares Dafny's input, runs it through tools/dafny/dafny/csharp, and judges its output by pure functions.

pub mod bridge;
mod includes;
pub mod judge;
mod lexer;
pub mod record;
pub mod sources;
pub mod verification;
