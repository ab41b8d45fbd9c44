//! Trace generation, replay and the mirror. Starlark writes a request, and this carries it out.

mod check;
mod difference;
mod generate;
mod mirror;
mod step;
mod traces;
mod wire;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;

/// Names the request of a test, whose arguments are the user's.
const REQUEST_VARIABLE: &str = "FORMAL_REQUEST";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Traces(Box<traces::Request>),
    Replay(Box<check::Request>),
}

fn run() -> Result<u8> {
    let is_named_mirror =
        env::args_os().next().map(PathBuf::from).is_some_and(|path| path.file_stem() == Some("mirror".as_ref()));
    let path = match (env::var(REQUEST_VARIABLE), env::args_os().nth(1)) {
        (Ok(runfile), _) if !is_named_mirror => Runfiles::locate()?.path(&runfile)?,
        // A client starts the mirror with no arguments, perhaps through a link with another name.
        (_, None) => return mirror::run(),
        (_, Some(argument)) if is_named_mirror => {
            bail!("the mirror takes no arguments, and was given {}. It speaks only over stdio.", argument.display())
        }
        (_, Some(argument)) => argument.into(),
    };
    match files::read_json(&path).context("this program is run by the rules of rules_formal")? {
        Request::Traces(request) => traces::build(&request).map(|()| 0),
        Request::Replay(request) => check::run(&request),
    }
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
