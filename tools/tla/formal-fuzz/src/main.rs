//! The action of `tla_operator_library`, the test of `tla_fuzz`, and the campaigns of `formal fuzz`.

mod campaign;
mod check;
mod checkers;
mod finding;
mod judge;
mod known;
mod library;
mod reproduction;
mod session;
mod setup;
mod tally;
#[cfg(test)]
mod tests;
mod toml_file;
mod verdict;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::env;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Operators(library::build::Request),
    Fuzz(check::Request),
    Campaign(checkers::Runtimes),
}

fn run() -> Result<u8> {
    let argument =
        |index| env::args().nth(index).context("this program is run by rules_formal's rules and `formal fuzz`");
    let path = match env::var("FORMAL_REQUEST") {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => argument(1)?.into(),
    };
    match files::read_json(&path)? {
        Request::Operators(request) => request.build(argument(2)?.as_ref()).map(|()| 0),
        Request::Fuzz(request) => check::run(&request, &Runfiles::locate()?),
        Request::Campaign(runtimes) => campaign::run(&argument(1)?, &runtimes.found_in(&Runfiles::locate()?)?),
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
