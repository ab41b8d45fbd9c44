//! Files, runfiles, and the life of a child process.

pub mod bazel_test;
pub mod dotnet;
pub mod files;
pub mod jvm;
pub mod node;
pub mod peer;
mod platform;
pub mod process;
pub mod program;
pub mod runfiles;
pub mod spool;
