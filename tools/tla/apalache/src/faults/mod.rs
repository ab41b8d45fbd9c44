//! The ways in which Apalache is known to give a wrong verdict. `known_faults.toml` describes each.
//!
//! A survey finds those that a query can reach. Some are then repaired in the module that Apalache gets.

pub(crate) mod repair;
pub(crate) mod survey;
mod term;

use tla_model::source_map::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    EmptyRange,
    NegativeDivision,
    ExceptAt,
    VariantFilter,
    LazyPowerset,
    LazyFunctionSet,
    EmptyFunctionSet,
    InfiniteSet,
    Enabled,
    NestedConnectives,
    IgnoredSubscript,
    OwnDefinition,
    SolverHint,
}

impl Fault {
    /// As the subject of "Apalache can be wrong about".
    pub fn subject(self) -> &'static str {
        match self {
            Self::EmptyRange => "a range that may be empty",
            Self::NegativeDivision => "`\\div` and `%` of negative constants",
            Self::ExceptAt => "`@` after an earlier update in the same EXCEPT",
            Self::VariantFilter => "VariantFilter",
            Self::LazyPowerset => "a SUBSET that is used as a value",
            Self::LazyFunctionSet => "a set of functions that is used as a value",
            Self::EmptyFunctionSet => "a set of functions between two sets that may be empty, in this build",
            Self::InfiniteSet => "Nat or Int in this place",
            Self::Enabled => "ENABLED",
            Self::NestedConnectives => "two levels of connectives between temporal formulas, under `[]`, `<>` or `~>`",
            Self::IgnoredSubscript => "a `[][Next]_vars` whose subscript lacks a variable",
            Self::OwnDefinition => "this operator, which it defines otherwise than its module does",
            Self::SolverHint => "Skolem or ConstCardinality in a formula to check",
        }
    }
}

/// A fault that a query can reach, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reached {
    pub fault: Fault,
    pub span: Option<Span>,
}

#[cfg(test)]
mod tests;
