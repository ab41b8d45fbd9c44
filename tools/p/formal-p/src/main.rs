//! The tests behind `p_check` and `p_log_check`. Starlark writes a request, and this carries it out.

mod bridge;
mod bug;
mod check;
mod logs;
mod pex;
mod proof;
mod replay;
mod story;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use std::process::ExitCode;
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

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Check(request) => harness::test(request),
        Request::Replay(request) => replay::run(&request),
        Request::Observe(request) => harness::test(*request),
        Request::Pex(request) => harness::test(request),
        Request::Prove(request) => harness::test(request),
        Request::Fingerprint(request) => request.build().map(|()| 0),
    })
}
