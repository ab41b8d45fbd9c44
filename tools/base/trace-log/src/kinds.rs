//! The kinds of trace, and the reader of each.

use crate::formats::{self, Syntax};
use crate::json;
use crate::options::Options;
use crate::order::Order;
use crate::reader::Reader;
use crate::source::Source;
use crate::unpacked::Unpacked;
use crate::{bound, itf, log};
use anyhow::{Error, Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::BufRead;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The only one whose files can merge.
    Log,
    Recorder,
    Itf,
    TlaLink,
}

/// What a file of one JSON object says that it is.
#[derive(Deserialize)]
struct Document {
    states: Option<Vec<IgnoredAny>>,
    kind: Option<String>,
    events: Option<IgnoredAny>,
}

impl Format {
    /// By `format`, or else by the file's name, or else by what ITF, TlaLink and our recorders declare in their files. A
    /// file that is faulty counts as a log, whose reader will say why.
    pub fn of(source: &Source, options: &Options) -> Self {
        match &*options.form.format {
            "itf" => Self::Itf,
            "tlalink" => Self::TlaLink,
            "" if source.has_ending(".itf.json") => Self::Itf,
            "" if let Some(format) = source.has_ending(".json").then(|| Self::of_document(&source.path)).flatten() => {
                format
            }
            _ if !options.is_mapped && names_a_binding(source, options) == Some(true) => Self::Recorder,
            _ => Self::Log,
        }
    }

    fn of_document(path: &Path) -> Option<Self> {
        let mut input = crate::text::uncompressed(path).ok()?;
        if input.fill_buf().ok()?.starts_with("\u{feff}".as_bytes()) {
            input.consume(3);
        }
        match serde_json::from_reader(input).ok()? {
            Document { states: Some(_), .. } => Some(Self::Itf),
            Document { kind: Some(kind), events: Some(_), .. } if kind == "trace" => Some(Self::TlaLink),
            _ => None,
        }
    }
}

fn names_a_binding(source: &Source, options: &Options) -> Option<bool> {
    let first = Reader::open(source, &options.form).ok()?.next_object().ok()??;
    Some(json::at(&first, "header.binding_id").is_some())
}

/// Reads the files of one recording, and starts to pack it at `packed`.
pub fn read<'a>(files: &[Source], format: Format, options: &'a Options, packed: &Path) -> Result<Unpacked<'a>> {
    let (first, mut order) = (&files[0], if format == Format::Log { options.order } else { Order::File });
    let syntax = (format == Format::Log).then(|| formats::named(&options.form.format, first));
    let syntax = syntax.transpose().map_err(Error::msg)?.map_or(Syntax::Json, |(_, syntax)| syntax);
    if syntax == Syntax::Jepsen {
        if files.len() > 1 || !matches!(order, Order::File | Order::Interval) {
            bail!("each of Jepsen's histories is a trace with an order of its own. Leave out `order` and `merge`.");
        }
        order = Order::Interval;
    }
    let mut trace = Unpacked::new(packed, files, order, &options.meanings)?;
    match format {
        Format::Log => log::read(files, syntax, options, &mut trace)?,
        Format::Recorder => bound::read_recorders(first, options, &mut trace)?,
        Format::TlaLink => bound::read_tlalinks(first, options, &mut trace)?,
        Format::Itf => itf::read(first, options, &mut trace)?,
    }
    Ok(trace)
}
