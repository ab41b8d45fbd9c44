//! Readers for TLA+ modules, TLC configurations, Apalache's types, and the values that TLC prints.
//!
//! They take text as [`system::files::read_source`] returns it.

pub mod annotations;
pub mod comments;
pub mod config;
pub mod known_modules;
mod lexer;
pub mod module;
pub mod pluscal;
pub mod printed;
pub mod types;

use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};

pub use lexer::is_identifier;

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub fn in_file(self, path: &str) -> Location {
        Location::new(path, self.line, self.column)
    }
}

/// The columns that SANY has counted after `character`, when it had counted `columns` of the line before it.
pub fn columns_after(columns: u32, character: char) -> u32 {
    const TAB_STOP: u32 = 8;
    if character == '\t' { (columns / TAB_STOP + 1) * TAB_STOP } else { columns + character.len_utf16() as u32 }
}

/// A name, and where it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub position: Position,
    pub message: String,
}

impl SyntaxError {
    fn new(position: Position, message: impl Into<String>) -> Self {
        Self { position, message: message.into() }
    }

    pub fn in_file(self, path: &str) -> Diagnostic {
        Diagnostic::error(self.message).at(self.position.in_file(path))
    }
}
