//! A module as libraries hand it on: its code without comments, and what it imports.

use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use tla_model::model::Source;
use tla_model::origin::Origin;
use tla_syntax::Name;
use verdicts::caveat::Raised;

#[derive(Deserialize)]
pub struct InputFile {
    pub path: PathBuf,
    /// As messages show it.
    pub shown: String,
    /// For `pluscal_library`: where to write the file with its translation.
    pub translated: Option<Box<InputFile>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Library {
    pub modules: Vec<Module>,
    pub jars: Vec<Jar>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Module {
    pub source: Source,
    /// The code with its type annotations, if it has any. Only a model for Apalache gets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub annotated: Option<String>,
    pub imports: Vec<Name>,
    pub has_proofs: bool,
    /// For each check that imports this module to report.
    pub diagnostics: Vec<Diagnostic>,
    pub caveats: Vec<Raised>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Jar {
    pub shown: String,
    pub runfile: String,
    /// For a jar whose Java crashes TLC 1.7, which then gets only its TLA+: the modules that are useless without Java.
    pub java_only_modules: Option<Vec<String>>,
    #[serde(default)]
    pub modules: Vec<Module>,
    /// By module, the names for which it may have Java.
    #[serde(default)]
    pub overridden: BTreeMap<String, BTreeSet<String>>,
}

impl Module {
    pub fn scan(text: &str, path: &str) -> Result<Self, Diagnostic> {
        let module = tla_syntax::module::scan(text).map_err(|error| error.in_file(path))?;
        let name = module.name.text;
        if Path::new(path).file_stem().is_none_or(|stem| *stem != *name) {
            let message = format!("module {name} must be in a file named {name}.tla. Rename one of the two.");
            return Err(Diagnostic::error(message).at(module.name.position.in_file(path)));
        }
        let annotated = text.contains("@type").then(|| tla_syntax::module::scan_annotated(text).ok()).flatten();
        let annotated = annotated.map(|annotated| annotated.code).filter(|code| *code != module.code);
        let quint = Origin::after_module(text);
        let source = Source { module: name, path: path.to_owned(), code: module.code, quint, ..Source::default() };
        Ok(Self {
            source,
            annotated,
            imports: module.imports,
            has_proofs: module.has_proofs,
            diagnostics: Vec::new(),
            caveats: Vec::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.source.module
    }
}
