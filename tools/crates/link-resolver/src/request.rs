//! What a `tla_binding` asks for. Its action carries it out, and the commands read it too.

use crate::model::Model;
use crate::tla::{self, Outline};
use anyhow::Result;
use formal_core::diagnostic::Diagnostic;
use formal_core::files;
use serde::{Deserialize, Serialize};
use source_index::SourceSet;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    /// What the commands take to mean this binding.
    pub label: String,
    /// If empty, the only one that the model uses.
    pub alias: String,
    pub required: Vec<String>,
    /// With the reason for each, which may be empty.
    pub hidden_actions: BTreeMap<String, String>,
    /// The functions whose calls the model leaves out, with the reason for each.
    pub omissions: BTreeMap<String, String>,
    /// The next-state relation. If empty, `Next` if there is one.
    pub next: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputFile {
    pub path: PathBuf,
    /// As messages show it.
    pub shown: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub settings: Settings,
    pub module: InputFile,
    pub outline: PathBuf,
    pub indexes: Vec<PathBuf>,
}

/// Both ends of a binding, read.
pub struct Inputs {
    pub outline: Outline,
    pub model: Model,
    pub sets: Vec<SourceSet>,
}

impl Request {
    /// Its paths are relative to `root`.
    pub fn read(&self, root: &Path) -> Result<Inputs> {
        let outline = files::read_json(&root.join(&self.outline))?;
        let text = files::read_source(&root.join(&self.module.path), &self.module.shown)?;
        let sets = self.indexes.iter().map(|index| SourceSet::read(&root.join(index))).collect::<Result<_>>()?;
        Ok(Inputs { model: tla::read(&outline, &self.module.shown, text), outline, sets })
    }
}

impl Inputs {
    pub fn source_errors(&self) -> Vec<Diagnostic> {
        self.sets.iter().flat_map(|set| set.errors.clone()).collect()
    }
}

/// What the commands ask of `formal-source` when they are given files and no label. All paths are absolute.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlainFiles {
    pub module: Option<InputFile>,
    pub imports: Vec<InputFile>,
    pub srcs: Vec<InputFile>,
    pub references: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub ignored_macros: Vec<String>,
    /// The two files to write.
    pub outline: PathBuf,
    pub index: PathBuf,
}
