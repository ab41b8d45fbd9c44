//! What is kept of a recording for messages, once it is packed.

use crate::header::Spot;
use crate::order::{Order, Origin};
use crate::source::Source;
use crate::unread::Unread;
use diagnostics::Location;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// What the traces of one recording share. It has several if it is partitioned.
#[derive(Debug, Default)]
pub struct Log {
    pub files: Vec<Source>,
    pub order: Order,
    /// Where the header is.
    pub(crate) header: Option<Location>,
    pub skipped_lines: u64,
    /// The fields of raw events that hold a number as a string.
    pub altered_fields: BTreeSet<String>,
    /// The paths in `fields` that would constrain a log, and that none of its events has.
    pub absent_paths: BTreeSet<String>,
    /// By shape.
    pub unread: Vec<Unread>,
    /// What `expect` may call the events of each shape. The plainest is first.
    pub names: Vec<Vec<String>>,
    pub(crate) actors: Vec<String>,
    pub(crate) sources: Vec<String>,
}

impl Log {
    pub fn name(&self) -> String {
        let more =
            if self.files.len() > 1 { format!(" and {} more, merged", self.files.len() - 1) } else { String::new() };
        format!("{}{more}", self.files[0].shown)
    }

    pub fn location(&self, spot: Spot) -> Location {
        self.files[spot.file].location(spot.place)
    }

    /// Where the header is, or would be.
    pub fn start(&self) -> Location {
        self.header.clone().unwrap_or_else(|| Location::new(&self.files[0].shown, 1, 1))
    }
}

/// Events are numbered as the search numbers them.
#[derive(Debug)]
pub struct Trace {
    pub log: Rc<Log>,
    /// Such as `lease "db"`.
    pub key: Option<String>,
    pub origins: Vec<Origin>,
    /// Whether the events allow only one order.
    pub is_in_one_order: bool,
    /// By the number of their set, in the order in which they came.
    pub ids: BTreeMap<usize, Vec<String>>,
}

impl Trace {
    pub fn name(&self) -> String {
        self.key.as_ref().map_or_else(|| self.log.name(), |key| format!("{key} in {}", self.log.name()))
    }

    pub fn location(&self, event: usize) -> Location {
        self.log.location(self.origins[event].spot)
    }

    pub fn actor(&self, event: usize) -> Option<&str> {
        self.log.actors.get(self.origins[event].actor as usize).map(String::as_str)
    }

    /// The place in the program that recorded it.
    pub fn source(&self, event: usize) -> Option<&str> {
        self.log.sources.get(self.origins[event].source as usize).map(String::as_str)
    }

    /// What `expect` may call it, if anything. The plainest is first.
    pub fn names_of(&self, event: usize) -> &[String] {
        &self.log.names[self.origins[event].shape as usize]
    }

    pub fn first_with_shape(&self, shape: u32) -> Option<usize> {
        let having = (0..self.origins.len()).filter(|event| self.origins[*event].shape == shape);
        having.min_by_key(|event| self.origins[*event].spot)
    }
}
