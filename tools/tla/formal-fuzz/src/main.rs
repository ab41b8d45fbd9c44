//! The action of `tla_operator_library`, the test of `tla_fuzz`, and the campaigns of `formal fuzz`.

mod campaign;
mod check;
mod checkers;
mod finding;
mod judge;
mod known;
mod library;
mod reproduction;
mod runtimes;
mod session;
mod setup;
mod tally;
#[cfg(test)]
mod tests;
mod toml_file;
mod verdict;

use anyhow::Context;
use serde::Deserialize;
use std::env;
use std::process::ExitCode;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Operators(library::build::Request),
    Fuzz(check::Request),
    Campaign(runtimes::Runtimes),
}

fn main() -> ExitCode {
    let argument = |index| env::args().nth(index).context("this program is run by rules_formal and `formal fuzz`");
    harness::main(|request| match request {
        Request::Operators(request) => request.build(argument(2)?.as_ref()).map(|()| 0),
        Request::Fuzz(request) => harness::test(request),
        Request::Campaign(runtimes) => campaign::run(&argument(1)?, &runtimes.found_in(&Runfiles::locate()?)?),
    })
}
