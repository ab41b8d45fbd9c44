//! What a line of a log means: its P event, payload and key.

use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, shortened};
use model_values::value::Value;
use p_model::{Machine, Model, Type};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use trace_log::time::Clock;
use trace_log::unread::Unread;
use trace_log::{Form, Order, Place, json, number};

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
    pub form: Form,
    /// From the log's name to the model's.
    pub events: BTreeMap<String, String>,
    pub ignored_events: Vec<String>,
    pub broadcast_events: Vec<String>,
}

struct Path {
    /// Empty for the whole line.
    steps: String,
    /// Whether the target gave it, so that lines must have it.
    is_given: bool,
}

impl Path {
    fn new(reading: &Reading, field: &str, event: &str) -> Self {
        let given = reading.fields.get(&format!("{event}.{field}")).or(reading.fields.get(field));
        let path = given.map_or(field, |path| path);
        Self { steps: if path == WHOLE { String::new() } else { path.to_owned() }, is_given: given.is_some() }
    }

    fn of<'a>(&self, line: &'a Value) -> Option<&'a Value> {
        json::at(line, &self.steps)
    }

    /// Even as `null`.
    fn is_in(&self, line: &Value) -> bool {
        json::find(line, &self.steps).is_some()
    }

    fn shown(&self) -> String {
        self.steps.clone()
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
    pub fn read(&self, line: &Value, clock: &mut Clock) -> Result<Option<Line<'a>>, String> {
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
            Some((_, Some(key))) => Key::Named(json::exact_label(key).map_err(|cause| format!("its key {cause}"))?),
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
        let payload = observed.payload.of(line).map(|payload| typed(payload, observed.declared));
        let payload = self.model.read(payload.as_ref(), observed.declared, &observed.payload.shown());
        let payload = payload.map_err(|cause| format!("in this {name}, {cause}"))?;
        Ok(Some(Line {
            event: observed.name,
            payload: serde_json::to_string(&payload).map_err(|error| error.to_string())?,
            unread: unread.flatten(),
            key,
            actor: self.actor.of(line).map(json::label),
            source: self.source.of(line).map(json::label),
            time: if self.reading.order == Order::Timestamp { self.time(line, clock)? } else { 0 },
        }))
    }

    fn unread(&self, line: &Value, observed: &Observed) -> Option<String> {
        let paths = [&self.event, &self.actor, &self.source, &self.timestamp].into_iter().chain(&observed.key);
        let selected = self.reading.form.select.keys().map(String::as_str);
        let (read, mut unread): (Vec<_>, Unread) =
            (paths.map(|path| &*path.steps).chain(selected).collect(), Unread::default());
        unread.add(line, &read, 0, Place::START);
        unread.0.into_keys().next()
    }

    fn time(&self, line: &Value, clock: &mut Clock) -> Result<i128, String> {
        let path = || self.timestamp.shown();
        let value = self
            .timestamp
            .of(line)
            .ok_or_else(|| format!("this event has no `{}`, which this `order` needs", path()))?;
        clock.read(value).map_err(|cause| format!("`{}` {cause}", path()))
    }
}

/// Reads text from a format without types, and a number such as `1.0`, as the declared type has it.
fn typed(value: &Value, declared: &Type) -> Value {
    let whole = |number: Option<i128>| number.and_then(|number| i64::try_from(number).ok()).map(Value::Int);
    let read = match (value, declared) {
        (Value::Model(word), Type::String) => Some(Value::Str(word.clone())),
        (Value::Model(word), Type::Float) => json::parse(word),
        (Value::Model(word), _) => whole(number::in_word(word)).or(word.to_lowercase().parse().ok().map(Value::Bool)),
        (Value::Unserializable(text), Type::Int | Type::Enum(_)) => whole(number::whole(text)),
        (Value::Seq(items), Type::Seq(item) | Type::Set(item)) => {
            Some(Value::Seq(items.iter().map(|each| typed(each, item)).collect()))
        }
        (Value::Seq(items), Type::Tuple(types)) if items.len() == types.len() => {
            Some(Value::Seq(items.iter().zip(types).map(|(each, item)| typed(each, item)).collect()))
        }
        (Value::Record(fields), _) => {
            let type_of = |name: &String| match declared {
                Type::Record(types) => {
                    types.iter().find(|(other, _)| other == name).map_or(&Type::Any, |(_, each)| each)
                }
                Type::Map(_, values) => values,
                _ => &Type::Any,
            };
            Some(Value::Record(
                fields.iter().map(|(name, field)| (name.clone(), typed(field, type_of(name)))).collect(),
            ))
        }
        _ => None,
    };
    read.unwrap_or_else(|| json::text(value).map_or_else(|| value.clone(), |text| Value::Str(text.to_owned())))
}
