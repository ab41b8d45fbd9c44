//! `formal toolchain` by itself, for filling a mirror on a machine that has Cargo but no Bazel.

use std::process::ExitCode;

use clap::Parser;

/// Fills and checks a mirror of the pinned tools.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: formal_toolchain::Command,
    /// How to print the report.
    #[arg(long, global = true, value_parser = ["text", "json"], default_value = "text")]
    format: String,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    formal_toolchain::run(arguments.command, arguments.format == "json").unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
