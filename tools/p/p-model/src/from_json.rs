//! Reads a log's JSON as a value of a P type. Nothing is narrowed, rounded or filled in.

use crate::datum::Datum;
use crate::model::{Model, Type};
use diagnostics::text::{did_you_mean, shortened};
use model_values::value::Value;

const MAX_DEPTH: usize = 100;

/// What is wrong, and the way to it from the inside out.
struct Misfit {
    cause: String,
    path: Vec<String>,
}

type Read<T> = Result<T, Misfit>;

fn misfit<T>(cause: impl Into<String>) -> Read<T> {
    Err(Misfit { cause: cause.into(), path: Vec::new() })
}

fn inside<T>(read: Read<T>, step: impl FnOnce() -> String) -> Read<T> {
    read.map_err(|mut misfit| {
        misfit.path.push(step());
        misfit
    })
}

fn is_null(json: &Value) -> bool {
    matches!(json, Value::Unserializable(text) if text == "null")
}

fn describe(json: &Value) -> String {
    match json {
        Value::Record(_) | Value::Map(_) => "an object".to_owned(),
        Value::Seq(items) | Value::Tuple(items) | Value::Set(items) => format!("an array of {}", items.len()),
        Value::Bool(flag) => flag.to_string(),
        other => shortened(&other.to_string(), 60),
    }
}

impl Model {
    /// `json` is None if the line lacks it. Errors call it `name`.
    pub fn read(&self, json: Option<&Value>, declared: &Type, name: &str) -> Result<Datum, String> {
        let read = match (json, declared) {
            (_, Type::Null) | (None, Type::Any | Type::Machine | Type::Event) => Ok(Datum::Null),
            (None, _) => misfit("is missing"),
            (Some(json), _) => self.datum(json, declared, 0),
        };
        read.map_err(|Misfit { cause, path }| {
            let path: String = std::iter::once(name).chain(path.iter().rev().map(String::as_str)).collect();
            format!("`{}` {cause}", shortened(path.trim_start_matches('.'), 200))
        })
    }

    fn datum(&self, json: &Value, declared: &Type, depth: usize) -> Read<Datum> {
        if depth > MAX_DEPTH {
            return misfit(format!("is nested deeper than the limit of {MAX_DEPTH}"));
        }
        let items = |items: &[Value], types: &mut dyn Iterator<Item = &Type>| -> Read<Vec<Datum>> {
            let read =
                |(index, (item, declared))| inside(self.datum(item, declared, depth + 1), || format!("[{index}]"));
            items.iter().zip(types).enumerate().map(read).collect()
        };
        let all = |values: &[Value], item: &Type| items(values, &mut std::iter::repeat(item));
        let members = |values: &[Value], item: &Type| match all(values, item)? {
            members if members.contains(&Datum::Null) => misfit("has `null`, which no set of P's can hold"),
            members => Ok(Datum::Set(members)),
        };
        Ok(match (declared, json) {
            (Type::Any | Type::Machine | Type::Event, _) if is_null(json) => Datum::Null,
            (Type::Bool | Type::Any, Value::Bool(flag)) => Datum::Bool(*flag),
            (Type::Int | Type::Any, Value::Int(number)) => Datum::Int(*number),
            (Type::Int | Type::Any, Value::BigInt(_)) => return misfit("does not fit the 64 bits of P's `int`"),
            (Type::Float, Value::Int(number)) => Datum::Float(number.to_string()),
            (Type::Float | Type::Any, Value::Unserializable(_) | Value::BigInt(_))
                if json.to_string().parse().is_ok_and(f64::is_finite) =>
            {
                Datum::Float(json.to_string())
            }
            (Type::String | Type::Any, Value::Str(text)) => Datum::String(text.clone()),
            (Type::Machine, Value::Str(name)) if !name.is_empty() => Datum::Machine(name.clone()),
            (Type::Machine, Value::Int(number)) => Datum::Machine(number.to_string()),
            (Type::Event, Value::Str(name)) if self.payload_of(name).is_some() => Datum::Event(name.clone()),
            (Type::Enum(members), Value::Int(number)) if members.iter().any(|(_, value)| value == number) => {
                Datum::Int(*number)
            }
            (Type::Enum(members), _) => return member(json, members),
            (Type::Seq(item), Value::Seq(values)) => Datum::Seq(all(values, item)?),
            (Type::Any, Value::Seq(values)) => Datum::Seq(all(values, declared)?),
            (Type::Set(item), Value::Seq(values) | Value::Set(values)) => members(values, item)?,
            (Type::Any, Value::Set(values)) => members(values, declared)?,
            (Type::Tuple(types), Value::Seq(values) | Value::Tuple(values)) if types.len() == values.len() => {
                Datum::Tuple(items(values, &mut types.iter())?)
            }
            (Type::Any, Value::Tuple(values)) => Datum::Tuple(all(values, declared)?),
            (Type::Record(types), Value::Record(fields)) => {
                self.record(fields, types.iter().map(|(name, declared)| (name, declared)), depth)?
            }
            (Type::Any, Value::Record(fields)) => {
                self.record(fields, fields.iter().map(|(name, _)| (name, declared)), depth)?
            }
            (Type::Map(keys, values), Value::Record(fields)) => {
                self.map(fields.iter().map(|(name, value)| (key_of(name, keys), value)), keys, values, depth)?
            }
            (Type::Map(keys, values), Value::Map(pairs)) => {
                self.map(pairs.iter().map(|(key, value)| (key.clone(), value)), keys, values, depth)?
            }
            (Type::Any, Value::Map(pairs)) => {
                self.map(pairs.iter().map(|(key, value)| (key.clone(), value)), declared, declared, depth)?
            }
            (Type::Foreign(name), _) => return misfit(format!("has the foreign type {name}, which no log can give")),
            _ => return misfit(format!("is {}, but must be {}", describe(json), wanted(declared))),
        })
    }

