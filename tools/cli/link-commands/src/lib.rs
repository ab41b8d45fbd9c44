//! The commands `formal links` and `formal symbols`.

mod context;
mod edit;
mod excerpt;
mod inspect;
mod list;
mod output;
mod project;
mod symbols;

use anyhow::Result;
use output::Format;
use project::Target;
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// See, check and edit the links between a model and its code.
    #[command(subcommand)]
    Links(Box<Links>),
    /// Look things up in the code, to write links.
    #[command(subcommand)]
    Symbols(Box<symbols::Command>),
}

#[derive(clap::Subcommand)]
pub enum Links {
    /// List the model's endpoints, and the code that each is bound to.
    List(Target),
    /// Give the binding's verdict.
    Check(Target),
    /// Show the model beside the code.
    Inspect(inspect::Arguments),
    /// Add a link, or change one.
    Set(edit::Set),
    /// Remove a link or an exclusion.
    Remove(edit::Remove),
    /// Propose new selectors after a rename or a move.
    Fix(edit::Fix),
}

/// `format` is that of `--format`, if it was given.
pub fn run(command: Command, format: Option<&str>) -> Result<ExitCode> {
    let plain = || Format::parse(format, &[Format::Text, Format::Json]);
    let code = match command {
        Command::Symbols(command) => command.run(plain()?),
        Command::Links(command) => match *command {
            Links::List(target) => list::list(&target, plain()?),
            Links::Check(target) => list::check(&target, plain()?),
            Links::Inspect(arguments) => {
                arguments.run(Format::parse(format, &[Format::Text, Format::Json, Format::Markdown, Format::Summary])?)
            }
            Links::Set(arguments) => arguments.run(plain()?),
            Links::Remove(arguments) => arguments.run(plain()?),
            Links::Fix(arguments) => arguments.run(plain()?),
        },
    };
    code.map(ExitCode::from)
}
