//! The actions and tests behind the Dafny rules. Starlark writes a request, and this carries it out.

mod actions;
mod check;
mod oracle_check;
mod peers;
mod proofs;

use serde::Deserialize;
use std::process::ExitCode;
use verdicts::fingerprint;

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

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Prepare(request) => request.build().map(|()| 0),
        Request::Resolve(request) => request.build().map(|()| 0),
        Request::Verify(request) => request.build().map(|()| 0),
        Request::Translate(request) => request.build().map(|()| 0),
        Request::Fingerprint(request) => request.build().map(|()| 0),
        Request::Check(request) => harness::test(request),
        Request::Compare(request) => harness::test(*request),
    })
}
