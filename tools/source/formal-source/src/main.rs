//! The actions and tests that bind models to source code. Starlark writes a request, and this carries it out.

mod check;
mod index;
mod outline;
mod plain;
mod roslyn;

use anyhow::Result;
use link_resolver::Binding;
use serde::Deserialize;
use source_index::Sources;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use system::files;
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
}

fn bind(request: &link_resolver::request::Request, links: &Path, events: &Path) -> Result<()> {
    let inputs = request.read()?;
    let sources = Sources::new(&inputs.sets);
    let tables = Binding::resolve(&request.settings, &inputs.model, &sources, &inputs.source_errors()).tables();
    files::write_json(links, &tables.0)?;
    files::write_json(events, &tables.1)
}

fn carry_out(request: Request) -> Result<u8> {
    match request {
        Request::Index(request) => request.run()?,
        Request::Outline(request) => request.run()?,
        Request::Bind { inputs, links, events } => bind(&inputs, &links, &events)?,
        Request::Check(request) => return harness::test(request),
        Request::Fingerprint(request) => request.build()?,
        Request::Plain(tools) => tools.run()?,
        Request::Instrument(request) => request.run()?,
        Request::Mutate(request) => request.run()?,
        Request::Premises(request) => request.run()?,
    }
    Ok(0)
}

fn main() -> ExitCode {
    harness::main(carry_out)
}
