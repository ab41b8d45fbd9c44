//! Quint's sources and typed trees, and the bridge to Quint itself, which is in `js/`.

pub mod answers;
pub mod bridge;
pub mod sources;
pub mod tree;
