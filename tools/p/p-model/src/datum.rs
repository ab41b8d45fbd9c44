//! P's values, as the checker's bridge reads and writes them.

use crate::model::Type;
use model_values::value::Value;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Float(String),
    String(String),
    Machine(String),
    Event(String),
    Seq(Vec<Datum>),
    Set(Vec<Datum>),
    Map(Vec<(Datum, Datum)>),
    Tuple(Vec<Datum>),
    /// In the order of its type's fields, which P's equality heeds.
    Record(Vec<(String, Datum)>),
    /// As it prints itself.
    Foreign(String),
    /// A state or a member of an enum. Only for showing: at run time a member is an integer.
    Name(String),
}

impl Datum {
    /// Gives the members of enums their names.
    pub fn named(self, declared: &Type) -> Self {
        let each = |items: Vec<Self>, item: &Type| items.into_iter().map(|each| each.named(item)).collect();
        match (self, declared) {
            (Self::Int(number), Type::Enum(members)) => members
                .iter()
                .find(|(_, value)| *value == number)
                .map_or(Self::Int(number), |(name, _)| Self::Name(name.clone())),
            (Self::Seq(items), Type::Seq(item)) => Self::Seq(each(items, item)),
            (Self::Set(items), Type::Set(item)) => Self::Set(each(items, item)),
            (Self::Map(pairs), Type::Map(keys, values)) => {
                Self::Map(pairs.into_iter().map(|(key, value)| (key.named(keys), value.named(values))).collect())
            }
            (Self::Tuple(items), Type::Tuple(types)) if items.len() == types.len() => {
                Self::Tuple(items.into_iter().zip(types).map(|(item, declared)| item.named(declared)).collect())
            }
            (Self::Record(fields), Type::Record(types)) if fields.len() == types.len() => Self::Record(
                fields
                    .into_iter()
                    .zip(types)
                    .map(|((name, field), (_, declared))| (name, field.named(declared)))
                    .collect(),
            ),
            (other, _) => other,
        }
    }

    /// For ITF and the page.
    pub fn to_value(&self) -> Value {
        let each = |items: &[Self]| items.iter().map(Self::to_value).collect();
        match self {
            Self::Null => Value::Model("null".to_owned()),
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Int(number) => Value::Int(*number),
            Self::String(text) => Value::Str(text.clone()),
            Self::Machine(name) | Self::Event(name) | Self::Name(name) => Value::Model(name.clone()),
            Self::Float(text) | Self::Foreign(text) => Value::Unserializable(text.clone()),
            Self::Seq(items) => Value::Seq(each(items)),
            Self::Set(items) => Value::Set(each(items)),
            Self::Tuple(items) => Value::Tuple(each(items)),
            Self::Map(pairs) => {
                Value::Map(pairs.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
            }
            Self::Record(fields) => {
                Value::Record(fields.iter().map(|(name, field)| (name.clone(), field.to_value())).collect())
            }
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = |items: &[Self]| items.iter().map(Self::to_string).collect();
        let (open, parts, close): (_, Vec<String>, _) = match self {
            Self::Null => return f.write_str("null"),
            Self::Bool(flag) => return write!(f, "{flag}"),
            Self::Int(number) => return write!(f, "{number}"),
            Self::String(text) => return write!(f, "{text:?}"),
            Self::Float(text) | Self::Machine(text) | Self::Event(text) | Self::Foreign(text) | Self::Name(text) => {
                return f.write_str(text);
            }
            Self::Seq(items) => ('[', each(items), ']'),
            Self::Set(items) => ('{', each(items), '}'),
            Self::Tuple(items) => ('(', each(items), ')'),
            Self::Map(pairs) => ('{', pairs.iter().map(|(key, value)| format!("{key}: {value}")).collect(), '}'),
            Self::Record(fields) => {
                ('(', fields.iter().map(|(name, field)| format!("{name} = {field}")).collect(), ')')
            }
        };
        write!(f, "{open}{}{close}", parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_of_enums_are_named_at_any_depth_and_other_integers_are_not() {
        let colour = || Box::new(Type::Enum(vec![("RED".into(), 0), ("BLUE".into(), 5)]));
        let declared = Type::Record(vec![
            ("n".into(), Type::Int),
            ("m".into(), Type::Map(colour(), Box::new(Type::Seq(colour())))),
        ]);
        let map = Datum::Map(vec![(Datum::Int(5), Datum::Seq(vec![Datum::Int(0), Datum::Int(7)]))]);
        let datum = Datum::Record(vec![("n".into(), Datum::Int(5)), ("m".into(), map)]);
        assert_eq!(datum.named(&declared).to_string(), "(n = 5, m = {BLUE: [RED, 7]})");
    }
}
