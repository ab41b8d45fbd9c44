use std::ffi::OsString;
use std::process::{Command, ExitStatus};

/// Bazel puts a test's processes in a job object that dies with it, and our bridges watch their parent.
pub fn die_with_parent(_command: &mut Command) {}

pub fn killing_signal(_status: ExitStatus) -> Option<i32> {
    None
}

/// What a child needs from an otherwise empty environment.
pub fn required_environment() -> Vec<(&'static str, OsString)> {
    std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)).into_iter().collect()
}
