//! Translates Quint's typed tree to one TLA+ module and its cfg, with no help from Apalache.
//!
//! Only what the target's goals use is translated. Where Quint's evaluator and TLA+ differ, it follows the evaluator.

mod annotations;
mod code;
mod facts;
mod helpers;
mod module;
mod names;
mod origin;
mod scopes;
mod translator;

pub use helpers::Checker;
pub use module::{Options, Translated, translate};
