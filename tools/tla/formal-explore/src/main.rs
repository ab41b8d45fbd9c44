//! `bazel run <check>.explore`: a prompt for stepping through the check's model.

mod prompt;
mod questions;

use serde::Deserialize;
use std::process::ExitCode;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Explore(prompt::Request),
}

fn main() -> ExitCode {
    harness::main(|Request::Explore(request)| prompt::run(request).map(|()| 0))
}
