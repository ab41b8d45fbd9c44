//! The action of `source_set`. A file that does not parse is passed on as an error, for the binding's test to report.

use crate::roslyn;
use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use link_table::Language;
use serde::Deserialize;
use source_index::SourceSet;
use source_index::inputs::{Compilation, InputFile};
use source_syntax::Indexer;
use std::path::PathBuf;

#[derive(Deserialize)]
pub struct Request {
    pub srcs: Vec<InputFile>,
    /// If absent, each file's extension tells.
    pub language: Option<Language>,
    #[serde(default)]
    pub ignored_macros: Vec<String>,
    pub roslyn: Option<Compilation>,
    pub output: PathBuf,
}

impl Request {
    pub fn run(&self) -> Result<()> {
        let (mut set, mut csharp) = (SourceSet::new(Vec::new(), Vec::new()), Vec::new());
        let mut indexer = Indexer::new(&self.ignored_macros);
        for file in &self.srcs {
            let mut index = || {
                let language =
                    self.language.or(Language::of_path(&file.shown)).ok_or_else(|| unknown_language(file))?;
                let text = file.text()?;
                match language {
                    Language::Csharp => csharp.push((file.shown.clone(), text)),
                    _ => set.files.push(indexer.index(language, &file.shown, text)?),
                }
                anyhow::Ok(())
            };
            index().unwrap_or_else(|error| set.errors.extend(diagnostics::from_error(error)));
        }
        match &self.roslyn {
            _ if csharp.is_empty() => {}
            Some(compilation) => roslyn::index(compilation, csharp, harness::beside(&self.output), &mut set)?,
            None => anyhow::bail!("{} is C#, and this request has no .NET to read it with", csharp[0].0),
        }
        set.write(&self.output)
    }
}

fn unknown_language(file: &InputFile) -> Diagnostic {
    let message = "the extension is not one of C#, Rust, Go, Java, Python, TypeScript or C++. Leave the file out, or set `language`.";
    Diagnostic::error(message).at(Location::new(&file.shown, 1, 1))
}
