//! A selector, and the code that it selects. Front ends find these, and tables of links store them.

mod language;

use diagnostics::Location;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub use language::Language;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selector {
    pub symbol: String,
    /// The end of a path, to tell twins apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syntax: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<String>,
    /// Which of the matches, counted from 1.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_matches: Option<usize>,
}

impl Selector {
    /// Whether it selects a node in the declaration, and not the whole.
    pub fn selects_inside(&self) -> bool {
        self.syntax.is_some() || self.tokens.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// A field or a global variable.
    State,
    /// A statement or a call.
    Step,
    Declaration,
}

/// The code that a link selects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceEnd {
    pub kind: LinkKind,
    pub language: Language,
    pub node: SourceNode,
    /// The full name of `member`: a documentation ID in C#, and otherwise a path such as `Pool::take`.
    pub symbol: String,
    /// The last part of `symbol`, as code writes it.
    pub name: String,
    /// The innermost declaration that is or holds `node`.
    pub member: SourceNode,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceNode {
    /// Its path is the file's `shown_path`.
    pub location: Location,
    pub last_line: u32,
    pub bytes: Range<usize>,
    /// A Roslyn `SyntaxKind` or a tree-sitter node kind.
    pub syntax: String,
    /// Of its tokens, so layout and comments do not change it.
    pub sha256: String,
}
