//! Has the Roslyn program in `tools/source/source-premises/csharp` read C#.

use crate::graph::Lowered;
use crate::{Task, Texts};
use anyhow::{Context, Result, ensure};
use link_resolver::request::InputFile;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use system::files::read_source;

/// One `source_set`, as it is compiled.
#[derive(Deserialize)]
pub struct Compilation {
    dotnet: PathBuf,
    reader: PathBuf,
    env: BTreeMap<String, String>,
    srcs: Vec<InputFile>,
    referenced_srcs: Vec<InputFile>,
    references: Vec<PathBuf>,
    defines: Vec<String>,
}

impl Compilation {
    /// Whether its code can name what the file declares.
    pub fn sees(&self, path: &str) -> bool {
        self.srcs.iter().chain(&self.referenced_srcs).any(|file| file.shown == path)
    }

    /// One answer for each task.
    pub fn lower(&self, tasks: &[&Task<'_>]) -> Result<Vec<Lowered>> {
        let mut texts = Texts::new();
        for InputFile { shown, path } in self.srcs.iter().chain(&self.referenced_srcs) {
            texts.insert(shown.clone(), read_source(path, shown)?);
        }
        let question = json!({"texts": texts, "references": self.references, "defines": self.defines, "tasks": tasks});
        let mut command = Command::new(&self.dotnet);
        command.arg(&self.reader).env_clear().envs(&self.env).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {}", self.dotnet.display()))?;
        // It reads all before it writes, so neither side can block the other.
        let written = child.stdin.take().context("no input")?.write_all(question.to_string().as_bytes());
        let output = child.wait_with_output()?;
        ensure!(output.status.success() && written.is_ok(), "the C# premise reader failed ({})", output.status);
        let answers: Vec<Lowered> = serde_json::from_slice(&output.stdout).context("cannot understand Roslyn")?;
        ensure!(answers.len() == tasks.len(), "the C# premise reader skipped a premise");
        Ok(answers)
    }
}
