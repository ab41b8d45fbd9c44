//! The tests behind `p_check` and `p_log_check`. Starlark writes a request, and this carries it out.

mod bridge;
mod bug;
mod check;
mod jvm;
mod logs;
mod pex;
mod proof;
mod publish;
mod replay;
mod story;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::env;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;
use verdicts::fingerprint;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(check::Request),
    Replay(replay::Request),
    Observe(Box<logs::Request>),
    Pex(pex::Request),
    Prove(proof::Request),
    Fingerprint(fingerprint::Request),
}

fn run() -> Result<u8> {
    let path = match env::var("FORMAL_REQUEST") {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => env::args_os().nth(1).context("this program is run by the p_* rules of rules_formal")?.into(),
    };
    match files::read_json(&path)? {
        Request::Check(request) => check::run(&request),
        Request::Replay(request) => replay::run(&request),
        Request::Observe(request) => logs::run(&request),
        Request::Pex(request) => pex::run(&request),
        Request::Prove(request) => proof::run(&request),
        Request::Fingerprint(request) => request.build().map(|()| 0),
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
