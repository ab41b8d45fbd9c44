//! Runs tools/p/formal-p/csharp, and reads what it found.

use anyhow::{Context, Result};
use diagnostics::text::shortened;
use harness::report;
use p_model::{Datum, Model};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};
use system::process::{self, Ending};
use system::runfiles::Runfiles;
use system::{dotnet, files};
use verdicts::finding::Finding;
use verdicts::result::{Input, Tool};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// A crash gives its cause first, and then a stack that may be endless.
const OUTPUT_LINES: usize = 15;

/// Files are named as runfiles.
#[derive(Deserialize)]
pub struct Runtime {
    dotnet: String,
    env: BTreeMap<String, String>,
    checker: String,
    /// P's own.
    library: String,
    assembly: String,
    description: String,
}

/// P's words for a bug, and who was running.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Failure {
    pub message: String,
    pub machine: String,
}

#[derive(Debug, Deserialize)]
pub struct Explored {
    pub test: String,
    pub schedules: u64,
    /// How many of them reached the bound on steps.
    pub cut: u64,
    pub longest: u64,
    pub timelines: u64,
    /// The engine's own count.
    pub bugs: u64,
    pub bug: Option<Failure>,
    /// How many events each spec observed.
    pub observed: BTreeMap<String, u64>,
    /// The events that some spec observed.
    #[serde(default)]
    pub seen: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Replayed {
    pub bug: Option<Failure>,
    /// Why the model could not follow the schedule, or else empty.
    pub divergence: String,
    pub steps: u64,
    pub steps_taken: u64,
}

impl Replayed {
    /// Only first lines are compared, since stack traces differ once methods are inlined.
    pub fn repeats(&self, failure: &Failure) -> bool {
        let is_same = |bug: &Failure| {
            bug.machine == failure.machine && bug.message.lines().next() == failure.message.lines().next()
        };
        self.divergence.is_empty() && self.bug.as_ref().is_some_and(is_same)
    }
}

#[derive(Debug, Deserialize)]
pub struct Snapshot {
    pub machine: String,
    pub declared_as: String,
    /// A spec that could not handle an event has none.
    pub state: Option<String>,
    pub fields: Vec<Datum>,
}

#[derive(Debug, Deserialize)]
pub struct Offence {
    pub spec: String,
    pub key: usize,
    /// That of the event which the spec refused, or since which it has been hot.
    pub position: usize,
    pub message: Option<String>,
    pub hot_state: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Explored(Explored),
    Omitted { events: u64 },
    Step { machine: String, verb: String, event: Option<String>, payload: Datum, rest: String },
    Snapshot(Snapshot),
    Replayed(Replayed),
    Offence(Offence),
    Fed { keys: usize, observations: u64 },
    Consumed { position: usize, index: u64 },
    Finished {},
}

pub struct Transcript {
    pub records: Vec<Record>,
    pub ending: Ending,
    /// The number of a schedule that the last test case had reached.
    pub progress: u64,
    /// What was printed after that.
    pub output: String,
}

impl Transcript {
    /// A line that was being written when the bridge was stopped is left out.
    pub fn read(report: &str, ending: Ending) -> Result<Self> {
        let whole = report.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let parse = |line| {
            serde_json::from_str(line)
                .with_context(|| format!("cannot understand this record: {}", shortened(line, 200)))
        };
        Ok(Self { records: whole.map(parse).collect::<Result<_>>()?, ending, progress: 0, output: String::new() })
    }

    /// Why the bridge did not do all that it was asked, if it did not.
    pub fn breakdown(&self) -> Option<String> {
        let how = match self.ending {
            Ending::Exited(0) if matches!(self.records.last(), Some(Record::Finished {})) => return None,
            Ending::TimedOut | Ending::Stopped => {
                return Some(
                    "It ran out of time. Raise `timeout` or `shard_count`, or look for a loop that never ends."
                        .to_owned(),
                );
            }
            Ending::Exited(code) => format!("exited with code {code}"),
            Ending::Signalled(signal) => format!("was ended by signal {signal}"),
        };
        let output = if self.output.is_empty() { String::new() } else { format!(" It printed:\n{}", self.output) };
        Some(format!("P's runtime {how} before it had finished.{output}"))
    }
}

impl Runtime {
    pub fn model(&self, runfiles: &Runfiles) -> Result<Model> {
        files::read_json(&runfiles.path(&self.description)?)
    }

    pub fn describe(&self, runfiles: &Runfiles, model: &Model, finding: &mut Finding) -> Result<()> {
        let digest = |name| files::sha256_of_file(&runfiles.path(name)?);
        finding.tools = vec![
            Tool { name: "p".to_owned(), version: Some(model.p_version.clone()), sha256: Some(digest(&self.library)?) },
            own_tool()?,
        ];
        finding.inputs.clone_from(&model.sources);
        finding.inputs.push(Input { path: "Model.dll".to_owned(), sha256: digest(&self.assembly)? });
        Ok(())
    }

    pub fn run(
        &self,
        runfiles: &Runfiles,
        scratch: &Path,
        deadline: Option<Instant>,
        mut request: serde_json::Value,
    ) -> Result<Transcript> {
        let directory = tempfile::tempdir_in(scratch).context("cannot create a scratch directory")?;
        let (home, report) = (directory.path(), directory.path().join("report.ndjson"));
        request["assembly"] = json!(runfiles.path(&self.assembly)?);
        request["report"] = json!(report);
        files::write_json(&home.join("request.json"), &request)?;
        let mut command =
            dotnet::command(&runfiles.path(&self.dotnet)?, &self.env, &runfiles.path(&self.checker)?, home)?;
        command.arg("request.json");

        let (mut test, mut progress, mut output, mut reported) = (String::new(), 0, Vec::new(), Instant::now());
        let ending = process::run(command, deadline, |line| {
            if let Some(name) = line.strip_prefix(".. Test case :: ") {
                (test, progress) = (name.to_owned(), 0);
            } else if let Some(number) = line.strip_prefix("..... Schedule #").and_then(|number| number.parse().ok()) {
                progress = number;
                output.clear();
                if reported.elapsed() >= PROGRESS_INTERVAL {
                    reported = Instant::now();
                    report::say(&format!("{test}: schedule {progress}"));
                }
            } else if output.len() < OUTPUT_LINES && !line.starts_with("... Checker is using") {
                output.push(shortened(line, 300));
            }
            ControlFlow::Continue(())
        })?;
        let transcript = Transcript::read(&String::from_utf8_lossy(&fs::read(report).unwrap_or_default()), ending)?;
        Ok(Transcript { progress, output: output.join("\n"), ..transcript })
    }
}

pub fn own_tool() -> Result<Tool> {
    let sha256 = Some(files::sha256_of_file(&env::current_exe()?)?);
    Ok(Tool { name: "formal-p".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()), sha256 })
}
