//! Logs from any language: one JSON object a line.

use crate::header::{self, Item};
use crate::lines::Lines;
use crate::order::Order;
use crate::packed::{Kind, Observation, Shape};
use crate::{Options, Source, Unpacked, json, placing};
use anyhow::{Result, bail};
use diagnostics::text::did_you_mean;
use model_values::value::Value;
use std::collections::BTreeSet;

const MAX_IGNORED_NAMED: usize = 20;
/// They look like misspelt fields, and are not.
const OTHER_WORDS: [&str; 5] = ["status", "stage", "lock", "block", "click"];

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Action,
    Args,
    State,
    Before,
    Actor,
    Source,
    Timestamp,
    Start,
    End,
    Id,
    Predecessors,
    Clock,
}

const NAMES: [&str; 12] = [
    "action",
    "args",
    "state",
    "before",
    "actor",
    "source",
    "timestamp",
    "start",
    "end",
    "id",
    "predecessors",
    "clock",
];

/// Where an event has each [`Field`].
pub struct Layout {
    paths: [Vec<String>; NAMES.len()],
    /// The outermost keys that are read.
    used: Vec<String>,
    /// The optional fields without which a trace is easier to accept.
    constraining: Vec<Field>,
}

impl Layout {
    fn new(options: &Options) -> Result<Self> {
        if let Some(name) = options.fields.keys().find(|name| !NAMES.contains(&name.as_str())) {
            bail!("`fields` has the key `{name}`, but takes only: {}.{}", NAMES.join(", "), did_you_mean(name, NAMES));
        }
        let path =
            |name: &str| options.fields.get(name).map_or(name, |path| path).split('.').map(String::from).collect();
        let paths: [Vec<String>; _] = NAMES.map(path);
        let of_order: &[Field] = match options.order {
            Order::File => &[],
            Order::Timestamp => &[Field::Timestamp],
            Order::Interval => &[Field::Start, Field::End],
            Order::Causal => &[Field::Id, Field::Predecessors, Field::Clock],
        };
        let read = paths[..=Field::Source as usize].iter().chain(of_order.iter().map(|field| &paths[*field as usize]));
        let selecting = options.filter.select.keys().filter_map(|path| path.split('.').next()).map(String::from);
        let constraining = [
            (!options.is_mapped, &[Field::Action, Field::Args, Field::State, Field::Before][..]),
            (options.order != Order::File, &[Field::Actor]),
            (options.order == Order::Causal, &[Field::Predecessors, Field::Clock]),
        ];
        let constraining =
            constraining.iter().filter(|(applies, _)| *applies).flat_map(|(_, fields)| *fields).copied().collect();
        Ok(Self { used: read.map(|path| path[0].clone()).chain(selecting).collect(), constraining, paths })
    }

    pub fn get<'a>(&self, event: &'a Value, field: Field) -> Option<&'a Value> {
        json::at(event, &self.paths[field as usize])
    }

    pub fn path(&self, field: Field) -> String {
        self.paths[field as usize].join(".")
    }
}

pub fn read(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let mut lines = Lines::open(source, &options.filter)?;
    let mut reader = EventReader { options, layout: Layout::new(options)?, ignored: BTreeSet::new() };
    if trace.origins.is_empty() {
        let is_set = |field: &&Field| options.fields.contains_key(NAMES[**field as usize]);
        let set = reader.layout.constraining.iter().filter(is_set);
        trace.absent_fields = set.map(|field| (*field, reader.layout.path(*field))).collect();
    }
    header::read_items(&mut lines, options.header, |item| match item {
        Item::Header(header) if reader.is_event(&header.raw) => {
            let action = reader.layout.path(Field::Action);
            Err(format!("this line has `{action}`, so it is an event, but `header = True` would leave it unchecked"))
        }
        Item::Header(header) => trace.add_header(header),
        Item::Event(event, line) => reader.add(&event, line, trace),
    })?;
    trace.skipped_lines += lines.skipped;
    if !reader.ignored.is_empty() {
        let keys = Vec::from_iter(reader.ignored).join(", ");
        trace.notes.insert(format!("These fields of the events were not read: {keys}."));
    }
    Ok(())
}

struct EventReader<'a> {
    options: &'a Options,
    layout: Layout,
    ignored: BTreeSet<String>,
}

