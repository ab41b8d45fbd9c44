//! What a binding asks for. Its action carries it out, and the commands read it too.

use crate::model::{Model, ModelFile, ModelLanguage};
use crate::{braces, tla};
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use source_index::SourceSet;
use source_index::inputs::InputFile;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use system::files;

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
    /// The doubts with which the binding may pass, and serve what consumes it.
    pub accept: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub settings: Settings,
    pub language: ModelLanguage,
    /// The model's files that have the comments.
    pub files: Vec<InputFile>,
    pub outlines: Vec<PathBuf>,
    pub indexes: Vec<PathBuf>,
}

/// Both ends of a binding, read.
pub struct Inputs {
    pub model: Model,
    pub sets: Vec<SourceSet>,
}

impl Request {
    pub fn read(&self) -> Result<Inputs> {
        let sets = self.indexes.iter().map(|index| SourceSet::read(index)).collect::<Result<_>>()?;
        Ok(Inputs { model: read_model(self.language, &self.outlines, &self.files)?, sets })
    }
}

pub fn read_model(language: ModelLanguage, outlines: &[PathBuf], files: &[InputFile]) -> Result<Model> {
    match (language, outlines, files) {
        (ModelLanguage::Tla, [outline], [file]) => {
            Ok(tla::read(&files::read_json(outline)?, &file.shown, file.text()?))
        }
        (ModelLanguage::Tla, ..) => bail!("a TLA+ model has one root module"),
        _ => {
            let outlines: Vec<_> = outlines.iter().map(|path| files::read_json(path)).collect::<Result<_>>()?;
            let read = |file: &InputFile| Ok(ModelFile { path: file.shown.clone(), text: file.text()? });
            braces::read(language, &outlines, files.iter().map(read).collect::<Result<_>>()?)
        }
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
