//! The actions and tests that bind models to source code. Starlark writes a request, and this carries it out.

mod check;
mod index;
mod outline;
mod plain;
mod roslyn;

use anyhow::{Context, Result};
use link_resolver::Binding;
use serde::Deserialize;
use source_index::Sources;
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;
use verdicts::fingerprint;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Index(index::Request),
    Outline(outline::Request),
    Bind { inputs: link_resolver::request::Request, links: PathBuf, events: PathBuf },
    Check(check::Request),
    Fingerprint(fingerprint::Request),
    Plain(plain::Tools),
    Instrument(source_instrument::Request),
    Mutate(source_instrument::mutate::Request),
    Premises(source_premises::Request),
    PremiseCheck(source_premises::check::Request),
}

fn bind(request: &link_resolver::request::Request, links: &Path, events: &Path) -> Result<()> {
    let inputs = request.read()?;
    let sources = Sources::new(&inputs.sets);
    let tables = Binding::resolve(&request.settings, &inputs.model, &sources, &inputs.source_errors()).tables();
    files::write_json(links, &tables.0)?;
    files::write_json(events, &tables.1)
}

fn run() -> Result<u8> {
    let path = match env::var("FORMAL_REQUEST") {
        Ok(runfile) => Runfiles::locate()?.path(&runfile)?,
        Err(_) => env::args_os().nth(1).context("this program is run by the binding rules of rules_formal")?.into(),
    };
    match files::read_json(&path)? {
        Request::Index(request) => request.run()?,
        Request::Outline(request) => request.run()?,
        Request::Bind { inputs, links, events } => bind(&inputs, &links, &events)?,
        Request::Check(request) => return request.run(),
        Request::Fingerprint(request) => request.build()?,
        Request::Plain(tools) => tools.run()?,
        Request::Instrument(request) => request.run()?,
        Request::Mutate(request) => request.run()?,
        Request::Premises(request) => request.run()?,
        Request::PremiseCheck(request) => return request.run(),
    }
    Ok(0)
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
