//! The commands formal status, explain, open, report, review and accept.
//!
//! Each joins [`plan::Plans`], which say what is asked today, with results from one of the `sources`. That gives a
//! [`report::Report`], which `render` writes in every format.

mod archive;
mod caveats;
mod commands;
mod compare;
mod delivered;
mod digest;
mod explanation;
mod graph;
mod judge;
mod output;
mod plan;
mod render;
mod report;
mod run;
mod sources;
mod steps;
#[cfg(test)]
mod tests;

use commands::{accept, explain, open, report as report_command, review, status};
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say which results and reviews are current, and what to do next. Runs no test.
    Status(status::Arguments),
    /// Put one check's result, or one review, in plain English.
    Explain(explain::Arguments),
    /// Open the page of a check's last counterexample in a browser.
    Open(open::Arguments),
    /// Write a report, as HTML, Markdown, JSON or SARIF, or keep a run in an archive.
    Report(report_command::Arguments),
    /// Record a decision on a review or a method summary.
    #[command(subcommand)]
    Review(review::Command),
    /// Check that an archive is intact and still applies, and that today's reviews are current. Runs no test.
    Accept(accept::Arguments),
}

/// `format` is `text`, `json`, `markdown`, `summary`, `html` or `sarif`, if it was given.
pub fn run(command: Command, format: Option<&str>) -> anyhow::Result<ExitCode> {
    let format = format.map(str::parse).transpose()?;
    let code = match command {
        Command::Status(arguments) => status::run(&arguments, format),
        Command::Explain(arguments) => explain::run(&arguments, format),
        Command::Open(arguments) => open::run(&arguments),
        Command::Report(arguments) => report_command::run(&arguments, format),
        Command::Review(command) => review::run(command, format),
        Command::Accept(arguments) => accept::run(&arguments, format),
    };
    code.map(ExitCode::from)
}
