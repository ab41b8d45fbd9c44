//! Starts a script on Node.

use crate::process;
use anyhow::Result;
use std::path::{Path, absolute};
use std::process::Command;

/// `home` is its working and temp directory too.
pub fn command(node: &Path, script: &Path, heap_megabytes: u64, home: &Path) -> Result<Command> {
    let mut command = process::hermetic_command(&absolute(node)?, home, home, home);
    command.arg(format!("--max-old-space-size={heap_megabytes}")).arg(absolute(script)?);
    Ok(command)
}
