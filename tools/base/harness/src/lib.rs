//! Runs a check as a Bazel test, and publishes its result.

mod junit;
pub mod report;
mod trace_log;
mod trace_page;
