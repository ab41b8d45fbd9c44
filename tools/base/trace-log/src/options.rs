//! How a target says that its traces are to be read.

use crate::meanings::Meanings;
use crate::order::Order;
use crate::reader::Form;
use event_table::EventTable;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    #[serde(flatten)]
    pub form: Form,
    pub order: Order,
    /// Where an event has each of our fields, as a path with dots, if not under that field's own name.
    pub fields: BTreeMap<String, String>,
    /// From the log's name to an action, or a call of one.
    pub events: BTreeMap<String, String>,
    pub ignored_events: Vec<String>,
    /// The `action`s that are no step of the model.
    pub stutter_events: Vec<String>,
    #[serde(flatten)]
    pub meanings: Meanings,
    /// The variables of which an event may give only some entries.
    pub partial_state: Vec<String>,
    /// The paths of an event's key, with commas between.
    pub partition_by: String,
    /// Whether each file's first line is a header, whatever it looks like.
    pub header: bool,
    /// Whether a mapping gets each event as it is.
    pub is_mapped: bool,
    #[serde(skip)]
    pub table: Option<EventTable>,
}

impl Options {
    /// An attribute that the target sets, and that only a log can honour.
    pub(crate) fn one_for_logs(&self) -> Option<&'static str> {
        let given = [
            ("order", self.order != Order::File),
            ("fields", !self.fields.is_empty()),
            ("events", !self.events.is_empty()),
            ("ignored_events", !self.ignored_events.is_empty()),
            ("stutter_events", !self.stutter_events.is_empty()),
            ("partial_state", !self.partial_state.is_empty()),
            ("partition_by", !self.partition_by.is_empty()),
            ("header", self.header),
        ];
        given.iter().find(|(_, is_given)| *is_given).map(|(name, _)| *name)
    }
}
