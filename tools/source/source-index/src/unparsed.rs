//! A part of a C++ file that did not parse, and so is not in the file's tree.

use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// Whole declarations, or the inside of a function's body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnparsedPart {
    pub bytes: Range<usize>,
    /// Its first syntax error.
    pub cause: Diagnostic,
    /// Every name in it.
    pub words: BTreeSet<String>,
    /// The names that it may declare.
    pub declarable: BTreeSet<String>,
    /// The names that may come before those in a declaration's path.
    pub qualifiers: BTreeSet<String>,
}

impl UnparsedPart {
    /// Whether it may hide a declaration whose path ends with `segments`.
    pub fn may_declare(&self, segments: &[&str]) -> bool {
        // `~Pool` goes by `Pool`, and `operator==` by `operator`.
        let is_in = |names: &BTreeSet<String>, segment: &str| {
            let mut words = segment.split(|each: char| !each.is_alphanumeric() && !matches!(each, '_' | '$'));
            words.find(|word| !word.is_empty()).is_some_and(|word| {
                names.contains(word) || (word.starts_with("operator") && names.contains("operator"))
            })
        };
        segments.split_last().is_some_and(|(name, outer)| {
            is_in(&self.declarable, name) && outer.iter().all(|segment| is_in(&self.qualifiers, segment))
        })
    }
}
