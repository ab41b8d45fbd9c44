//! Source code as one syntax tree for every language, and the selectors that point into it.
//!
//! A front end writes a [`SourceSet`]. All that follows needs no parser, so C# and the tree-sitter languages share it.

pub mod changes;
mod file;
pub mod inputs;
pub mod select;
mod sources;
pub mod tokens;
pub mod tree;
mod unparsed;
pub mod usage;

use anyhow::{Result, ensure};
use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use std::path::Path;
use system::files;

pub use file::{Comment, Declaration, DeclarationKind, Kind, Role, SourceFile, Syntax};
pub use source_places::Language;
pub use sources::{Sources, Symbol};
pub use unparsed::UnparsedPart;

pub const SCHEMA_VERSION: u32 = 1;

/// The index of a `source_set`.
#[derive(Debug, Serialize, Deserialize)]
pub struct SourceSet {
    pub schema_version: u32,
    pub files: Vec<SourceFile>,
    /// Why some files could not be read, parsed or compiled.
    pub errors: Vec<Diagnostic>,
}

impl SourceSet {
    pub fn new(files: Vec<SourceFile>, errors: Vec<Diagnostic>) -> Self {
        Self { schema_version: SCHEMA_VERSION, files, errors }
    }

    pub fn read(path: &Path) -> Result<Self> {
        use anyhow::Context;
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let set: Self = serde_json::from_str(&text).with_context(|| format!("cannot understand {}", path.display()))?;
        ensure!(set.schema_version == SCHEMA_VERSION, "{} is from another version of rules_formal", path.display());
        Ok(set)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write(path, serde_json::to_vec(self)?)
    }
}