    fn record<'a>(
        &self,
        fields: &[(String, Value)],
        types: impl Iterator<Item = (&'a String, &'a Type)>,
        depth: usize,
    ) -> Read<Datum> {
        let read = |(name, declared): (&String, &Type)| {
            let field = match fields.iter().find(|(other, _)| other == name) {
                Some((_, field)) => self.datum(field, declared, depth + 1),
                None => misfit(format!("is missing.{}", did_you_mean(name, fields.iter().map(|(other, _)| &**other)))),
            };
            Ok((name.clone(), inside(field, || format!(".{name}"))?))
        };
        types.map(read).collect::<Read<_>>().map(Datum::Record)
    }

    fn map<'a>(
        &self,
        pairs: impl Iterator<Item = (Value, &'a Value)>,
        keys: &Type,
        values: &Type,
        depth: usize,
    ) -> Read<Datum> {
        let (mut map, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        for (json, value) in pairs {
            let key = self
                .datum(&json, keys, depth + 1)
                .or_else(|fault| misfit(format!("has a key that {}", fault.cause)))?;
            if key == Datum::Null || !seen.insert(key.clone()) {
                return misfit(format!(
                    "has the key {key}{}",
                    if key == Datum::Null { ", which P refuses" } else { " twice" }
                ));
            }
            let value = inside(self.datum(value, values, depth + 1), || format!("[{key}]"))?;
            map.push((key, value));
        }
        Ok(Datum::Map(map))
    }
}

fn member(json: &Value, members: &[(String, i64)]) -> Read<Datum> {
    match members.iter().find(|(name, _)| matches!(json, Value::Str(text) if text == name)) {
        Some((_, value)) => Ok(Datum::Int(*value)),
        None => {
            let names: Vec<_> = members.iter().map(|(name, _)| &**name).collect();
            misfit(format!("is {}, but must be one of: {}", describe(json), names.join(", ")))
        }
    }
}

/// JSON writes every key as a string.
fn key_of(name: &str, declared: &Type) -> Value {
    let plain = match declared {
        Type::Int | Type::Enum(_) => Value::integer(name),
        Type::Bool => name.parse().ok().map(Value::Bool),
        _ => None,
    };
    plain.unwrap_or_else(|| Value::Str(name.to_owned()))
}

fn wanted(declared: &Type) -> String {
    match declared {
        Type::Bool => "true or false",
        Type::Int => "an integer",
        Type::Float => "a number",
        Type::String => "a string",
        Type::Machine => "a name or a number for a machine",
        Type::Event => "the name of an event",
        Type::Seq(_) | Type::Set(_) => "an array",
        Type::Tuple(types) => return format!("an array of {}", types.len()),
        Type::Map(..) | Type::Record(_) => "an object",
        Type::Null | Type::Any | Type::Enum(_) | Type::Foreign(_) => "a value that P can hold",
    }
    .to_owned()
}

#[cfg(test)]
mod tests;
