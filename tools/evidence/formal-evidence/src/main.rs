//! The actions and tests behind reviews, summaries and `formal_evidence`. Each run carries out one request.

mod judge;
mod junit;
mod relation;
mod review_test;
mod user_test;

use anyhow::{Context, Result};
use formal_core::result::fingerprint;
use formal_core::runfiles::Runfiles;
use formal_core::{diagnostic, files};
use serde::Deserialize;
use std::env;
use std::process::ExitCode;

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
        diagnostic::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
