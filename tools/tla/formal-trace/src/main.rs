//! The tests behind `tla_trace_check` and `tla_mutation_check`. Starlark writes a request, and this carries it out.

mod check;
mod explain;
mod findings;
mod history;
mod judge;
mod request;
mod session;
mod setup;
mod trace_spec;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(Box<request::Check>),
    Mutate(Box<tla_mutation::Request>),
}

fn run() -> Result<u8> {
    let name = std::env::var("FORMAL_REQUEST").context("this program is run by rules_formal's tests")?;
    let runfiles = Runfiles::locate()?;
    match files::read_json(&runfiles.path(&name)?)? {
        Request::Check(request) => check::run(*request, &runfiles),
        Request::Mutate(request) => tla_mutation::run(&request, &runfiles),
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
