//! The events of a log, as steps of the model.

use crate::encoder::Mode;
use crate::formats::{Syntax, jepsen};
use crate::header::{self, Item, Spot};
use crate::layout::{self, Argument, Call, Field, Layout};
use crate::options::Options;
use crate::order::Order;
use crate::packed::{Code, Kind, Observation, Shape};
use crate::source::Source;
use crate::unpacked::Unpacked;
use crate::{json, placing};
use anyhow::Result;
use diagnostics::text::did_you_mean;
use model_values::value::Value;
use std::borrow::Cow;

pub fn read(files: &[Source], syntax: Syntax, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let layout = Layout::new(&options.fields, &options.events)?;
    let mut reader = EventReader::new(&layout, syntax, options, trace.order);
    let skipped = header::read_items(files, &options.form, options.header, |item| match item {
        Item::Header(header)
            if options.header && !options.is_mapped && layout.get(&header.raw, Field::Action).is_some() =>
        {
            let action = layout.path(Field::Action);
            Err(format!("this line has `{action}`, so it is an event, but `header = True` would leave it unchecked"))
        }
        Item::Header(header) => trace.add_header(header),
        Item::Event(event, spot) => reader.add(&event, spot, trace),
    })?;
    trace.log.skipped_lines += skipped;
    trace.log.absent_paths = reader.absent.into_iter().map(String::from).collect();
    Ok(())
}

/// What an event says of a variable, or of one entry of it.
struct Observed<'a> {
    observation: Observation,
    keys: Vec<(&'a str, &'a Value)>,
    path: Cow<'a, str>,
    value: &'a Value,
}

struct EventReader<'a> {
    options: &'a Options,
    layout: &'a Layout,
    syntax: Syntax,
    /// The paths that are read in every event.
    read: Vec<&'a str>,
    /// The paths that the target gave, that would constrain a trace, and that no event has had yet.
    absent: Vec<&'a str>,
    key_paths: Vec<&'a str>,
}

impl<'a> EventReader<'a> {
    fn new(layout: &'a Layout, syntax: Syntax, options: &'a Options, order: Order) -> Self {
        let of_steps = [Field::Action, Field::Args, Field::State, Field::Before];
        let constraining = [
            (!options.is_mapped, &of_steps[..]),
            (order != Order::File, &[Field::Actor]),
            (order == Order::Causal, &[Field::Predecessors, Field::Clock]),
        ];
        let constraining = constraining.iter().filter(|(applies, _)| *applies).flat_map(|(_, fields)| *fields);
        let variables = layout.variables.iter().map(|variable| &*variable.path);
        let moved = constraining.filter(|field| layout.is_moved(**field)).map(|field| layout.path(*field));
        let key_paths: Vec<_> =
            options.partition_by.split(',').map(str::trim).filter(|path| !path.is_empty()).collect();

        let own = [Field::Action, Field::State, Field::Before, Field::Actor, Field::Source]
            .iter()
            .chain(layout::fields_of(order));
        let mut read: Vec<_> = own.map(|field| layout.path(*field)).chain(variables.clone()).collect();
        read.extend(options.form.select.keys().map(String::as_str).chain(key_paths.iter().copied()));
        read.extend(jepsen::REPEATED_FIELDS.into_iter().chain(["args"]).filter(|_| syntax == Syntax::Jepsen));
        Self { options, layout, syntax, read, absent: moved.chain(variables).collect(), key_paths }
    }

