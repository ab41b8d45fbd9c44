//! A server for the ModelMirrors protocol, over stdio. docs/modelmirrors.md says where it differs.

mod engine;
mod explore;
mod registration;
mod replay;
mod runtime;
mod spec;
mod with_tlc;

use anyhow::{Context, Result, bail};
use registration::{Generation, Registration};
use replay::{Replay, TraceSource};
use replay_protocol::step::Reading;
use replay_protocol::trace_file::traces_in;
use replay_protocol::wire;
use serde_json::json;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;
use std::{env, fs};
use system::files;
use system::peer::MAX_LINE_BYTES;

const MAX_VALIDATION_BOUND: i64 = 100;

pub struct Client {
    /// What to send before the next read, or before the end.
    outbox: Vec<u8>,
}

impl Client {
    fn say(&mut self, message: &serde_json::Value) {
        wire::write_json(&mut self.outbox, message);
        self.outbox.push(b'\n');
    }

    fn complain(&mut self, message: &str, error: &str) {
        self.say(&json!({"proto_step": message, "error": error}));
    }

    /// A client that has gone shows as the end of the input.
    fn flush(&mut self) {
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(&self.outbox).and_then(|()| stdout.flush());
        self.outbox.clear();
    }

    /// The next line that is not blank. The error is the text of a `protocol_error`.
    fn receive(&mut self) -> Result<Vec<u8>, String> {
        self.flush();
        loop {
            let mut line = Vec::new();
            match io::stdin().lock().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line) {
                Ok(0) => return Err("the input ended where a message was expected".to_owned()),
                Ok(count) if count > MAX_LINE_BYTES => {
                    return Err(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20));
                }
                Ok(_) if line.trim_ascii().is_empty() => {}
                Ok(_) => return Ok(line),
                Err(error) => return Err(format!("cannot read the input: {error}")),
            }
        }
    }
}

/// Serves one registration.
fn main() -> ExitCode {
    if let Some(argument) = env::args_os().nth(1) {
        eprintln!(
            "error: the mirror takes no arguments, and was given {}. It speaks only over stdio.",
            argument.display()
        );
        return ExitCode::from(2);
    }
    let mut client = Client { outbox: Vec::new() };
    let code = match client.receive().and_then(|line| Ok((registration::read(&line)?, line))) {
        Ok((registration, line)) => serve(&mut client, registration, &line).unwrap_or_else(|error| {
            let causes: Vec<_> = diagnostics::from_error(error).iter().map(ToString::to_string).collect();
            client.complain("register_error", causes.join("\n").trim_start_matches("error: "));
            0
        }),
        Err(error) => {
            client.complain("protocol_error", &error);
            0
        }
    };
    client.flush();
    ExitCode::from(code)
}

/// A client's path. `bazel run` starts a program in its runfiles, and says where the user was.
fn clients_path(path: &Path) -> PathBuf {
    let is_in_runfiles =
        env::current_dir().is_ok_and(|here| here.parent().is_some_and(|tree| tree.ends_with("mirror.runfiles")));
    env::var_os("BUILD_WORKING_DIRECTORY")
        .filter(|_| is_in_runfiles)
        .map_or_else(PathBuf::new, PathBuf::from)
        .join(path)
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let names = traces_in(path).with_context(|| format!("cannot list {}", path.display()))?;
    Ok(names.into_iter().map(|name| path.join(name)).collect())
}

fn serve(client: &mut Client, registration: Registration, line: &[u8]) -> Result<u8> {
    let reading = |param_vars| Reading { is_literal: true, param_vars, ignore_vars: Vec::new() };
    let scratch = || tempfile::tempdir().context("cannot create a scratch directory");
    match registration {
        Registration::InlineTraces(ranges) => {
            let traces = ranges.into_iter().enumerate().map(|(index, range)| TraceSource::Inline(index, &line[range]));
            Replay { traces: traces.collect(), reading: reading(None), goes_on_after_mismatch: true }.run(client)
        }
        Registration::TraceFiles { paths, param_var } => {
            let files = paths.iter().map(|path| files_at(&clients_path(path))).collect::<Result<Vec<_>>>()?;
            let traces = files.into_iter().flatten().map(TraceSource::File).collect();
            Replay { traces, reading: reading(Some(Vec::from_iter(param_var))), goes_on_after_mismatch: false }
                .run(client)
        }
        Registration::Generate(generation) => {
            let directory = scratch()?;
            engine::generate(&generation, directory.path())?;
            let traces = files_at(directory.path())?.into_iter().map(TraceSource::File).collect();
            let reading = reading(Some(Vec::from_iter(generation.options.param_vars)));
            Replay { traces, reading, goes_on_after_mismatch: generation.is_older_shape }.run(client)
        }
        Registration::OnlyGenerate { generation, destination } => {
            let directory = scratch()?;
            engine::generate(&generation, directory.path())?;
            let generated = files_at(directory.path())?;
            let paths = match destination {
                Some(destination) => copy_into(&generated, &clients_path(&destination))?,
                // The client reads them after this process has ended.
                None => files_at(&directory.keep())?,
            };
            announce(client, &paths).map(|()| 0)
        }
        Registration::Validate(generation) => {
            let result = validate(&generation, scratch()?.path())?;
            client.say(&json!({"proto_step": "spec_validated", "result": result}));
            Ok(0)
        }
        Registration::Explore(exploration) => explore::serve(client, &exploration),
    }
}

fn copy_into(traces: &[PathBuf], directory: &Path) -> Result<Vec<PathBuf>> {
    let copy = |trace: &PathBuf| {
        let copy = absolute(directory)?.join(trace.file_name().unwrap_or_default());
        files::copy(trace, &copy).map(|()| copy)
    };
    traces.iter().map(copy).collect()
}

fn announce(client: &mut Client, paths: &[PathBuf]) -> Result<()> {
    let mut message = format!(
        "{{\"proto_step\":\"gen_traces_done\",\"itfTracePaths\":{},\"itfTraces\":[",
        serde_json::to_string(paths)?
    );
    for (index, path) in paths.iter().enumerate() {
        let trace = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        message.extend([if index == 0 { "" } else { "," }, &trace.replace('\n', "")]);
    }
    client.outbox.extend((message + "]}\n").into_bytes());
    Ok(())
}

fn validate(generation: &Generation, directory: &Path) -> Result<serde_json::Value> {
    if !(1..=MAX_VALIDATION_BOUND).contains(&generation.length) {
        bail!("`bound` is {}, but must be from 1 to {MAX_VALIDATION_BOUND}", generation.length);
    }
    Ok(engine::find_defect(generation, directory)?.map_or(json!("valid"), |defect| json!({"invalid": defect})))
}
