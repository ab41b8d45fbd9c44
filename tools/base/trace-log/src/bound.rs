//! Traces whose events are a binding's captures: those of our recorders, and TlaLink's.

mod events;

use crate::header::{self, Header};
use crate::lines::Lines;
use crate::{Options, Source, Unpacked, json};
use anyhow::{Result, bail};
use diagnostics::{Diagnostic, Location};
use events::Events;
use model_values::itf::Scanner;
use model_values::value::Value;
use system::files;

const TLALINK_VERSION: i64 = 4;

pub fn read_recorders(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let mut lines = Lines::open(source, &options.filter)?;
    let first = lines.next_object()?.unwrap_or(Value::Record(Vec::new()));
    let mut events = Events::new(options, trace).map_err(|cause| lines.error(cause))?;
    if json::at(&first, &["header", "binding_id"]).map(json::label).as_ref() != Some(&events.table.binding_id) {
        let label = &events.table.label;
        bail!(lines.error(format!(
            "this trace is outdated: it was recorded from other code or other links than {label} has today. Record it again."
        )));
    }
    trace.header = Some(Header::new(&first, lines.location()).map_err(|cause| lines.error(cause))?);
    while let Some(object) = lines.next_object()? {
        if header::is_end(&object, trace.origins.len()).map_err(|cause| lines.error(cause))? {
            trace.skipped_lines += lines.skipped;
            return lines.next_object()?.map_or(Ok(()), |_| bail!(lines.error(header::AFTER_END)));
        }
        events.add(&object, lines.number, trace).map_err(|cause| lines.error(cause))?;
    }
    let advice = "The program must join its threads, and then call the recorder's `complete`.";
    bail!(lines.error(format!("{} {advice}", header::UNFINISHED)))
}

pub fn read_tlalinks(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let text = files::read_source(&source.path, &source.shown)?;
    let fault_at =
        |(line, column), cause: String| Diagnostic::error(cause).at(Location::new(&source.shown, line, column));
    let (bytes, mut scanner) = (text.as_bytes(), Scanner::over(text.as_bytes()));
    let (mut members, mut listed) = (Vec::new(), Vec::new());
    let document = scanner.object(|scanner, key| {
        if key != "events" {
            return json::value(scanner, bytes).map(|value| members.push((key, value)));
        }
        let event = |scanner: &mut Scanner<'_>| {
            scanner.peek().and_then(|_| Ok((scanner.position(), json::value(scanner, bytes)?)))
        };
        scanner.array(event).map(|events| listed.extend(events))
    });
    document.and_then(|()| scanner.end()).map_err(|error| error.in_file(&source.shown))?;
    let members = Value::Record(members);
    let required = [
        ("schema_version", Value::Int(TLALINK_VERSION), "only that version of TlaLink's format is read"),
        ("complete", Value::Bool(true), "the trace is unfinished"),
        ("event_count", Value::Int(listed.len() as i64), "that is how many events it has"),
    ];
    for (key, wanted, why) in required {
        if json::at(&members, &[key]) != Some(&wanted) {
            bail!(fault_at((1, 1), format!("`{key}` must be {}: {why}", json::label(&wanted))));
        }
    }
    let mut events = Events::new(options, trace).map_err(|cause| fault_at((1, 1), cause))?;
    for (position, event) in listed {
        events.add(&event, position.0, trace).map_err(|cause| fault_at(position, cause))?;
    }
    trace.notes.insert(
        "TlaLink's `binding_id` cannot be computed here. Each event agrees with today's captures, but nothing shows that \
         today's code recorded it."
            .to_owned(),
    );
    Ok(())
}
