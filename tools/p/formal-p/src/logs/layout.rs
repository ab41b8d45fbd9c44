//! What a line of a log means: its P event, payload and key.

use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, shortened};
use model_values::value::Value;
use p_model::{Machine, Model, Type};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use trace_log::lines::LineFilter;
use trace_log::{Order, json};

const FIELDS: [&str; 6] = ["event", "payload", "key", "actor", "source", "timestamp"];
/// As a path, the whole line.
const WHOLE: &str = ".";

/// How a target says that its logs are to be read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub order: Order,
    /// `payload` and `key` may also be given for one event, as `eGrant.key`.
    pub fields: BTreeMap<String, String>,
    #[serde(flatten)]
    pub filter: LineFilter,
    /// From the log's name to the model's.
    pub events: BTreeMap<String, String>,
    pub ignored_events: Vec<String>,
    pub broadcast_events: Vec<String>,
}

struct Path {
    steps: Vec<String>,
    /// Whether the target gave it, so that lines must have it.
    is_given: bool,
}

impl Path {
    fn new(reading: &Reading, field: &str, event: &str) -> Self {
        let given = reading.fields.get(&format!("{event}.{field}")).or(reading.fields.get(field));
        let path = given.map_or(field, |path| path);
        Self {
            steps: if path == WHOLE { Vec::new() } else { path.split('.').map(String::from).collect() },
            is_given: given.is_some(),
        }
    }

    fn of<'a>(&self, line: &'a Value) -> Option<&'a Value> {
        json::at(line, &self.steps)
    }

    /// Even as `null`.
    fn is_in(&self, line: &Value) -> bool {
        self.steps.split_last().is_none_or(|(last, before)| {
            self.of(line).is_some()
                || matches!(json::at(line, before), Some(Value::Record(fields)) if fields.iter().any(|(name, _)| name == last))
        })
    }

    fn shown(&self) -> String {
        self.steps.join(".")
    }
}

/// An event that some spec observes.
struct Observed<'a> {
    name: &'a str,
    declared: &'a Type,
    payload: Path,
    /// A broadcast has none.
    key: Option<Path>,
}

#[derive(Debug, PartialEq)]
pub enum Key {
    Named(String),
    Absent,
    Every,
}

pub struct Line<'a> {
    pub event: &'a str,
    /// A `Datum`, as the bridge reads it.
    pub payload: String,
    /// A field that nothing reads, if the line lacks its payload and the specs get `null` for it.
    pub unread: Option<String>,
    pub key: Key,
    pub actor: Option<String>,
    pub source: Option<String>,
    pub time: i128,
}

pub struct Layout<'a> {
    model: &'a Model,
    pub reading: &'a Reading,
    /// By the log's name. None for one that no spec observes.
    events: HashMap<&'a str, Option<Observed<'a>>>,
    event: Path,
    actor: Path,
    source: Path,
    timestamp: Path,
}

impl<'a> Layout<'a> {
    pub fn new(model: &'a Model, specs: &[&Machine], reading: &'a Reading) -> Result<Self, Diagnostic> {
        let names = || model.events.iter().map(|(name, _)| &**name);
        let declared = |attribute: &str, name: &str| {
            let unknown = || {
                Diagnostic::error(format!(
                    "`{attribute}` has `{name}`, which is no event of the model.{}",
                    did_you_mean(name, names())
                ))
            };
            model.events.iter().find(|(other, _)| other == name).ok_or_else(unknown)
        };
        for field in reading.fields.keys().filter(|field| !FIELDS.contains(&field.as_str())) {
            let Some((event, "payload" | "key")) = field.split_once('.') else {
                let hint = did_you_mean(if field == "action" { "event" } else { field }, FIELDS);
                return Err(Diagnostic::error(format!(
                    "`fields` has the key `{field}`, but takes only: {}, EVENT.payload and EVENT.key.{hint}",
                    FIELDS.join(", ")
                )));
            };
            declared("fields", event)?;
        }
        reading.broadcast_events.iter().try_for_each(|name| declared("broadcast_events", name).map(drop))?;

        let mut events = HashMap::new();
        for (logged, event) in
            names().map(|name| (name, name)).chain(reading.events.iter().map(|(logged, name)| (&**logged, &**name)))
        {
            let (name, payload) = declared("events", event)?;
            let observed = specs.iter().any(|spec| spec.observes.contains(name)).then(|| Observed {
                name,
                declared: payload,
                payload: Path::new(reading, "payload", name),
                key: (!reading.broadcast_events.contains(name)).then(|| Path::new(reading, "key", name)),
            });
            events.insert(logged, observed);
        }
        for name in &reading.ignored_events {
            if let Some(Some(observed)) = events.insert(name, None) {
                return Err(Diagnostic::error(format!(
                    "`ignored_events` has `{name}`, but a spec observes {}. To leave that spec out, set `specs`.",
                    observed.name
                )));
            }
        }
        let [event, actor, source, timestamp] =
            ["event", "actor", "source", "timestamp"].map(|field| Path::new(reading, field, ""));
        Ok(Self { model, reading, events, event, actor, source, timestamp })
    }

