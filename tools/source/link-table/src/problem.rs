//! What can be wrong with a binding.

use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// A model, a comment, an attribute or a source file cannot be understood.
    Input,
    Missing,
    Ambiguous,
    Duplicate,
    Required,
    UnboundWrite,
    Capture,
    /// One thing is both bound and hidden, excluded or omitted.
    Conflict,
}

impl ProblemKind {
    /// As `expect` and `result.json` write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Missing => "missing",
            Self::Ambiguous => "ambiguous",
            Self::Duplicate => "duplicate",
            Self::Required => "required",
            Self::UnboundWrite => "unbound_write",
            Self::Capture => "capture",
            Self::Conflict => "conflict",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The link or exclusion that it is about.
    pub id: Option<String>,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub fn new(kind: ProblemKind, id: &str, location: impl Into<Option<Location>>, message: impl Into<String>) -> Self {
        Self { kind, id: Some(id.to_owned()), diagnostic: Diagnostic::error(message).at(location) }
    }

    pub fn input(diagnostic: Diagnostic) -> Self {
        Self { kind: ProblemKind::Input, id: None, diagnostic }
    }
}
