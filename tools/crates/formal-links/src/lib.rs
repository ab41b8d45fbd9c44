//! The commands formal links and formal symbols.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {}

/// `format` is `text`, `json`, `markdown`, `summary`, `html` or `sarif`, if it was given.
pub fn run(command: Command, _format: Option<&str>) -> anyhow::Result<ExitCode> {
    match command {}
}
