//! The actions and tests behind the Dafny rules. Starlark writes a request, and this carries it out.

mod actions;
mod check;
mod oracle_check;
mod peers;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::env;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;
use verdicts::fingerprint;

/// Names the request of a test, whose arguments are the user's.
const REQUEST_VARIABLE: &str = "FORMAL_REQUEST";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Prepare(actions::Prepare),
    Resolve(actions::Resolve),
    Verify(actions::Verify),
    Translate(actions::Translate),
    Check(check::Request),
    Compare(Box<oracle_check::Request>),
    Fingerprint(fingerprint::Request),
}

fn run() -> Result<u8> {
    let path = match env::var(REQUEST_VARIABLE) {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => env::args_os().nth(1).context("this program is run by the dafny_* rules of rules_formal")?.into(),
    };
    match files::read_json(&path)? {
        Request::Prepare(request) => request.build()?,
        Request::Resolve(request) => request.build()?,
        Request::Verify(request) => request.build()?,
        Request::Translate(request) => request.build()?,
        Request::Fingerprint(request) => request.build()?,
        Request::Check(request) => return check::run(&request),
        Request::Compare(request) => return oracle_check::run(&request),
    }
    Ok(0)
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
