//! `formal trace suggest`: a target to start from, for a model and a log. Only here is anything guessed, and a person
//! reads the guesses.

mod outline;
mod proposal;
mod survey;

use anyhow::Result;
use clap::Subcommand;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Subcommand)]
pub enum Command {
    /// Print a tla_trace_check for a model and a log, with the fields and event names that it could not place.
    Suggest {
        /// The model's root module.
        model: PathBuf,
        log: PathBuf,
        /// As the target's `format`. By default, each is tried.
        #[arg(long)]
        log_format: Option<String>,
        /// As the target's `line_pattern`.
        #[arg(long)]
        line_pattern: Option<String>,
    },
}

pub fn run(Command::Suggest { model, log, log_format, line_pattern }: Command, as_json: bool) -> Result<ExitCode> {
    let outline = outline::Outline::read(&model)?;
    let survey = survey::Survey::read(&log, log_format, line_pattern, &outline)?;
    crate::print(&proposal::Proposal::new(&model, &log, &outline, &survey), as_json).map(|()| ExitCode::SUCCESS)
}