    /// None if no spec observes its event.
    pub fn read(&self, line: &Value) -> Result<Option<Line<'a>>, String> {
        let name = self.event.of(line).map(json::label);
        let name = name.ok_or_else(|| {
            format!(
                "this line has no `{}`. `fields` says where it is, and `select` skips other lines.",
                self.event.shown()
            )
        })?;
        let observed = self.events.get(&*name).ok_or_else(|| {
            let hint = did_you_mean(&name, self.events.keys().copied());
            format!(
                "`{}` is no event of the model.{hint} Give its P name in `events`, or list it in `ignored_events`.",
                shortened(&name, 60)
            )
        })?;
        let Some(observed) = observed else { return Ok(None) };
        let key = match observed.key.as_ref().map(|path| (path, path.of(line))) {
            None => Key::Every,
            Some((_, Some(key))) => Key::Named(json::label(key)),
            Some((path, None)) if path.is_given => {
                return Err(format!(
                    "this {name} has no `{}`, which is its key. If it concerns every key, list it in `broadcast_events`.",
                    path.shown()
                ));
            }
            Some((_, None)) => Key::Absent,
        };
        let unread =
            (!observed.payload.is_in(line) && *observed.declared != Type::Null).then(|| self.unread(line, observed));
        let payload = self.model.read(observed.payload.of(line), observed.declared, &observed.payload.shown());
        let payload = payload.map_err(|cause| format!("in this {name}, {cause}"))?;
        Ok(Some(Line {
            event: observed.name,
            payload: serde_json::to_string(&payload).map_err(|error| error.to_string())?,
            unread: unread.flatten(),
            key,
            actor: self.actor.of(line).map(json::label),
            source: self.source.of(line).map(json::label),
            time: if self.reading.order == Order::Timestamp { self.time(line)? } else { 0 },
        }))
    }

    fn unread(&self, line: &Value, observed: &Observed) -> Option<String> {
        let paths = [&self.event, &self.actor, &self.source, &self.timestamp].into_iter().chain(&observed.key);
        let selected = self.reading.filter.select.keys().map(|path| path.split('.').collect());
        let read: Vec<Vec<&str>> =
            paths.map(|path| path.steps.iter().map(String::as_str).collect()).chain(selected).collect();
        field_beside(line, &read.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    fn time(&self, line: &Value) -> Result<i128, String> {
        let path = || self.timestamp.shown();
        let value = self
            .timestamp
            .of(line)
            .ok_or_else(|| format!("this event has no `{}`, which this `order` needs", path()))?;
        trace_log::instant(value).map_err(|cause| format!("`{}` {cause}", path()))
    }
}

/// The path of a field that none of `paths` reads.
fn field_beside(value: &Value, paths: &[&[&str]]) -> Option<String> {
    let Value::Record(fields) = value else { return None };
    fields.iter().find_map(|(name, field)| {
        let rests: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(&[name.as_str()])).collect();
        match &rests[..] {
            [] => Some(name.clone()),
            _ if rests.iter().any(|rest| rest.is_empty()) => None,
            _ => field_beside(field, &rests).map(|inner| format!("{name}.{inner}")),
        }
    })
}
