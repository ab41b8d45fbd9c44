use std::ffi::OsString;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;

/// Bazel puts a test's processes in a job object that dies with it, and our bridges watch their parent.
pub fn die_with_parent(_command: &mut Command) {}

pub fn killing_signal(_status: ExitStatus) -> Option<i32> {
    None
}

/// What a child needs from an otherwise empty environment.
pub fn required_environment() -> Vec<(&'static str, OsString)> {
    std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)).into_iter().collect()
}

pub fn lead_a_group(_command: &mut Command) {}

pub fn kill_group(_leader: &Child) {}

pub fn never_block(_input: &ChildStdin) {}

/// Anonymous pipes cannot be waited for, so reads block, and only Bazel's timeout ends a hang.
pub fn wait_for_output(_output: &ChildStdout, _input: Option<&ChildStdin>, _patience: Duration) -> bool {
    true
}
