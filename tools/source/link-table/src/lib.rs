//! `<name>.links.json`: every link of a binding with both its ends, and the binding's verdict.
//!
//! Byte ranges are in a file's text as [`system::files::read_source`] returns it: with no byte-order mark, and
//! with `\n` for every line end.

pub mod annotation;
mod finding;
mod problem;

use annotation::{Capture, Selector};
use anyhow::{Result, ensure};
use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use std::path::Path;
use verdicts::caveat::Raised;
use verdicts::fingerprint::Part;

pub use problem::{Problem, ProblemKind};
pub use source_places::{Language, LinkKind, SourceEnd, SourceNode};
pub use verdicts::result::Verdict;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkTable {
    pub schema_version: u32,
    pub label: String,
    /// The first half of the link IDs.
    pub alias: String,
    /// The same as in the event table.
    pub binding_id: String,
    pub verdict: Verdict,
    pub summary: String,
    /// What was found, before the caveats were weighed.
    #[serde(default)]
    pub headline: String,
    #[serde(default)]
    pub caveats: Vec<Raised>,
    /// With any, the verdict is not `passed`.
    pub problems: Vec<Problem>,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
    /// In the model's order. In a binding that passed, each has its `source`.
    pub links: Vec<Link>,
    pub exclusions: Vec<Exclusion>,
    /// All that a link could be attached to.
    pub endpoints: Vec<Endpoint>,
    pub hidden_actions: Vec<String>,
    /// The actions of the next-state relation that are neither bound nor hidden.
    pub unbound_actions: Vec<String>,
    pub files: Vec<SourceDigest>,
    /// For `formal status` to name what changed.
    pub parts: Vec<Part>,
}

impl LinkTable {
    pub fn read(path: &Path) -> Result<Self> {
        let table: Self = system::files::read_json(path)?;
        ensure!(table.schema_version == SCHEMA_VERSION, "{} is from another version of rules_formal", path.display());
        Ok(table)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Such as `pool::take`.
    pub id: String,
    pub reason: Option<String>,
    /// Where the model's comment gives this link.
    pub location: Location,
    pub endpoint: Endpoint,
    /// None for a link that a comment in the C# marks.
    pub selector: Option<Selector>,
    /// None if the link is broken.
    pub source: Option<SourceEnd>,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exclusion {
    pub id: String,
    pub reason: String,
    pub location: Location,
    pub selector: Option<Selector>,
    pub source: Option<SourceEnd>,
}

/// A declaration in a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Endpoint {
    pub name: String,
    pub kind: EndpointKind,
    pub arity: usize,
    /// Their names, in TLA+.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    pub location: Location,
    pub last_line: u32,
    /// Of its syntax tree, so layout and comments do not change it.
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndpointKind {
    Variable,
    /// An operator that reads at most one state.
    Operator,
    Action,
    Temporal,
    /// Of PlusCal.
    Label,
    Instance,
    // The rest are Dafny's and P's.
    Method,
    Function,
    Predicate,
    Lemma,
    Field,
    Type,
    Module,
    Machine,
    Spec,
    State,
    Event,
    Test,
}

impl EndpointKind {
    pub fn holds_a_value(self) -> bool {
        matches!(self, Self::Variable | Self::Field)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceDigest {
    pub path: String,
    pub language: Language,
    /// Of its tokens.
    pub sha256: String,
}
