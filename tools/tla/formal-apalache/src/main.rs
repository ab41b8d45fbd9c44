//! The test behind `apalache_check`. Starlark writes a request, and this carries it out.

mod check;
mod counterexample;
mod judge;
mod log;
mod stages;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(check::Request),
}

fn run() -> Result<u8> {
    let runfile = std::env::var("FORMAL_REQUEST").context("this program is run by apalache_check, of rules_formal")?;
    let Request::Check(request) = files::read_json(&Runfiles::locate()?.path(&runfile)?)?;
    check::run(&request)
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
