//! The action of `tla_traces`, and the test behind `tla_replay_check`. Starlark writes a request, and this carries it out.

mod check;
mod traces;

use serde::Deserialize;
use std::process::ExitCode;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Traces(Box<traces::Request>),
    Replay(Box<check::Request>),
}

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Traces(request) => traces::build(&request).map(|()| 0),
        Request::Replay(request) => check::test(&request),
    })
}
