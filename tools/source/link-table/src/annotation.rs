//! The JSON object in an `@link` comment: version 4 of TlaLink's format, plus `file` in a selector, and `parameters`
//! and `fields` in a capture.

use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

pub use event_table::{Classification, Point};
pub use source_places::Selector;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Annotation {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bind: Vec<Bind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capture: Vec<Capture>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<Exclude>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub instance: Vec<Instance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bind {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Selector>,
}

/// What to record of a state or a step. In a binding that passed, a step's has `point` and `classification`, and a
/// state's has none of the step's keys. Expressions are in the source's language, and unchecked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    pub binding: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ValueType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<String>,
    /// The only ones to record, of each struct or object in a state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classification: Option<Classification>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// In place of `arguments`: an expression for each of the action's parameters, by name.
    #[serde(default, deserialize_with = "each_once", skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observe: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook: Option<Hook>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Capture {
    /// The identity that a parameter's expression stands for, as `$actor` does.
    pub fn identity_in(expression: &str) -> Option<&str> {
        expression.trim().strip_prefix('$').filter(|name| event_table::IDENTITIES.contains(name))
    }

    pub fn identity(&self, name: &str) -> Option<&str> {
        match name {
            "actor" => self.actor.as_deref(),
            "operation" => self.operation.as_deref(),
            "connection" => self.connection.as_deref(),
            "entity" => self.entity.as_deref(),
            _ => None,
        }
    }

    /// The names and expressions of the `parameters` that are no identities, as an event's arguments list them.
    pub fn recorded_parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.parameters.iter().map(|(name, expression)| (name.as_str(), expression.as_str()));
        all.filter(|(_, expression)| Self::identity_in(expression).is_none())
    }
}

/// A plain map would silently keep the last of two equal keys.
fn each_once<'a, D: Deserializer<'a>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    struct Entries;
    impl<'a> Visitor<'a> for Entries {
        type Value = BTreeMap<String, String>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object from a parameter's name to an expression")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some((name, expression)) = entries.next_entry::<String, String>()? {
                if map.insert(name.clone(), expression).is_some() {
                    return Err(A::Error::custom(format!("duplicate key `{name}`")));
                }
            }
            Ok(map)
        }
    }
    deserializer.deserialize_map(Entries)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    Int,
    Bool,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hook {
    Before,
    After,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclude {
    pub id: String,
    /// Aliases.
    pub from: Vec<String>,
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Selector>,
}

/// Ties a named `INSTANCE` to the field that holds one of TlaLink's primitives. Only the field is checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    pub id: String,
    pub field: String,
    pub kind_instance: String,
    pub model: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub index: Vec<String>,
}
