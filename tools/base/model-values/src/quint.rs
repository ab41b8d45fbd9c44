//! Quint's types, and values as Quint has and writes them.

use crate::trace::State;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// The section of `result.json` that marks a result as about a Quint model. It holds [`Variables`].
pub const SECTION: &str = "quint_variables";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Bool,
    Int,
    Str,
    Set(Box<Type>),
    List(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Operator(Vec<Type>, Box<Type>),
    Tuple(Row),
    Record(Row),
    Sum(Row),
    Variable(String),
    Opaque(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub fields: Vec<(String, Type)>,
    /// The variable that stands for any further fields.
    pub rest: Option<String>,
}

impl Row {
    fn restate(&self, field: &str, value: Value) -> Value {
        match self.fields.iter().find(|(name, _)| name == field) {
            Some((_, of_type)) => of_type.restate(value),
            None => value,
        }
    }
}

impl Type {
    /// TLA+ holds a list, a tuple, a record and a map alike, so only the type tells which a checker's value is.
    pub fn restate(&self, value: Value) -> Value {
        let each = |items: Vec<Value>, of: &Self| items.into_iter().map(|item| of.restate(item)).collect();
        let map = |pairs: Vec<(Value, Value)>, keys: &Self, values: &Self| {
            Value::Map(pairs.into_iter().map(|(key, value)| (keys.restate(key), values.restate(value))).collect())
        };
        match (self, value) {
            (Self::Tuple(row), _) if row.fields.is_empty() && row.rest.is_none() => Value::Tuple(Vec::new()),
            (Self::Set(of), Value::Set(items)) => Value::Set(each(items, of)),
            (Self::List(of), Value::Seq(items) | Value::Tuple(items)) => Value::Seq(each(items, of)),
            (Self::Tuple(row), Value::Seq(items) | Value::Tuple(items)) => Value::Tuple(
                items.into_iter().enumerate().map(|(at, item)| row.restate(&at.to_string(), item)).collect(),
            ),
            (Self::Map(keys, values), Value::Map(pairs)) => map(pairs, keys, values),
            (Self::Map(keys, values), Value::Seq(items)) => {
                map((1..).map(Value::Int).zip(items).collect(), keys, values)
            }
            (Self::Map(keys, values), Value::Record(fields)) => {
                map(fields.into_iter().map(|(key, value)| (Value::Str(key), value)).collect(), keys, values)
            }
            (Self::Record(row), Value::Record(fields)) => Value::Record(
                fields.into_iter().map(|(name, value)| (name.clone(), row.restate(&name, value))).collect(),
            ),
            (Self::Sum(row), Value::Record(mut fields)) => {
                if let Some((tag, held)) = variant(&fields) {
                    fields[1].1 = row.restate(tag, held.clone());
                }
                Value::Record(fields)
            }
            (_, value) => value,
        }
    }
}

/// The tag and the content of a variant, which ITF writes as a record.
pub fn variant(fields: &[(String, Value)]) -> Option<(&str, &Value)> {
    match fields {
        [(first, Value::Str(tag)), (second, held)] if first == "tag" && second == "value" => Some((tag, held)),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub of_type: Type,
}

/// A translated model's variables, by their names in TLA+.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variables(pub BTreeMap<String, Variable>);

impl Variables {
    pub fn restate(&self, state: State) -> State {
        let restate = |(name, value): (String, Value)| match self.0.get(&name) {
            Some(variable) => (variable.name.clone(), variable.of_type.restate(value.normalized()).normalized()),
            None => (name, value),
        };
        let mut state: State = state.into_iter().map(restate).collect();
        state.sort_by(|(one, _), (other, _)| one.cmp(other));
        state
    }
}

/// A value as a Quint expression.
pub struct Shown<'a>(pub &'a Value);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
            items.iter().map(show).collect::<Vec<_>>().join(", ")
        }
        let values = |items: &[Value]| listed(items, |item| Shown(item).to_string());
        match self.0 {
            Value::Bool(value) => write!(f, "{value}"),
            Value::Str(text) => write!(f, "\"{text}\""),
            Value::Seq(items) => write!(f, "[{}]", values(items)),
            Value::Tuple(items) => write!(f, "({})", values(items)),
            Value::Set(items) => write!(f, "Set({})", values(items)),
            Value::Map(pairs) => write!(f, "Map({})", listed(pairs, |(k, v)| format!("{} -> {}", Shown(k), Shown(v)))),
            Value::Record(fields) => match variant(fields) {
                Some((tag, Value::Tuple(items))) if items.is_empty() => f.write_str(tag),
                Some((tag, held)) => write!(f, "{tag}({})", Shown(held)),
                None => write!(f, "{{ {} }}", listed(fields, |(name, value)| format!("{name}: {}", Shown(value)))),
            },
            other => write!(f, "{other}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn shown(of_type: serde_json::Value, value: Value) -> String {
        Shown(&serde_json::from_value::<Type>(of_type).unwrap().restate(value)).to_string()
    }

    #[test]
    fn the_type_tells_what_a_sequence_is() {
        let pair = || Value::Seq(vec![Value::Bool(true), Value::Bool(false)]);
        assert_eq!(shown(json!({"list": "bool"}), pair()), "[true, false]");
        assert_eq!(shown(json!({"map": ["int", "bool"]}), pair()), "Map(1 -> true, 2 -> false)");
        assert_eq!(shown(json!({"tuple": {"fields": [["0", "bool"], ["1", "bool"]]}}), pair()), "(true, false)");
    }

    #[test]
    fn a_variant_shows_its_content_unless_it_has_none() {
        let sum = json!({"sum": {"fields": [["None", {"tuple": {"fields": []}}], ["Some", {"list": "int"}]]}});
        let empty = |tag: &str| {
            Value::Record(vec![("tag".into(), Value::Str(tag.into())), ("value".into(), Value::Seq(Vec::new()))])
        };
        assert_eq!([shown(sum.clone(), empty("None")), shown(sum, empty("Some"))], ["None", "Some([])"]);
    }
}
