//! Turns the values of events into the model's. It never narrows, rounds or drops anything.

use crate::meanings::{Meanings, Seen};
use crate::packed::{Code, Writer};
use crate::{json, number};
use model_values::value::Value;
use std::collections::BTreeSet;
use std::fmt::Write;

const MAX_ALTERED_NAMED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Whole,
    /// Objects give only some entries.
    Part,
    /// For what a mapping may never read. A number that TLC cannot hold becomes a string, which TLC refuses to compare
    /// with an integer. A field that is `null` is left out.
    Raw,
    /// A `null` is a result that never came.
    Unreturned,
}

pub struct Encoder<'a> {
    pub writer: &'a mut Writer,
    pub meanings: &'a Meanings,
    pub seen: &'a mut Seen,
    /// The fields of raw events whose numbers became strings.
    pub altered: &'a mut BTreeSet<String>,
}

impl Encoder<'_> {
    /// `path` is where the event has it.
    pub fn write(&mut self, path: &str, value: &Value, mode: Mode) -> Result<(), String> {
        let mut path = path.to_owned();
        self.value(&mut path, value, mode).map_err(|cause| format!("`{path}` {cause}"))
    }

    /// Each by itself, as the items of the list at `path`.
    pub fn write_each(&mut self, path: &str, items: &[Value], mode: Mode) -> Result<(), String> {
        let mut path = String::with_capacity(path.len() + 8) + path;
        let written = items.iter().enumerate().try_for_each(|(index, item)| self.below(&mut path, index, item, mode));
        written.map_err(|cause| format!("`{path}` {cause}"))
    }

    pub fn write_plain(&mut self, value: &Value) -> Result<(), String> {
        self.plain(value).map_err(|cause| format!("an argument in `events` {cause}"))
    }

    /// On an error, `path` is left at the fault.
    fn below(
        &mut self,
        path: &mut String,
        step: impl std::fmt::Display,
        value: &Value,
        mode: Mode,
    ) -> Result<(), String> {
        let length = path.len();
        let _ = write!(path, "{}{step}", if length == 0 { "" } else { "." });
        self.value(path, value, mode).map(|()| path.truncate(length))
    }

    fn value(&mut self, path: &mut String, value: &Value, mode: Mode) -> Result<(), String> {
        let inner = if mode == Mode::Part { Mode::Whole } else { mode };
        if mode == Mode::Part && matches!(value, Value::Record(_) | Value::Map(_)) {
            self.writer.code(Code::Part);
        }
        match value {
            Value::Seq(items) | Value::Tuple(items) => {
                self.writer.coded(Code::Array, items.len());
                items.iter().enumerate().try_for_each(|(index, item)| self.below(path, index, item, inner))
            }
            Value::Set(items) => {
                let distinct: BTreeSet<_> = items.iter().map(|item| item.clone().normalized()).collect();
                self.writer.coded(Code::Set, distinct.len());
                distinct.iter().try_for_each(|item| self.value(path, item, inner))
            }
            Value::Record(fields) => self.record(path, fields, mode),
            Value::Map(pairs) => {
                self.writer.coded(Code::Map, pairs.len());
                pairs.iter().try_for_each(|(key, item)| {
                    match self.meanings.set_of_keys(path) {
                        Some(set) => self.id(set, key)?,
                        None => self.plain(key)?,
                    }
                    self.below(path, json::label(key), item, mode)
                })
            }
            _ if mode == Mode::Unreturned && json::is_null(value) => {
                self.writer.code(Code::Any);
                Ok(())
            }
            _ if !self.meanings.is_empty() && self.with_meaning(path, value)? => Ok(()),
            _ => self.scalar(path, value, mode),
        }
    }

    fn record(&mut self, path: &mut String, fields: &[(String, Value)], mode: Mode) -> Result<(), String> {
        let (meanings, above) = (self.meanings, if path.is_empty() { String::new() } else { format!("{path}.") });
        let is_left_out = |(name, value): &&(String, Value)| {
            mode == Mode::Raw
                && (json::is_null(value) || json::is_blank(value))
                && meanings.of_null(&format!("{above}{name}"), value).is_none()
        };
        let (present, set) = (fields.iter().filter(|field| !is_left_out(field)), meanings.set_of_keys(path));
        self.writer.coded(if set.is_some() { Code::Map } else { Code::Object }, present.clone().count());
        for (name, field) in present {
            match set {
                Some(set) => self.id(set, &Value::Str(name.clone()))?,
                None => self.text(name, mode)?,
            }
            self.below(path, name, field, mode)?;
        }
        Ok(())
    }

    /// As if the target gave no meanings.
    fn plain(&mut self, value: &Value) -> Result<(), String> {
        let (writer, seen, altered) = (&mut *self.writer, &mut *self.seen, &mut *self.altered);
        Encoder { writer, meanings: &Meanings::default(), seen, altered }.value(&mut String::new(), value, Mode::Whole)
    }

    /// False if it has none.
    fn with_meaning(&mut self, path: &str, value: &Value) -> Result<bool, String> {
        if let Some(meaning) = self.meanings.of_null(path, value) {
            self.plain(&meaning)?;
        } else if json::is_null(value) {
            return Ok(false);
        } else if let Some(set) = self.meanings.set_of(path) {
            self.id(set, value)?;
        } else if let Some(scale) = self.meanings.scale_of(path) {
            self.writer.coded(Code::Ranked, self.seen.number(scale, value)? as usize);
            self.writer.text(&json::label(value));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn id(&mut self, set: usize, value: &Value) -> Result<(), String> {
        let id = json::exact_label(value)?;
        self.writer.coded(Code::Id, set);
        self.writer.text(&id);
        self.writer.number(self.seen.id(set, id));
        Ok(())
    }

    fn text(&mut self, text: &str, mode: Mode) -> Result<(), String> {
        if mode != Mode::Raw && text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(json::NOT_TEXT.to_owned());
        }
        self.writer.code(Code::Text);
        self.writer.text(text);
        Ok(())
    }

    fn number(&mut self, code: Code, number: usize) -> Result<(), String> {
        self.writer.coded(code, number);
        Ok(())
    }

    fn scalar(&mut self, path: &str, value: &Value, mode: Mode) -> Result<(), String> {
        let whole = match value {
            Value::Bool(flag) => return self.number(Code::Boolean, usize::from(*flag)),
            Value::Str(text) => return self.text(text, mode),
            Value::Model(word) => {
                let flag = ["false", "true"].iter().position(|flag| flag.eq_ignore_ascii_case(word));
                let number = number::in_word(word).and_then(|number| i32::try_from(number).ok());
                let typed =
                    flag.map(|flag| (Code::Boolean, flag)).or(number.map(|number| (Code::Integer, number as usize)));
                let Some((code, number)) = typed else { return self.text(word, mode) };
                self.writer.code(Code::Word);
                self.writer.text(word);
                return self.number(code, number);
            }
            Value::Int(number) => Some(i128::from(*number)),
            other => number::whole(&other.to_string()),
        };
        if let Some(number) = whole.and_then(|number| i32::try_from(number).ok()) {
            return self.number(Code::Integer, number as usize);
        }
        let shown = json::brief(value);
        if mode == Mode::Raw {
            let field = path.rsplit('.').find(|step| step.parse::<usize>().is_err()).unwrap_or(path);
            if self.altered.len() < MAX_ALTERED_NAMED && !self.altered.contains(field) {
                self.altered.insert(field.to_owned());
            }
            return self.text(&value.to_string(), mode);
        }
        Err(if json::is_null(value) {
            "is null, which is no TLA+ value. Say what it means, in `nulls`.".to_owned()
        } else if whole.is_some() || matches!(value, Value::BigInt(_)) {
            format!("is {shown}, which TLC cannot hold: its integers have 32 bits. List the field in `ids` or `ranks`.")
        } else if number::scaled(&shown, 0).is_some() {
            format!("is {shown}, which is no TLA+ value. If only its order matters, list the field in `ranks`.")
        } else {
            format!("is {shown}, which is no TLA+ value")
        })
    }
}
