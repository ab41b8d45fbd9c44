//! Traces whose events are a binding's captures: those of our recorders, and TlaLink's.

mod events;

use crate::header::{self, Header};
use crate::json::{self, Members};
use crate::options::Options;
use crate::reader::Reader;
use crate::source::{Place, Source};
use crate::unpacked::Unpacked;
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use events::Events;
use model_values::value::Value;
use serde_json::value::RawValue;
use std::io::{self, Read};
use system::files;

const TLALINK_VERSION: i64 = 4;

pub fn read_recorders(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let mut lines = Reader::open(source, &options.form)?;
    let first = lines.next_object()?.unwrap_or(Value::Record(Vec::new()));
    let mut events = Events::new(options, trace).map_err(|cause| lines.error(cause))?;
    if json::at(&first, "header.binding_id").map(json::label).as_ref() != Some(&events.table.binding_id) {
        let label = &events.table.label;
        if let Some(alias) = other_alias(source, options) {
            bail!(lines.error(format!("this trace is of a binding with the alias `{alias}`, and not of {label}")));
        }
        bail!(lines.error(format!(
            "this trace is outdated: it was recorded from other code or other links than {label} has today. Record it again."
        )));
    }
    trace.header = Some(Header::new(&first, lines.location()).map_err(|cause| lines.error(cause))?);
    let advice = "The program must join its threads, and then call the recorder's `complete`.";
    let unfinished = format!("{} {advice}", header::UNFINISHED);
    // A program that is killed while it writes leaves part of a line.
    let cut_off = |error: Diagnostic| match ends_inside_a_line(source) {
        Ok(true) => Diagnostic { message: format!("{unfinished}\n{}", error.message), ..error },
        _ => error,
    };
    while let Some(object) = lines.next_object().map_err(cut_off)? {
        if header::is_end(&object, trace.part().origins.len()).map_err(|cause| lines.error(cause))? {
            trace.log.skipped_lines += lines.skipped;
            return lines.next_object()?.map_or(Ok(()), |_| bail!(lines.error(header::AFTER_END)));
        }
        events.add(&object, lines.place, trace).map_err(|cause| lines.error(cause))?;
    }
    bail!(lines.error(unfinished))
}

fn ends_inside_a_line(source: &Source) -> io::Result<bool> {
    let last = crate::text::uncompressed(&source.path)?.bytes().try_fold(b'\n', |_, byte| byte)?;
    Ok(last != b'\n')
}

/// The alias of the binding that a recorder's trace is for, unless that is the check's own.
pub fn other_alias(source: &Source, options: &Options) -> Option<String> {
    let (table, mut lines) = (options.table.as_ref()?, Reader::open(source, &options.form).ok()?);
    let id = json::label(json::at(&lines.next_object().ok()??, "header.binding_id")?);
    let step = json::label(json::at(&lines.next_object().ok()??, "step")?);
    let (alias, _) = step.split_once("::")?;
    (id != table.binding_id && alias != table.alias).then(|| alias.to_owned())
}

pub fn read_tlalinks(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let text = files::read_source(&source.path, &source.shown)?;
    let located = |error: json::Error| source.error(Place::START.after(&text[..error.offset]), error.cause);
    let (Members(written), length) = json::first(&text).map_err(located)?;
    if !text[length..].trim().is_empty() {
        bail!(located(json::Error { offset: length, cause: "the trace ends here, but the file goes on".to_owned() }));
    }
    let (mut members, mut listed) = (Vec::new(), Vec::<&RawValue>::new());
    for (key, value) in written {
        match &*key {
            "events" => listed = serde_json::from_str(value.get()).unwrap_or_default(),
            _ => members.push((key, json::value(value.get(), &text).map_err(located)?)),
        }
    }
    let members = json::record(members);
    let required = [
        ("schema_version", Value::Int(TLALINK_VERSION), "only that version of TlaLink's format is read"),
        ("complete", Value::Bool(true), "the trace is unfinished"),
        ("event_count", Value::Int(listed.len() as i64), "that is how many events it has"),
    ];
    for (key, wanted, why) in required {
        if json::at(&members, key) != Some(&wanted) {
            bail!(source.error(Place::START, format!("`{key}` must be {}: {why}", json::label(&wanted))));
        }
    }
    let mut events = Events::new(options, trace).map_err(|cause| source.error(Place::START, cause))?;
    let (mut place, mut passed) = (Place::START, 0);
    for event in listed.into_iter().map(RawValue::get) {
        let start = json::offset_of(event, &text);
        place = place.after(&text[std::mem::replace(&mut passed, start)..start]);
        let event = json::value(event, &text).map_err(located)?;
        events.add(&event, place, trace).map_err(|cause| source.error(place, cause))?;
    }
    Ok(())
}
