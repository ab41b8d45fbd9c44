//! The actions and tests behind reviews, summaries and `formal_evidence`. Each run carries out one request.

mod judge;
mod junit;
mod relation;
mod review_test;
mod user_test;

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
    Judge(Box<judge::Request>),
    Assert(review_test::Request),
    Evidence(user_test::Request),
    Fingerprint(fingerprint::Request),
}

fn run() -> Result<u8> {
    let path = match env::var(REQUEST_VARIABLE) {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => env::args_os().nth(1).context("this program is run by the rules of rules_formal")?.into(),
    };
    match files::read_json(&path)? {
        Request::Judge(request) => judge::build(*request).map(|()| 0),
        Request::Fingerprint(request) => request.build().map(|()| 0),
        Request::Assert(request) => review_test::run(&request),
        Request::Evidence(request) => user_test::run(&request),
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
