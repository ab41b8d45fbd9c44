//! The adapter for `tla2tools.jar`: SANY, the PlusCal translator and TLC.
//!
//! Each has two halves. One makes a command, and the other is a pure function of what that command printed.

pub mod advice;
pub mod compiled;
mod counterexample;
pub mod culprit;
mod event;
pub mod expressions;
pub mod flags;
pub mod judge;
pub mod jvm;
pub mod lcov;
pub mod live_output;
mod message;
pub mod path;
pub mod preparation;
mod probes;
pub mod run;
pub mod runtime;
pub mod sany;
pub mod search;
pub mod settings;
pub mod simulation;
pub mod transcript;
pub mod translator;
pub mod working_files;

/// The end of a message about something that the 1.7 line lacks.
pub const USE_NEWER_TLC: &str = "Set `tlc = \"@rules_formal//toolchains/tlc:1.8.0\"` on this target.";
