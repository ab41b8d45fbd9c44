//! A log's optional first and last lines.

use crate::json;
use crate::reader::{Form, Reader};
use crate::source::{Place, Source};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Location};
use model_values::value::Value;

const VERSION: i64 = 1;
const KEYS: [&str; 5] = ["version", "constants", "init", "has_end", "binding_id"];

#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    pub location: Location,
    /// As it was written, for a mapping.
    pub raw: Value,
    pub constants: Vec<(String, Value)>,
    /// Whether `constants` are just the header's fields, of which any may be something else.
    pub is_free_form: bool,
    pub init: Vec<(String, Value)>,
    /// Whether the file is unfinished without its last line.
    pub has_end: bool,
}

impl Header {
    /// What it holds, if the object can only be a header.
    pub(crate) fn marked(object: &Value) -> Option<&Value> {
        let keys = json::fields(object).filter(|fields| !fields.is_empty())?;
        let is_bare = keys.iter().all(|(key, _)| key == "constants" || key == "init");
        only_field(object, "header").filter(|content| json::fields(content).is_some()).or(is_bare.then_some(object))
    }

    pub(crate) fn new(object: &Value, location: Location) -> Result<Self, String> {
        let (content, is_marked) = Self::marked(object).map_or((object, false), |content| (content, true));
        let fields = json::fields(content).unwrap_or_default();
        if let Some((key, _)) = fields.iter().find(|(key, _)| is_marked && !KEYS.contains(&&**key)) {
            return Err(format!(
                "a header has no `{key}`. It may have: {}.{}",
                KEYS.join(", "),
                did_you_mean(key, KEYS)
            ));
        }
        let version = json::at(content, "version").filter(|_| is_marked);
        if let Some(version) = version.filter(|version| **version != Value::Int(VERSION)) {
            return Err(format!("this trace has version {version}, and this rules_formal reads version {VERSION}"));
        }
        let section = |name: &str| match json::at(content, name) {
            None => Ok(None),
            Some(Value::Record(fields)) => Ok(Some(fields.clone())),
            Some(other) => Err(format!("`{name}` must be an object from name to value, not {}", json::brief(other))),
        };
        let (constants, init) = (section("constants")?, section("init")?);
        let is_free_form = !is_marked && constants.is_none();
        let constants = if is_free_form { fields.to_vec() } else { constants.unwrap_or_default() };
        let as_constant = |(name, value)| (name, if let Value::Seq(items) = value { Value::Set(items) } else { value });
        Ok(Self {
            location,
            raw: content.clone(),
            constants: constants.into_iter().map(as_constant).collect(),
            is_free_form,
            init: init.unwrap_or_default(),
            has_end: json::at(content, "has_end").is_some_and(|flag| *flag != Value::Bool(false)),
        })
    }

    /// Takes in the header of another file of the same trace.
    pub(crate) fn merge(&mut self, other: Self) -> Result<(), String> {
        let first = self.location.clone();
        let is_free_form = self.is_free_form && other.is_free_form;
        for (own, others, may_differ) in
            [(&mut self.constants, other.constants, is_free_form), (&mut self.init, other.init, false)]
        {
            for (name, value) in others {
                match own.iter_mut().find(|(known, _)| *known == name) {
                    None => own.push((name, value)),
                    Some((_, known)) if known.clone().canonical() == value.clone().canonical() => {}
                    // Such as a process's own name. It is an error only if it turns out to be a constant.
                    Some((_, known)) if may_differ => {
                        *known = Value::Unserializable("not the same in all files".into())
                    }
                    Some(_) => return Err(format!("this header gives `{name}` another value than the one at {first}")),
                }
            }
        }
        Ok(())
    }
}

fn only_field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    json::fields(object).filter(|fields| fields.len() == 1).and_then(|_| json::at(object, name))
}

/// Whether the object can only be our header or our end. Another program's lines may have such keys too.
pub(crate) fn is_frame(object: &Value) -> bool {
    let header = only_field(object, "header").and_then(json::fields);
    header.is_some_and(|fields| fields.iter().any(|(key, _)| key != "version" && KEYS.contains(&&**key)))
        || only_field(object, "end").is_some_and(|end| only_field(end, "events").is_some())
}

/// Whether the object is `{"end": {"events": N}}`, with the right N.
pub fn is_end(object: &Value, events: usize) -> Result<bool, String> {
    match only_field(object, "end").and_then(|end| json::at(end, "events")) {
        None => Ok(false),
        Some(count) if *count == Value::Int(events as i64) => Ok(true),
        Some(count) => {
            Err(format!("this line says that the file has {count} events, but it has {events}. Some were lost."))
        }
    }
}

/// Where in a recording an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub file: usize,
    pub place: Place,
    /// The rotated files of one log have the same.
    pub(crate) log: u32,
}

impl Spot {
    pub(crate) fn in_only_file(place: Place) -> Self {
        Self { file: 0, place, log: 0 }
    }
}

pub enum Item {
    Header(Header),
    Event(Value, Spot),
}

/// Reads logs to their ends, which must be whole. With `has_header`, each file's first line is one, whatever it looks
/// like. Returns how many lines the filter left out.
pub fn read_items(
    files: &[Source],
    form: &Form,
    has_header: bool,
    mut take: impl FnMut(Item) -> Result<(), String>,
) -> Result<u64, Diagnostic> {
    let (mut skipped, mut log, mut events, mut needs_end, mut has_ended) = (0, 0, 0, false, false);
    for (file, source) in files.iter().enumerate() {
        let (mut reader, mut is_first) = (Reader::open(source, form)?, true);
        // Otherwise a filter would hide that a log is unfinished, or where it starts.
        reader.is_kept = is_frame;
        while let Some(object) = reader.next_object()? {
            let fault = |cause| reader.error(cause);
            if has_ended {
                return Err(reader.error(AFTER_END));
            } else if reader.is_exempt && only_field(&object, "end").is_some() {
                // Its count is of lines that the filter has thinned out.
                has_ended = true;
            } else if !is_first && only_field(&object, "header").is_some() && is_frame(&object) {
                return Err(reader.error("a header must come before all events. Keep each run in a file of its own."));
            } else if std::mem::take(&mut is_first) && (has_header || Header::marked(&object).is_some()) {
                let header = Header::new(&object, reader.location()).map_err(fault)?;
                needs_end |= header.has_end;
                take(Item::Header(header)).map_err(fault)?;
            } else if is_end(&object, events).map_err(fault)? {
                has_ended = true;
            } else {
                events += 1;
                take(Item::Event(object, Spot { file, place: reader.place, log })).map_err(fault)?;
            }
        }
        skipped += reader.skipped;
        let is_continued = |next: &Source| form.rotated && next.before_rotation().0 == source.before_rotation().0;
        if !files.get(file + 1).is_some_and(is_continued) {
            if needs_end && !has_ended {
                return Err(reader.error(UNFINISHED));
            }
            (log, events, needs_end, has_ended) = (log + 1, 0, false, false);
        }
    }
    Ok(skipped)
}

pub const AFTER_END: &str = "this line comes after the one that ends the trace";
pub const UNFINISHED: &str = "the trace is unfinished: it lacks its last line, {\"end\": {\"events\": N}}.";
