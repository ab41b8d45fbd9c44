//! `formal`, the command line for what is not a build step.

mod fmt;
mod fuzz;
mod ide;
mod init;
mod trace;
mod update;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use serde::Serialize;

/// The exit code for "could not tell", as in every check.
const INCOMPLETE: u8 = 2;

#[derive(Parser)]
#[command(name = "formal", version, about)]
struct Cli {
    /// How to print the result. Every command but `fmt` and `open` has `text` and `json`.
    #[arg(long, global = true, value_parser = ["text", "json", "markdown", "summary", "html", "sarif"])]
    format: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write the BUILD file for a directory of existing .tla and .cfg files.
    Init(init::Arguments),
    /// Bring BUILD files up to date with the .tla and .cfg files beside them.
    Update(update::Arguments),
    /// Format TLA+ modules.
    Fmt(fmt::Arguments),
    /// Tell the TLA+ extension for VS Code where the modules and the tools are.
    Ide(ide::Arguments),
    /// Fill and check a mirror of the pinned tools.
    #[command(subcommand)]
    Toolchain(formal_toolchain::Command),
    #[command(flatten)]
    Source(link_commands::Command),
    #[command(flatten)]
    Evidence(reports::Command),
    /// Get started with checking a log against a model.
    #[command(subcommand)]
    Trace(trace::Command),
    /// Run long campaigns that compare the checkers on generated cases.
    #[command(subcommand)]
    Fuzz(fuzz::Command),
    /// Print a script that makes your shell complete `formal`'s commands and flags.
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        for diagnostic in diagnostics::from_error(error) {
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
    let format = format.as_deref();
    match command {
        Command::Init(arguments) => init::run(&arguments, is_json(format)?),
        Command::Update(arguments) => update::run(&arguments, is_json(format)?),
        Command::Fmt(_) if is_json(format)? => {
            bail!("`formal fmt` has no `--format json`. tla_format_test writes result.json.")
        }
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Ide(arguments) => {
            let as_json = is_json(format)?;
            print(&ide::run(arguments)?, as_json).map(|()| ExitCode::SUCCESS)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "formal", &mut script);
            print(&String::from_utf8(script)?, is_json(format)?).map(|()| ExitCode::SUCCESS)
        }
        Command::Fuzz(command) => fuzz::run(command, is_json(format)?),
        Command::Trace(command) => trace::run(command, is_json(format)?),
        Command::Toolchain(command) => formal_toolchain::run(command, is_json(format)?),
        Command::Source(command) => link_commands::run(command, format),
        Command::Evidence(command) => reports::run(command, format),
    }
}

fn is_json(format: Option<&str>) -> Result<bool> {
    match format {
        None | Some("text") => Ok(false),
        Some("json") => Ok(true),
        Some(other) => bail!("this command has no `--format {other}`. It has `text` and `json`."),
    }
}

/// A reader that leaves early, as `head` does, is not an error and does not change the exit code.
fn print(report: &(impl Display + Serialize), as_json: bool) -> Result<()> {
    let text = if as_json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print the report"),
    }
}
