//! The actions and tests behind the `tla_*` rules. Starlark writes a request, and this carries it out.

mod attributes;
mod check;
mod config;
mod imports;
mod library;
mod parts;
mod pluscal;
mod prepare;
mod symbolic;
mod update;

use anyhow::{Context, Result};
use serde::Deserialize;
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;
use tlc::runtime::Runtime;
use verdicts::fingerprint;

/// Names the request of a test or a `bazel run` target, whose arguments are the user's.
const REQUEST_VARIABLE: &str = "FORMAL_REQUEST";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Runtime { runtime: Runtime, builder: PathBuf, class_list: PathBuf },
    Library(library::Request),
    Prepare(Box<prepare::Request>),
    Check(check::Request),
    Update(update::Request),
    Fingerprint(fingerprint::Request),
}

fn run() -> Result<u8> {
    let path = match env::var(REQUEST_VARIABLE) {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => env::args_os().nth(1).context("this program is run by the tla_* rules of rules_formal")?.into(),
    };
    match files::read_json(&path)? {
        Request::Runtime { runtime, builder, class_list } => {
            runtime.build(&builder, &class_list, beside(&runtime.bridge))?
        }
        Request::Library(request) => library::build(&request, &libraries()?)?,
        Request::Prepare(request) => prepare::build(&request, &libraries()?)?,
        Request::Update(request) => update::run(&request)?,
        Request::Fingerprint(request) => request.build()?,
        Request::Check(request) => return check::run(request),
    }
    Ok(0)
}

/// The parsed libraries that an action depends on. They come in a file of their own, which Bazel writes only when the
/// action runs, so that a long chain of libraries costs analysis nothing.
fn libraries() -> Result<Vec<PathBuf>> {
    let list = env::args_os().nth(2).context("the list of libraries is missing")?;
    Ok(std::fs::read_to_string(list).context("cannot read the list of libraries")?.lines().map(PathBuf::from).collect())
}

/// Where an action keeps scratch files. A remote worker may have no other writable directory.
fn beside(output: &Path) -> &Path {
    output.parent().unwrap_or(output)
}

fn main() -> ExitCode {
    ExitCode::from(run().unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        2
    }))
}
