//! The actions and tests behind reviews, summaries and `formal_evidence`. Each run carries out one request.

mod judge;
mod relation;
mod review_test;
mod user_test;

use serde::Deserialize;
use std::process::ExitCode;
use verdicts::fingerprint;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Judge(Box<judge::Request>),
    Assert(review_test::Request),
    Evidence(user_test::Request),
    Fingerprint(fingerprint::Request),
}

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Judge(request) => judge::build(*request).map(|()| 0),
        Request::Fingerprint(request) => request.build().map(|()| 0),
        Request::Assert(request) => harness::test(request),
        Request::Evidence(request) => harness::test(request),
    })
}
