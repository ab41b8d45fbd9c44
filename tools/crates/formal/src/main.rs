//! `formal`, the command line for what is not a build step.

mod bazel;
mod init;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand, ValueEnum};
use formal_core::diagnostic;
use serde::Serialize;

/// The exit code for "could not tell", as in every check.
const INCOMPLETE: u8 = 2;

#[derive(Parser)]
#[command(name = "formal", version, about)]
struct Cli {
    /// How to print the result.
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(subcommand)]
    command: Command,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Subcommand)]
enum Command {
    /// Write the BUILD file for a directory of existing .tla and .cfg files.
    Init(init::Arguments),
    /// Fill and check a mirror of the pinned tools.
    #[command(subcommand)]
    Toolchain(formal_toolchain::Command),
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        for diagnostic in diagnostic::from_error(error) {
            // If this fails too, there is nowhere left to say so.
            let _ = writeln!(io::stderr(), "{diagnostic}");
        }
        ExitCode::from(INCOMPLETE)
    })
}

fn run(Cli { format, command }: Cli) -> Result<ExitCode> {
    // `bazel run` starts us in the runfiles tree, but the user's paths are relative to where they typed.
    if let Some(directory) = std::env::var_os("BUILD_WORKING_DIRECTORY") {
        std::env::set_current_dir(&directory)
            .with_context(|| format!("cannot enter BUILD_WORKING_DIRECTORY {}", directory.display()))?;
    }
    match command {
        Command::Init(arguments) => {
            let report = init::run(&arguments)?;
            print(&report, format)?;
            Ok(if report.problems() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
        Command::Toolchain(command) => formal_toolchain::run(command, format == Format::Json),
    }
}

/// A reader that leaves early, as `head` does, is not an error and does not change the exit code.
fn print(report: &(impl Display + Serialize), format: Format) -> Result<()> {
    let text = match format {
        Format::Text => report.to_string(),
        Format::Json => serde_json::to_string_pretty(report)? + "\n",
    };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print the report"),
    }
}
