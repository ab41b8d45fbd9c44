mod job;
mod pipes;

pub use job::{Tether, kill_group, spawn};
pub use pipes::{Input, Output, never_block, wait_for_output, watch_output};
use std::ffi::OsString;
use std::process::{Command, ExitStatus};

pub fn killing_signal(_status: ExitStatus) -> Option<i32> {
    None
}

/// What a child needs from an otherwise empty environment.
pub fn required_environment() -> Vec<(&'static str, OsString)> {
    std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)).into_iter().collect()
}

/// Every child has a job of its own.
pub fn lead_a_group(_command: &mut Command) {}