    fn add(&mut self, event: &Value, spot: Spot, trace: &mut Unpacked) -> Result<(), String> {
        let (options, layout) = (self.options, self.layout);
        self.absent.retain(|path| json::find(event, path).is_none());
        let label = |field| layout.get(event, field).map(json::label);
        let name = label(Field::Action).unwrap_or_default();
        let call = layout.calls.get(&name);
        let has_failed = self.syntax == Syntax::Jepsen && name.ends_with(jepsen::FAILED);
        if options.ignored_events.contains(&name) || (has_failed && call.is_none() && !options.is_mapped) {
            trace.log.skipped_lines += 1;
            return Ok(());
        }
        self.choose_key(event, trace)?;
        let action = call.map_or(&name, |call| &call.action).clone();
        let mut names = vec![action.clone(), name.clone()];
        names.dedup();
        names.retain(|name| !name.is_empty());
        let is_optional = placing::never_returned(event, layout, trace.order);
        let mut shape =
            Shape { kind: Kind::Mapped, action, names, argument_count: Some(1), observations: Vec::new(), is_optional };
        if options.is_mapped {
            trace.begin_event(shape, spot, label(Field::Actor), label(Field::Source))?;
            trace.encoder().write("", event, Mode::Raw)?;
            return placing::record(event, layout, trace);
        }

        let observed = self.observed(event)?;
        let given = layout.get(event, Field::Args);
        shape.kind =
            self.kind(event, &name, call, given.is_none() && observed.iter().any(|each| !each.observation.is_before))?;
        shape.observations = observed.iter().map(|each| each.observation.clone()).collect();
        let (named, is_action) = (call.and_then(|call| call.arguments.as_ref()), shape.kind == Kind::Action);
        let listed = given.filter(|_| named.is_none() && is_action);
        let count_listed = listed.map(|args| json::items(args).map_or(1, <[_]>::len));
        shape.argument_count = named.filter(|_| is_action).map(Vec::len).or(count_listed);
        let shape = trace.begin_event(shape, spot, label(Field::Actor), label(Field::Source))?;

        let (mut encoder, mut read) = (trace.encoder(), Vec::with_capacity(self.read.len() + 4));
        read.extend_from_slice(&self.read);
        let (mode, path) = (if is_optional { Mode::Unreturned } else { Mode::Whole }, layout.path(Field::Args));
        read.extend(named.is_none().then_some(path));
        match listed.map(|args| (args, json::items(args))) {
            Some((_, Some(items))) => encoder.write_each(path, items, mode)?,
            Some((only, None)) => encoder.write(path, only, mode)?,
            None => {}
        }
        for argument in named.into_iter().flatten().filter(|_| is_action) {
            match argument {
                Argument::Any => encoder.writer.code(Code::Any),
                Argument::Literal(value) => encoder.write_plain(value)?,
                Argument::Field(path) => {
                    let value = self.value_at(event, path);
                    encoder.write(
                        path,
                        value.ok_or_else(|| format!("this {name} has no `{path}`, which `events` names"))?,
                        mode,
                    )?;
                    read.push(path);
                }
            }
        }
        for Observed { observation, keys, path, value } in &observed {
            for (path, key) in keys {
                encoder.writer.code(Code::Part);
                encoder.writer.coded(Code::Map, 1);
                encoder.write(path, key, Mode::Whole)?;
                read.push(path);
            }
            let is_partial = options.partial_state.contains(&observation.name);
            encoder.write(path, value, if is_partial { Mode::Part } else { Mode::Whole })?;
        }
        trace.unread(shape).add(event, &read, spot.file, spot.place);
        self.check_keys(event, trace.order)?;
        placing::record(event, layout, trace)
    }

    fn choose_key(&self, event: &Value, trace: &mut Unpacked) -> Result<(), String> {
        let part = |path: &&str| {
            let advice = "If it belongs to no key, leave it out with `select` or `ignored_events`.";
            let value = json::at(event, path)
                .ok_or_else(|| format!("this event has no `{path}`, which is its key. {advice}"))?;
            let label = json::exact_label(value).map_err(|cause| format!("`{path}` {cause}"))?;
            Ok(format!("{path} {label:?}"))
        };
        if !self.key_paths.is_empty() {
            trace.choose_key(self.key_paths.iter().map(part).collect::<Result<Vec<_>, String>>()?.join(", "));
        }
        Ok(())
    }

