//! What TLA+ checkers share: the prepared model, positions in it, and stand-ins for other tools' modules.

pub mod apalache_library;
pub mod model;
pub mod origin;
pub mod proof_library;
pub mod source_map;
pub mod uses;
