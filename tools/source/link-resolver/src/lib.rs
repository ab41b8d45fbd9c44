//! Pairs the links in a model with source code, and judges the binding.
//!
//! The two ends are found apart. A modelling language gives a [`model::Model`], as [`tla`] and [`braces`] do, and
//! source sets give their indexes. Nothing else here knows either language.

#![expect(clippy::mutable_key_type, reason = "a `Syntax` is hashed by its address, and not by its file's cache")]

pub mod annotation;
pub mod braces;
mod captures;
mod coverage;
mod events;
mod exclusions;
mod marks;
pub mod model;
mod pairing;
pub mod repair;
pub mod request;
mod text;
pub mod tla;
mod verdict;

use diagnostics::Diagnostic;
use event_table::EventTable;
use link_table::{LinkTable, Problem};
use model::Model;
use request::Settings;
use source_index::Sources;

pub use pairing::{Binding, Paired};

impl<'a> Binding<'a> {
    /// `source_errors` are those of the indexes. With any, the code is not known, and no link is looked for in it.
    pub fn resolve(
        settings: &'a Settings,
        model: &'a Model,
        sources: &'a Sources<'a>,
        source_errors: &[Diagnostic],
    ) -> Self {
        let mut binding = Self::new(settings, model, sources);
        binding.problems.extend(source_errors.iter().cloned().map(Problem::input));
        binding.pair(source_errors.is_empty());
        binding.check_captures();
        let changes = binding.bound_changes();
        binding.check_exclusions(&changes);
        binding.check_hidden_actions();
        // A comment that could not be read may hold the link that seems to be lacking.
        if !binding.has_bad_input() {
            binding.check_required();
            binding.check_omissions(&changes);
            binding.check_writes(&changes);
            binding.check_unparsed_code();
        }
        binding
    }

    pub fn tables(&self) -> (LinkTable, EventTable) {
        let events = self.events();
        let table = self.table(&events);
        let errors = table.errors();
        (table, EventTable { errors, ..events })
    }
}