    fn kind(&self, event: &Value, name: &String, call: Option<&Call>, has_only_state: bool) -> Result<Kind, String> {
        let path = self.layout.path(Field::Action);
        match self.layout.get(event, Field::Action) {
            Some(_) if self.options.stutter_events.contains(name) => Ok(Kind::NoStep),
            Some(given) if call.is_some() || json::text(given).is_some_and(|text| !text.is_empty()) => Ok(Kind::Action),
            Some(other) => Err(format!("`{path}` must be a name, not {}", json::brief(other))),
            None if has_only_state => Ok(Kind::AnyStep),
            None if json::at(event, "log").is_some() && json::at(event, "stream").is_some() => {
                Err(format!("this event has no `{path}`. If Docker wrapped it, set `format = \"docker\"`."))
            }
            None if json::find(event, path).is_some() => {
                Err(format!("this event's `{path}` is empty. To leave such events out, put \"\" in `ignored_events`."))
            }
            None => {
                let names: Vec<_> =
                    json::fields(event).unwrap_or_default().iter().map(|(name, _)| &**name).take(10).collect();
                let advice = match self.syntax {
                    Syntax::Csv(_) => {
                        "If rows come before the one that names the fields, leave them out with `line_pattern`"
                    }
                    _ => "If it is a header, set `header = True`",
                };
                Err(format!(
                    "this event has no `{path}`, but only: {}. {advice}; if it has another form, set `fields` or `mapping`. \
                     `formal trace suggest` can help.",
                    names.join(", ")
                ))
            }
        }
    }

    /// A blank is nothing, unless `nulls` gives it a meaning.
    fn value_at<'e>(&self, event: &'e Value, path: &str) -> Option<&'e Value> {
        json::find(event, path)
            .filter(|value| !json::is_blank(value) || self.options.meanings.of_null(path, value).is_some())
    }

    fn observed<'e>(&self, event: &'e Value) -> Result<Vec<Observed<'e>>, String>
    where
        'a: 'e,
    {
        let mut observed = Vec::new();
        let mut add = |name: &str, is_before, keys, path, value| {
            let observation = Observation { name: name.to_owned(), is_before, has_argument: false };
            observed.push(Observed { observation, keys, path, value })
        };
        for (field, is_before) in [(Field::Before, true), (Field::State, false)] {
            let path = self.layout.path(field);
            if let Some(section) = self.layout.get(event, field) {
                let wrong = || {
                    let advice = "If it is something else, give that field another path in `fields`.";
                    format!("`{path}` must be an object from variable to value, not {}. {advice}", json::brief(section))
                };
                for (name, value) in json::fields(section).ok_or_else(wrong)? {
                    add(name, is_before, Vec::new(), [path, name].join(".").into(), value);
                }
            }
            // A flat format has `state.holder` as one key.
            for (key, _) in json::fields(event).unwrap_or_default() {
                let name = json::below(key, path).filter(|name| !name.is_empty());
                if let Some((name, value)) = name.and_then(|name| Some((name, self.value_at(event, key)?))) {
                    add(name, is_before, Vec::new(), key.into(), value);
                }
            }
        }
        for variable in &self.layout.variables {
            let Some(value) = self.value_at(event, &variable.path) else { continue };
            let key = |path: &'a String| {
                let lacking =
                    || format!("this event has `{}`, but no `{path}` to say which entry that is", variable.path);
                Ok((&**path, self.value_at(event, path).ok_or_else(lacking)?))
            };
            let keys = variable.keys.iter().map(key).collect::<Result<_, String>>()?;
            add(&variable.name, variable.is_before, keys, (&*variable.path).into(), value);
        }
        Ok(observed)
    }

    /// A misspelt `predecessors` or `clock` would leave the events in no order.
    fn check_keys(&self, event: &Value, order: Order) -> Result<(), String> {
        let of_order = [Field::Predecessors, Field::Clock];
        if order != Order::Causal || of_order.iter().any(|field| json::find(event, self.layout.path(*field)).is_some())
        {
            return Ok(());
        }
        for (key, value) in json::fields(event).unwrap_or_default() {
            let may_be = [Some("predecessors").filter(|_| key.len() > 8), json::fields(value).map(|_| "clock")];
            let hint = did_you_mean(key, may_be.into_iter().flatten());
            if !hint.is_empty() && !self.read.contains(&&**key) {
                return Err(format!(
                    "this event has `{key}`, which would not be read.{hint} `fields` says where each field is."
                ));
            }
        }
        Ok(())
    }
}
