//! `formal`, the command line for what is not a build step.

use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand, ValueEnum};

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
enum Command {}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(INCOMPLETE)
        }
    }
}

fn run(cli: Cli) -> Result<ExitCode> {
    // `bazel run` starts us in the runfiles tree, but the user's paths are relative to where they typed.
    if let Some(directory) = std::env::var_os("BUILD_WORKING_DIRECTORY") {
        std::env::set_current_dir(&directory)
            .with_context(|| format!("cannot enter BUILD_WORKING_DIRECTORY {}", directory.display()))?;
    }
    match cli.command {}
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>()).any(|e| e.kind() == io::ErrorKind::BrokenPipe)
}
