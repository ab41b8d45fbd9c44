//! The actions and tests behind the `tla_*` rules. Starlark writes a request, and this carries it out.

mod check;
mod config;
mod doubts;
mod edits;
mod imports;
mod library;
mod module;
mod one_worker;
mod parts;
mod pluscal;
mod prepare;
mod shards;
mod symbolic;
mod unreduced;
mod update;

use anyhow::{Context, Result};
use harness::ahead;
use serde::Deserialize;
use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use tlc::preparation::Preparation;
use verdicts::fingerprint;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Runtime(Preparation),
    Library(library::Request),
    Prepare(Box<prepare::Request>),
    Check(Box<check::Request>),
    Search(Box<ahead::Request<check::Request>>),
    Kept(check::Kept),
    Update(update::Request),
    Fingerprint(fingerprint::Request),
}

fn main() -> ExitCode {
    harness::main(carry_out)
}

fn carry_out(request: Request) -> Result<u8> {
    match request {
        Request::Runtime(request) => request.build()?,
        Request::Library(request) => library::build(&request, &libraries()?)?,
        Request::Prepare(request) => prepare::build(&request, &libraries()?)?,
        Request::Update(request) => update::run(&request)?,
        Request::Fingerprint(request) => request.build()?,
        Request::Check(request) => return harness::test(*request),
        Request::Search(request) => return request.build(),
        Request::Kept(request) => return harness::test(request),
    }
    Ok(0)
}

/// The parsed libraries that an action depends on. They come in a file of their own, which Bazel writes only when the
/// action runs, so that a long chain of libraries costs analysis nothing.
fn libraries() -> Result<Vec<PathBuf>> {
    let list = env::args_os().nth(2).context("the list of libraries is missing")?;
    Ok(std::fs::read_to_string(list).context("cannot read the list of libraries")?.lines().map(PathBuf::from).collect())
}
