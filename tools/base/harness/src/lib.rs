//! What every checker shares: values, traces, results, and the life of a child process.

pub mod bazel_test;
pub mod diagnostic;
pub mod files;
pub mod itf;
mod junit;
pub mod peer;
mod platform;
pub mod process;
pub mod program;
pub mod report;
pub mod result;
pub mod runfiles;
pub mod spool;
pub mod text;
pub mod trace;
mod trace_log;
mod trace_page;
pub mod value;
