//! Runs tools/dafny/dafny/csharp in a fresh directory that holds only declared files.

use crate::record::Record;
use anyhow::{Context, Result, bail};
use diagnostics::text::{counted, shortened};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::time::{Duration, Instant};
use system::peer::{Fault, Peer};
use system::process::Ending;
use system::{dotnet, files};
use tempfile::TempDir;

/// Dafny's files are apart from the bridge's own, which a file of the user's could otherwise replace.
const WORKSPACE: &str = "workspace";

/// Warnings and findings are ours to judge. Time limits would let the machine's speed into a cached verdict.
const FIXED_FLAGS: [&str; 3] = ["--allow-warnings", "--show-snippets=false", "--verification-time-limit=0"];

#[derive(Deserialize)]
pub struct Runtime {
    dotnet: PathBuf,
    env: BTreeMap<String, String>,
    bridge: PathBuf,
    /// `Dafny.dll`.
    dafny: PathBuf,
    z3: Option<PathBuf>,
    deadline_seconds: u64,
}

#[derive(Default)]
pub struct Job<'a> {
    /// `resolve`, `verify` or `oracle`.
    pub mode: &'a str,
    pub roots: &'a [String],
    pub flags: &'a [String],
    pub seeds: &'a [u32],
    pub function: Option<&'a str>,
}

pub struct Scratch(TempDir);

impl Scratch {
    /// It lies beside an action's output, since a remote worker may have no other writable directory.
    pub fn with(code: &BTreeMap<String, String>, output: &Path) -> Result<Self> {
        let parent = absolute(output)?.parent().context("the output has no directory")?.canonicalize()?;
        let scratch = Self(tempfile::tempdir_in(parent).context("cannot create a scratch directory")?);
        code.iter().try_for_each(|(path, code)| files::write(&scratch.workspace().join(path), code))?;
        Ok(scratch)
    }

    pub fn workspace(&self) -> PathBuf {
        self.0.path().join(WORKSPACE)
    }
}

impl Runtime {
    /// Fails unless the bridge ran to its end.
    pub fn run(&self, scratch: &Scratch, job: &Job) -> Result<Vec<Record>> {
        let (home, workspace) = (scratch.0.path(), scratch.workspace());
        let mut flags = [&FIXED_FLAGS.map(str::to_owned), job.flags].concat();
        if let Some(z3) = &self.z3 {
            flags.extend(["--solver-path".to_owned(), absolute(z3)?.display().to_string()]);
        }
        // A name could otherwise be taken for a flag or a response file.
        let roots: Vec<_> = job.roots.iter().map(|root| format!("./{root}")).collect();
        let request =
            json!({"mode": job.mode, "roots": roots, "flags": flags, "seeds": job.seeds, "function": job.function});
        files::write(&home.join("request.json"), request.to_string())?;

        let mut command = dotnet::command(&self.dotnet, &self.env, &self.bridge, home)?;
        command.current_dir(&workspace);
        command.arg(absolute(&self.dafny)?.with_file_name("")).arg(home.join("request.json"));
        // A peer leads a process group, so that Z3 ends with it.
        let mut bridge = Peer::start(command, None).context("cannot start Dafny")?;
        bridge.close_input();
        let deadline = Instant::now() + Duration::from_secs(self.deadline_seconds);
        let (prefix, mut records) = (format!("{}/", workspace.display()), Vec::new());
        loop {
            match bridge.receive(deadline) {
                Ok(line) => records.push(parse(&String::from_utf8_lossy(line), &prefix)?),
                Err(Fault::Silent) => bail!("{}", self.overran(&records)),
                Err(Fault::Ended(Ending::Exited(code))) => bail!("Dafny exited early, with {code}:\n{}", bridge.stop()),
                Err(fault) => bail!("Dafny stopped early ({fault:?}), maybe for lack of memory:\n{}", bridge.stop()),
            }
            if matches!(records.last(), Some(Record::Finished { .. })) {
                return Ok(records);
            }
        }
    }

    fn overran(&self, records: &[Record]) -> String {
        let proving = records.iter().rev().find_map(|record| match record {
            Record::Proving { name } => Some(format!(", while it was proving {name}")),
            _ => None,
        });
        format!(
            "Dafny was stopped at its deadline of {}{}. The solver can run far past its resource limit, most often on \
             nonlinear arithmetic. Split the proof, or raise `deadline`.",
            counted(self.deadline_seconds, "second"),
            proving.unwrap_or_default()
        )
    }
}

/// Takes the scratch directory out of messages, which are cached.
fn parse(line: &str, scratch: &str) -> Result<Record> {
    let mut value: serde_json::Value =
        serde_json::from_str(line).with_context(|| format!("Dafny printed: {}", shortened(line, 2000)))?;
    if let Some(serde_json::Value::String(text)) = value.pointer_mut("/message/text") {
        *text = text.replace(scratch, "");
    }
    Ok(serde_json::from_value(value)?)
}
