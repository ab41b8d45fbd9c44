//! Jepsen's histories, as EDN maps or as the lines that it prints. A call and its return make one event.

use super::{Entry, Fault};
use crate::json;
use crate::source::Place;
use clojure_reader::edn::{self, Edn};
use clojure_reader::error::Code;
use model_values::itf::MAX_DEPTH;
use model_values::value::Value;
use regex::Regex;
use std::collections::{BTreeMap, VecDeque};
use std::sync::LazyLock;

/// Ends the name of a call that is known to have had no effect.
pub const FAILED: &str = ":fail";
/// The most lines of one operation. Each one parses it again.
const MAX_LINES: u32 = 1000;

static PRINTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:^|\s)(\d+|:[\w-]+)\s+(:(?:invoke|ok|fail|info)\s.*)").expect("it is valid"));

#[derive(Default)]
pub struct History {
    /// The calls that have not returned, by process.
    open: BTreeMap<String, (Entry, i64)>,
    operations: i64,
    /// The start of a map that goes on.
    unfinished: Option<(String, Place)>,
}

impl History {
    pub fn add(&mut self, line: &str, place: Place, events: &mut VecDeque<Entry>) -> Result<(), Fault> {
        let (text, mut start) = match self.unfinished.take() {
            Some((before, start)) => (format!("{before}\n{line}"), start),
            None if !line.trim_start().starts_with(['{', '#', '[', '(', ']', ')', ';']) => {
                return self.take(printed(line).map_err(|cause| (place, cause))?, place, events);
            }
            None => (line.to_owned(), place),
        };
        let mut rest = &*text;
        loop {
            // The whole history may be one vector or list.
            let form = rest.trim_start_matches(|each: char| each.is_whitespace() || "[](),".contains(each));
            start = start.after(&rest[..rest.len() - form.len()]);
            if form.is_empty() || form.starts_with(';') {
                return Ok(());
            }
            let (operation, after) = match edn::read(form) {
                Err(error) if error.code == Code::UnexpectedEOF && place.line - start.line < MAX_LINES => {
                    self.unfinished = Some((form.to_owned(), start));
                    return Ok(());
                }
                read => read.map_err(|error| (start, not_edn(&error.code)))?,
            };
            self.take(value(&operation, 0), start, events)?;
            (start, rest) = (start.after(&form[..form.len() - after.len()]), after);
        }
    }

    fn take(&mut self, operation: Value, place: Place, events: &mut VecDeque<Entry>) -> Result<(), Fault> {
        let field =
            |name| json::at(&operation, name).ok_or_else(|| (place, format!("this operation has no `:{name}`")));
        // The nemesis is no client.
        let Value::Int(process) = field("process")? else { return Ok(()) };
        let (process, kind, name) = (process.to_string(), json::label(field("type")?), field("f")?);
        self.operations += 1;
        match (&*kind, self.open.remove(&process)) {
            ("invoke", None) => drop(self.open.insert(process, (Entry { object: operation, place }, self.operations))),
            ("invoke", Some((call, _))) => {
                return Err((
                    place,
                    format!("process {process} calls again, but line {} has not returned", call.place.line),
                ));
            }
            ("ok" | "fail" | "info", Some((call, start))) if json::at(&call.object, "f") == Some(name) => {
                // Only what succeeded has a value of its own.
                let told = if kind == "ok" { Entry { object: operation, place } } else { call };
                events.push_back(event(told, &kind, start, Some(self.operations).filter(|_| kind != "info")));
            }
            _ => return Err((place, format!("this `:{kind}` answers no such call of process {process}"))),
        }
        Ok(())
    }

    pub fn finish(&mut self, events: &mut VecDeque<Entry>) -> Result<(), Fault> {
        let open = std::mem::take(&mut self.open).into_values();
        events.extend(open.map(|(call, start)| event(call, "info", start, None)));
        self.unfinished.take().map_or(Ok(()), |(_, place)| Err((place, not_edn(&Code::UnexpectedEOF))))
    }
}

fn not_edn(code: &Code) -> String {
    format!("this operation is cut off, or is not EDN ({code:?})")
}

fn printed(line: &str) -> Result<Value, String> {
    let unknown = "this line is no operation of Jepsen's. If other lines come between, set `line_pattern`.";
    let groups = PRINTED.captures(line).ok_or(unknown)?;
    let (mut rest, mut fields) = (&line[groups.get(1).map_or(0, |process| process.start())..], Vec::new());
    for name in ["process", "type", "f", "value"] {
        let (form, after) = edn::read(rest).map_err(|error| not_edn(&error.code))?;
        fields.push((name.to_owned(), value(&form, 0)));
        rest = after;
        if name == "process" && !matches!(form, Edn::Int(_)) {
            break;
        }
    }
    Ok(json::record(fields))
}

fn event(Entry { object, place }: Entry, kind: &str, start: i64, end: Option<i64>) -> Entry {
    let field = |name| json::find(&object, name).cloned().unwrap_or_else(json::null);
    let value = field("value");
    let fields = [
        ("action", Value::Str(json::label(&field("f")) + if kind == "fail" { FAILED } else { "" })),
        ("actor", field("process")),
        ("args", if json::items(&value).is_some() { value.clone() } else { Value::Seq(vec![value.clone()]) }),
        ("start", Value::Int(start)),
        ("end", end.map_or_else(json::null, Value::Int)),
        ("type", Value::Str(kind.to_owned())),
        ("value", value),
    ];
    let mut event = json::record(fields.map(|(name, value)| (name.to_owned(), value)).into());
    for (name, value) in json::fields(&object).unwrap_or_default() {
        json::add_default(&mut event, name, value.clone());
    }
    Entry { object: event, place }
}

/// The fields of an operation that say what its event's own do.
pub const REPEATED_FIELDS: [&str; 5] = ["f", "index", "process", "type", "value"];

fn value(form: &Edn, depth: usize) -> Value {
    let inner = |form| value(form, depth + 1);
    match form {
        _ if depth == MAX_DEPTH => Value::Unserializable(format!("nested deeper than the limit of {MAX_DEPTH}")),
        Edn::Nil => json::null(),
        Edn::Bool(flag) => Value::Bool(*flag),
        Edn::Int(number) => Value::Int(*number),
        Edn::Key(text) | Edn::Symbol(text) | Edn::Str(text) => Value::Str(text.to_string()),
        Edn::Tagged(_, form) => inner(form),
        Edn::Vector(items) | Edn::List(items) => Value::Seq(items.iter().map(inner).collect()),
        Edn::Set(items) => Value::Set(items.iter().map(inner).collect()),
        Edn::Map(pairs) => {
            json::record(pairs.iter().map(|(key, item)| (json::label(&inner(key)), inner(item))).collect())
        }
        other => Value::Unserializable(other.to_string()),
    }
}
