//! Walks a client through traces.

use crate::Client;
use anyhow::Result;
use diagnostics::Diagnostic;
use model_values::itf::ItfReader;
use model_values::value::Value;
use replay_protocol::difference::Comparison;
use replay_protocol::step::{ACTION_VARIABLE, Reading, Step, Steps, USUAL_PARAMETER_VARIABLE};
use replay_protocol::wire::{self, NoReport};
use std::path::PathBuf;

const COMPARISON: Comparison = Comparison::for_hints(|mut value| {
    change_keys(&mut value, key_as_integer);
    value.canonical()
});

pub enum TraceSource<'a> {
    File(PathBuf),
    /// Its place in `itfTraces`, and its JSON.
    Inline(usize, &'a [u8]),
}

pub struct Replay<'a> {
    pub traces: Vec<TraceSource<'a>>,
    pub reading: Reading,
    pub goes_on_after_mismatch: bool,
}

impl<'a> Replay<'a> {
    fn open(&self, trace: &TraceSource<'a>) -> Result<Steps<'a>, Diagnostic> {
        let reader = match trace {
            TraceSource::File(path) => ItfReader::open(path, &path.to_string_lossy())?,
            TraceSource::Inline(index, json) => ItfReader::over(json, &format!("itfTraces[{index}]"))?,
        };
        Steps::new(reader, &self.reading)
    }

    /// Returns the exit code.
    pub fn run(&self, client: &mut Client) -> Result<u8> {
        // A faulty trace must be refused before the first step.
        for trace in &self.traces {
            self.open(trace)?.try_for_each(|step| step.map(drop))?;
        }
        if self.traces.is_empty() {
            eprintln!("mirror: there are no traces, so nothing is checked.");
        }
        client.outbox.extend_from_slice(wire::SPEC_IS_VALID);
        'traces: for trace in &self.traces {
            for step in self.open(trace)? {
                match exchange(client, step?) {
                    Ok(true) => {}
                    Ok(false) if self.goes_on_after_mismatch => break,
                    Ok(false) => break 'traces,
                    Err(error) => {
                        client.complain("protocol_error", &error);
                        return Ok(1);
                    }
                }
            }
        }
        client.outbox.extend_from_slice(wire::ALL_STEPS_DONE);
        Ok(0)
    }
}

/// Whether the client's state matches. The error is the text of a `protocol_error`.
pub fn exchange(client: &mut Client, mut step: Step) -> Result<bool, String> {
    let values = step.values.iter_mut().chain(step.parameters.iter_mut().map(|(_, value)| value));
    values.for_each(|value| change_keys(value, key_as_text));
    wire::write_step(&mut client.outbox, &step);
    let mut reported = wire::read_report(&client.receive()?).map_err(|fault| match fault {
        NoReport::Undecodable(cause) => cause,
        NoReport::OtherMessage(name) => format!("Expected ReportState, got: {name}"),
    })?;
    reported.retain(|(name, _)| name != ACTION_VARIABLE && name != USUAL_PARAMETER_VARIABLE);
    let differences = COMPARISON.differences(step.compared(), &reported);
    if differences.is_empty() {
        client.outbox.extend_from_slice(wire::STEP_OK);
    } else {
        wire::write_mismatch(&mut client.outbox, &step, &reported, &differences);
    }
    Ok(differences.is_empty())
}

/// ModelMirrors sends a map's integer keys as text, and its clients expect that.
pub fn key_as_text(key: &mut Value) {
    if let Value::Int(_) | Value::BigInt(_) = key {
        *key = Value::Str(key.to_string());
    }
}

fn key_as_integer(key: &mut Value) {
    if let Value::Str(text) = key
        && let Some(integer) = Value::integer(text).filter(|integer| integer.to_string() == *text)
    {
        *key = integer;
    }
}

pub fn change_keys(value: &mut Value, change: fn(&mut Value)) {
    match value {
        Value::Seq(items) | Value::Tuple(items) | Value::Set(items) => {
            items.iter_mut().for_each(|item| change_keys(item, change));
        }
        Value::Record(fields) => {
            let mut pairs: Vec<_> = fields.drain(..).map(|(name, value)| (Value::Str(name), value)).collect();
            change_pairs(&mut pairs, change);
            if pairs.iter().all(|(key, _)| matches!(key, Value::Str(_))) {
                let field = |(key, value)| if let Value::Str(name) = key { Some((name, value)) } else { None };
                fields.extend(pairs.into_iter().filter_map(field));
            } else {
                *value = Value::Map(pairs);
            }
        }
        Value::Map(pairs) => change_pairs(pairs, change),
        _ => {}
    }
}

fn change_pairs(pairs: &mut [(Value, Value)], change: fn(&mut Value)) {
    for (key, value) in pairs {
        change_keys(key, change);
        change(key);
        change_keys(value, change);
    }
}
