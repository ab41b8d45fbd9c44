//! Has the Roslyn program in `tools/source/source-premises/csharp` read C#.

use crate::graph::Lowered;
use crate::{Task, Texts};
use anyhow::{Result, ensure};
use link_resolver::request::InputFile;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;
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
        let answers: Vec<Lowered> = system::dotnet::ask(&self.dotnet, &self.env, &self.reader, &question)?;
        ensure!(answers.len() == tasks.len(), "the C# premise reader skipped a premise");
        Ok(answers)
    }
}