impl EventReader<'_> {
    fn is_event(&self, first: &Value) -> bool {
        self.options.header && !self.options.is_mapped && self.layout.get(first, Field::Action).is_some()
    }

    fn add(&mut self, event: &Value, line: u32, trace: &mut Unpacked) -> Result<(), String> {
        trace.absent_fields.retain(|(field, _)| self.layout.get(event, *field).is_none());
        let label = |field| self.layout.get(event, field).map(json::label);
        let (action, actor, source) =
            (label(Field::Action).unwrap_or_default(), label(Field::Actor), label(Field::Source));
        let names = Vec::from_iter(Some(action.clone()).filter(|name| !name.is_empty()));
        let mut begin =
            |shape| trace.begin_event(shape, line, actor.clone(), source.clone()).map_err(|error| format!("{error:#}"));
        if self.options.is_mapped {
            begin(Shape { kind: Kind::Mapped, names, action, argument_count: Some(1), observations: Vec::new() })?;
            trace.writer.raw(event, "").map_err(|unfit| unfit.in_field("event"))?;
            return placing::record(event, &self.layout, trace);
        }
        self.check_keys(event)?;
        let (before, after) = (self.section(event, Field::Before)?, self.section(event, Field::State)?);
        let arguments = self.layout.get(event, Field::Args).map(|args| {
            json::items(args).ok_or_else(|| {
                format!("`{}` must be an array, not {}", self.layout.path(Field::Args), json::brief(args))
            })
        });
        let arguments = arguments.transpose()?;
        let kind = match self.layout.get(event, Field::Action) {
            Some(Value::Str(_)) if self.options.stutter_events.contains(&action) => Kind::NoStep,
            Some(Value::Str(_)) if !action.is_empty() => Kind::Action,
            Some(other) => {
                return Err(format!(
                    "`{}` must be a name, not {}",
                    self.layout.path(Field::Action),
                    json::brief(other)
                ));
            }
            None if !after.is_empty() && arguments.is_none() => Kind::AnyStep,
            None => {
                let (action, advice) = (self.layout.path(Field::Action), "set `fields` or `mapping`");
                return Err(format!(
                    "this event has no `{action}`. If it is a header, set `header = True`; if it has another form, {advice}."
                ));
            }
        };
        let arguments = arguments.filter(|_| kind == Kind::Action);
        let observed =
            || before.iter().map(|each| (each, Field::Before)).chain(after.iter().map(|each| (each, Field::State)));
        let observation = |((name, _), field): (&(String, Value), _)| Observation {
            name: name.clone(),
            is_before: field == Field::Before,
            has_argument: false,
        };
        let (argument_count, observations) = (arguments.map(<[_]>::len), observed().map(observation).collect());
        begin(Shape { kind, names, action, argument_count, observations })?;
        for (index, argument) in arguments.into_iter().flatten().enumerate() {
            trace
                .writer
                .exact(argument)
                .map_err(|unfit| unfit.in_field(&format!("{}[{index}]", self.layout.path(Field::Args))))?;
        }
        for ((name, value), field) in observed() {
            trace
                .writer
                .exact(value)
                .map_err(|unfit| unfit.in_field(&format!("{}.{name}", self.layout.path(field))))?;
        }
        placing::record(event, &self.layout, trace)
    }

    fn section<'a>(&self, event: &'a Value, field: Field) -> Result<&'a [(String, Value)], String> {
        let Some(section) = self.layout.get(event, field) else { return Ok(&[]) };
        let wrong = || {
            format!(
                "`{}` must be an object from variable to value, not {}",
                self.layout.path(field),
                json::brief(section)
            )
        };
        json::fields(section).ok_or_else(wrong)
    }

    /// A misspelt `state`, `args` or `clock` would leave the event less to fit, so it is an error. Other keys are only named.
    fn check_keys(&mut self, event: &Value) -> Result<(), String> {
        for (key, _) in json::fields(event).unwrap_or_default() {
            if self.layout.used.contains(key) || self.ignored.contains(key) {
                continue;
            }
            let is_absent = |field: &Field| {
                self.layout.get(event, *field).is_none() && !self.options.fields.contains_key(NAMES[*field as usize])
            };
            let absent = [Field::Args, Field::State, Field::Before, Field::Predecessors, Field::Clock]
                .into_iter()
                .filter(|field| self.layout.constraining.contains(field) && is_absent(field))
                .map(|field| NAMES[field as usize]);
            let hint = did_you_mean(if key == "arguments" { "args" } else { key }, absent);
            if !hint.is_empty() && !NAMES.contains(&key.as_str()) && !OTHER_WORDS.contains(&key.as_str()) {
                return Err(format!(
                    "this event has `{key}`, which would not be read.{hint} `fields` says where each field is."
                ));
            }
            if self.ignored.len() < MAX_IGNORED_NAMED {
                self.ignored.insert(key.clone());
            }
        }
        Ok(())
    }
}
