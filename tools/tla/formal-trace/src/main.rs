//! The test behind `tla_trace_check`. Starlark writes a request, and this carries it out.

mod check;
mod explain;
mod findings;
mod history;
mod judge;
mod request;
mod session;
mod setup;
mod trace_spec;

use serde::Deserialize;
use std::process::ExitCode;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(Box<request::Check>),
}

fn main() -> ExitCode {
    harness::main(|Request::Check(request)| harness::test(*request))
}
