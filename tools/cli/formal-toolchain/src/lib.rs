//! `formal toolchain`: fills and checks a mirror, the flat directory of pinned files that `RULES_FORMAL_MIRROR` names.

#![deny(missing_docs)]

mod archive;
mod arguments;
mod clients;
mod doctor;
mod download;
mod environment;
mod mirror;
mod paths;
mod pins;
mod report;
mod restore;
mod selection;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

pub use arguments::Command;
use restore::Fetch;

/// Runs a command and prints its report.
///
/// The exit code is 0 when every chosen file is intact, 1 when some are missing or damaged, and 2 when a file could not
/// be fetched or read.
pub fn run(command: Command, json: bool) -> Result<ExitCode> {
    let report = match command {
        Command::Restore { choice, repair, network } => {
            restore::run(&choice, Fetch { missing: true, damaged: repair }, &network)?
        }
        Command::Verify { choice, repair, network } => {
            restore::run(&choice, Fetch { missing: false, damaged: repair }, &network)?
        }
        Command::Doctor { choice } => doctor::run(&choice)?,
    };
    let text = if json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot print the report"),
        _ => Ok(ExitCode::from(report.exit_code())),
    }
}
