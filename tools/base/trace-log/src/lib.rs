//! Reads recorded executions, orders their events, and packs them for the search. docs/traces.md gives the formats.

mod bound;
mod header;
mod itf;
pub mod json;
pub mod lines;
mod log;
mod order;
mod packed;
mod placing;
pub mod recording;
mod trace;

use anyhow::Result;
use event_table::EventTable;
use lines::{LineFilter, Lines};
use model_values::itf::Scanner;
use model_values::value::Value;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

pub use header::{Header, Item, read_items};
pub use order::Order;
pub use placing::instant;
pub use trace::{Origin, Trace, Unpacked};

/// How a target says that its traces are to be read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    pub order: Order,
    /// Where an event has each of our fields, as a path with dots, if not under that field's own name.
    pub fields: BTreeMap<String, String>,
    #[serde(flatten)]
    pub filter: LineFilter,
    /// Whether each file's first line is a header, whatever it looks like.
    pub header: bool,
    /// The `action`s that are no step of the model.
    pub stutter_events: Vec<String>,
    /// Whether a mapping gets each event as it is.
    pub is_mapped: bool,
    #[serde(skip)]
    pub table: Option<EventTable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    /// What messages call it.
    pub shown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The only one whose files can merge.
    Log,
    Recorder,
    Itf,
    TlaLink,
}

impl Format {
    /// A file that is faulty counts as a log, whose reader will say why.
    pub fn of(source: &Source, options: &Options) -> Self {
        let is_recorders = || {
            let first = Lines::open(source, &options.filter).ok()?.next_object().ok()??;
            json::at(&first, &["header", "binding_id"]).map(drop)
        };
        let name = source.shown.to_ascii_lowercase();
        let whole = name.ends_with(".json").then(|| Self::of_document(&source.path)).flatten();
        whole
            .or(name.ends_with(".itf.json").then_some(Self::Itf))
            .unwrap_or_else(|| if !options.is_mapped && is_recorders().is_some() { Self::Recorder } else { Self::Log })
    }

    fn of_document(path: &Path) -> Option<Self> {
        let mut json = Scanner::reading(File::open(path).ok()?);
        let mut has_more = json.skip_byte_order_mark().and_then(|()| json.open_object()).ok()?;
        while has_more {
            match &*json.key().ok()? {
                "states" => return Some(Self::Itf),
                "kind" if json.peek().ok()? == Some(b'"') => {
                    if json.value().ok()? == Value::Str("trace".into()) {
                        return Some(Self::TlaLink);
                    }
                }
                _ => json.skip().ok()?,
            }
            has_more = json.next_member().ok()?;
        }
        None
    }
}

/// Reads one trace from its files, and starts to pack it at `packed`.
pub fn read(sources: &[Source], format: Format, options: &Options, packed: &Path) -> Result<Unpacked> {
    let mut trace = Unpacked::new(packed, if format == Format::Log { options.order } else { Order::File })?;
    for source in sources {
        trace.begin_file(source);
        match format {
            Format::Log => log::read(source, options, &mut trace)?,
            Format::Recorder => bound::read_recorders(source, options, &mut trace)?,
            Format::TlaLink => bound::read_tlalinks(source, options, &mut trace)?,
            Format::Itf => itf::read(source, options, &mut trace)?,
        }
    }
    Ok(trace)
}
