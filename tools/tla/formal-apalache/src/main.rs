//! The test behind `apalache_check`. Starlark writes a request, and this carries it out.

mod check;
mod counterexample;
mod judge;
mod log;
mod pieces;
mod stages;
#[cfg(test)]
mod tests;

use harness::ahead;
use serde::Deserialize;
use std::process::ExitCode;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(check::Request),
    Search(ahead::Request<check::Request>),
}

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Check(request) => harness::test(request),
        Request::Search(request) => request.build(),
    })
}
