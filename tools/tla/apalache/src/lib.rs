//! The adapter for Apalache. One half starts it and puts queries; the other is a pure function of what came back.

pub mod behaviour;
pub mod checker;
pub mod explanation;
pub mod explorer;
pub mod faults;
pub mod finding;
mod ir;
pub mod jvm;
pub mod naming;
pub mod pipe;
pub mod query;
pub mod server;
pub mod signatures;
pub mod transcript;

pub use jvm::{Jvm, Runtime};
