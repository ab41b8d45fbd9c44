//! The actions and tests behind the `quint_*` rules. Starlark writes a request, and this carries it out.

mod actions;
mod evaluation;
mod simulation;
mod testing;

use anyhow::Result;
use serde::Deserialize;
use std::process::ExitCode;
use verdicts::fingerprint;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Read(actions::Read),
    Typecheck(actions::Typecheck),
    Translate(actions::Translate),
    Test(testing::Request),
    Simulate(simulation::Request),
    Fingerprint(fingerprint::Request),
}

fn main() -> ExitCode {
    harness::main(carry_out)
}

fn carry_out(request: Request) -> Result<u8> {
    match request {
        Request::Read(request) => request.build()?,
        Request::Typecheck(request) => request.build()?,
        Request::Translate(request) => request.build()?,
        Request::Fingerprint(request) => request.build()?,
        Request::Test(request) => return harness::test(request),
        Request::Simulate(request) => return harness::test(request),
    }
    Ok(0)
}
