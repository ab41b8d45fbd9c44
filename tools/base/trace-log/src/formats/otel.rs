//! OpenTelemetry's logs and spans, in the JSON form of its protocol.

use super::Entry;
use crate::json::{self, Error, Members};
use crate::source::Place;
use model_values::value::Value;
use serde_json::value::RawValue;

/// The lists that lead to the records.
const NESTING: [[&str; 3]; 2] = [["resourceLogs", "scopeLogs", "logRecords"], ["resourceSpans", "scopeSpans", "spans"]];
/// A field of ours, and a place in a record that may fill it. An attribute of that name comes first.
const FIELDS: [(&str, &str); 13] = [
    ("action", "eventName"),
    ("action", "name"),
    ("timestamp", "timeUnixNano"),
    ("timestamp", "observedTimeUnixNano"),
    ("timestamp", "startTimeUnixNano"),
    ("start", "startTimeUnixNano"),
    ("end", "endTimeUnixNano"),
    ("trace_id", "traceId"),
    ("span_id", "spanId"),
    ("parent_span_id", "parentSpanId"),
    ("severity", "severityText"),
    ("status_code", "status.code"),
    ("status_message", "status.message"),
];

/// The events of the batch that `text` starts with, and its length.
pub fn batch(text: &str, mut place: Place) -> Result<(Vec<Entry>, usize), Error> {
    let ((batch, length), mut records) = (json::first::<Members>(text)?, Vec::new());
    if !batch.0.is_empty() && !batch.0.iter().any(|(name, _)| name.starts_with("resource") && !name.contains('_')) {
        return Err(Error {
            offset: 0,
            cause: "this object has neither `resourceLogs` nor `resourceSpans`".to_owned(),
        });
    }
    for [resources, scopes, leaves] in NESTING {
        for resource in list(&batch, resources, text)? {
            let resource: Members = part(resource, text)?;
            let described = member(&resource, "resource").map(|each| json::value(each, text)).transpose()?;
            let described = described.map(|each| pairs(json::at(&each, "attributes")));
            for scope in list(&resource, scopes, text)? {
                for record in list(&part(scope, text)?, leaves, text)? {
                    records
                        .push((json::offset_of(record, text), event(&json::value(record, text)?, described.clone())));
                }
            }
        }
    }
    records.sort_by_key(|(offset, _)| *offset);
    let mut passed = 0;
    let entry = |(offset, object)| {
        place = place.after(&text[std::mem::replace(&mut passed, offset)..offset]);
        Entry { object, place }
    };
    Ok((records.into_iter().map(entry).collect(), length))
}

fn part<'a, T: serde::Deserialize<'a>>(part: &'a str, whole: &str) -> Result<T, Error> {
    let fault =
        |_| Error { offset: json::offset_of(part, whole), cause: "this is not as OpenTelemetry writes it".into() };
    serde_json::from_str(part).map_err(fault)
}

fn member<'a>(object: &Members<'a>, name: &str) -> Option<&'a str> {
    object.0.iter().find(|(other, _)| other == name).map(|(_, value)| value.get())
}

fn list<'a>(object: &Members<'a>, name: &str, whole: &str) -> Result<Vec<&'a str>, Error> {
    let items: Vec<&RawValue> = member(object, name).map_or(Ok(Vec::new()), |list| part(list, whole))?;
    Ok(items.into_iter().map(RawValue::get).collect())
}

fn event(record: &Value, resource: Option<Value>) -> Value {
    let mut event = pairs(json::at(record, "attributes"));
    let named = json::at(&event, "event.name").map(|name| ("action", name.clone()));
    // The protocol writes what is unknown as "" or 0.
    let given = |path| json::at(record, path).filter(|value| !["", "0"].contains(&&*json::label(value)));
    let own = FIELDS.iter().filter_map(|(name, path)| Some((*name, given(path)?.clone())));
    let body = json::at(record, "body").map(plain);
    let message = body.clone().filter(|body| json::text(body).is_some()).map(|text| ("action", text));
    let others = [message, body.map(|body| ("body", body)), resource.map(|resource| ("resource", resource))];
    for (name, value) in named.into_iter().chain(own).chain(others.into_iter().flatten()) {
        json::add_default(&mut event, name, value);
    }
    event
}

fn pairs(list: Option<&Value>) -> Value {
    let pair = |pair| Some((json::label(json::at(pair, "key")?), json::at(pair, "value").map_or(json::null(), plain)));
    json::record(list.and_then(json::items).unwrap_or_default().iter().filter_map(pair).collect())
}

/// Of an `AnyValue`.
fn plain(any: &Value) -> Value {
    let Some([(kind, value)]) = json::fields(any) else { return json::null() };
    let values = json::at(value, "values");
    match (&**kind, value) {
        ("intValue", Value::Str(digits)) => Value::integer(digits).unwrap_or_else(|| value.clone()),
        ("arrayValue", _) => Value::Seq(values.and_then(json::items).unwrap_or_default().iter().map(plain).collect()),
        ("kvlistValue", _) => pairs(values),
        _ => value.clone(),
    }
}
