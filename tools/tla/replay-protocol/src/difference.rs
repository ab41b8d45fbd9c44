//! Where a reported state differs from the model's, by path: in words, and as the protocol's hints.

use diagnostics::text::shortened;
use model_values::trace::State;
use model_values::value::{Itf, ModelValues, Value};
use serde_json::json;
use std::collections::BTreeMap;
use std::fmt;
use std::mem::discriminant;

/// The protocol's limits on hints. One more difference is kept, to show that there are more.
pub const MAX_DIFFERENCES: usize = 50;
const MAX_HINT_PATH: usize = 8;
const MAX_VALUE_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Field(String),
    Key(Value),
    /// From 0.
    Index(usize),
    /// What a variant with this tag holds.
    Payload(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// It starts with the variable.
    pub path: Vec<Segment>,
    pub expected: Option<Value>,
    pub actual: Option<Value>,
    /// Whether the value is an element of the set at `path`.
    pub is_element: bool,
}

pub struct Comparison {
    /// Brings equal values to one form.
    pub canonical: fn(Value) -> Value,
    /// How long a path may get.
    pub max_path: usize,
}

impl Comparison {
    pub const TLA: Self = Self { canonical: Value::canonical, max_path: usize::MAX };

    pub const fn for_hints(canonical: fn(Value) -> Value) -> Self {
        Self { canonical, max_path: MAX_HINT_PATH }
    }

    /// Empty exactly when the states are equal. `reported` is sorted by name.
    pub fn differences<'a>(
        &self,
        expected: impl Iterator<Item = (&'a str, &'a Value)>,
        reported: &State,
    ) -> Vec<Difference> {
        let mut walk = Walk { found: Vec::new(), path: Vec::new(), max_path: self.max_path };
        let mut is_met = vec![false; reported.len()];
        for (name, value) in expected {
            let index = reported.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok();
            let actual = index.inspect(|&index| is_met[index] = true).map(|index| &reported[index].1);
            if actual != Some(value) {
                let [expected, actual] = [Some(value), actual].map(|value| value.cloned().map(self.canonical));
                if expected != actual {
                    walk.enter(Segment::Field(name.to_owned()), expected.as_ref(), actual.as_ref());
                }
            }
        }
        for ((name, value), _) in reported.iter().zip(is_met).filter(|(_, is_met)| !is_met) {
            walk.enter(Segment::Field(name.clone()), None, Some(value));
        }
        walk.found
    }
}

struct Walk {
    found: Vec<Difference>,
    path: Vec<Segment>,
    max_path: usize,
}

impl Walk {
    fn note(&mut self, expected: Option<&Value>, actual: Option<&Value>, is_element: bool) {
        if self.found.len() <= MAX_DIFFERENCES {
            let (path, expected, actual) = (self.path.clone(), expected.cloned(), actual.cloned());
            self.found.push(Difference { path, expected, actual, is_element });
        }
    }

    fn enter(&mut self, segment: Segment, expected: Option<&Value>, actual: Option<&Value>) {
        if expected == actual {
            return;
        }
        self.path.push(segment);
        let before = self.found.len();
        if let Some((expected, actual)) = expected.zip(actual).filter(|_| self.path.len() < self.max_path) {
            self.descend(expected, actual);
        }
        // Whatever the parts show, unequal values never go unreported.
        if self.found.len() == before {
            self.note(expected, actual, false);
        }
        self.path.pop();
    }

    fn descend(&mut self, expected: &Value, actual: &Value) {
        if let Some(((tag, payload), (other_tag, other))) = variant(expected).zip(variant(actual)) {
            if tag == other_tag {
                self.enter(Segment::Payload(tag.to_owned()), Some(payload), Some(other));
            }
            return;
        }
        match (expected, actual) {
            (Value::Set(ours), Value::Set(theirs)) => {
                let lacks = |set: &[Value], item: &Value| set.binary_search(item).is_err();
                ours.iter().filter(|item| lacks(theirs, item)).for_each(|item| self.note(Some(item), None, true));
                theirs.iter().filter(|item| lacks(ours, item)).for_each(|item| self.note(None, Some(item), true));
            }
            (Value::Seq(ours), Value::Seq(theirs)) => (0..ours.len().max(theirs.len()))
                .for_each(|index| self.enter(Segment::Index(index), ours.get(index), theirs.get(index))),
            (Value::Seq(items), Value::Record(_)) | (Value::Record(_), Value::Seq(items)) if !items.is_empty() => {}
            _ => {
                let Some((ours, theirs)) = entries(expected).zip(entries(actual)) else { return };
                let mut pairs: BTreeMap<_, _> =
                    ours.into_iter().map(|(key, value)| (key, (Some(value), None))).collect();
                theirs.into_iter().for_each(|(key, value)| pairs.entry(key).or_default().1 = Some(value));
                for (key, (expected, actual)) in pairs {
                    self.enter(
                        if let Value::Str(name) = key { Segment::Field(name) } else { Segment::Key(key) },
                        expected,
                        actual,
                    );
                }
            }
        }
    }
}

fn variant(value: &Value) -> Option<(&str, &Value)> {
    let Value::Record(fields) = value else { return None };
    match &fields[..] {
        [(first, Value::Str(tag)), (second, payload)] if first == "tag" && second == "value" => Some((tag, payload)),
        _ => None,
    }
}

/// A function of any form, by key.
fn entries(value: &Value) -> Option<Vec<(Value, &Value)>> {
    match value {
        Value::Seq(items) => Some((1..).map(Value::Int).zip(items).collect()),
        Value::Record(fields) => Some(fields.iter().map(|(name, value)| (Value::Str(name.clone()), value)).collect()),
        Value::Map(pairs) => Some(pairs.iter().map(|(key, value)| (key.clone(), value)).collect()),
        _ => None,
    }
}

impl fmt::Display for Difference {
    /// The path is in TLA+, so sequences count from 1.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: &Value| shortened(&value.to_string(), MAX_VALUE_CHARS);
        for (place, segment) in self.path.iter().enumerate() {
            match segment {
                Segment::Field(name) if place == 0 => f.write_str(&shortened(name, MAX_VALUE_CHARS)),
                Segment::Field(name) if tla_syntax::is_identifier(name) => {
                    write!(f, ".{}", shortened(name, MAX_VALUE_CHARS))
                }
                Segment::Field(name) => write!(f, "[{}]", show(&Value::Str(name.clone()))),
                Segment::Key(key) => write!(f, "[{}]", show(key)),
                Segment::Index(index) => write!(f, "[{}]", index + 1),
                Segment::Payload(_) => f.write_str(".value"),
            }?;
        }
        match (self.expected.as_ref().map(show), self.actual.as_ref().map(show)) {
            (Some(expected), Some(actual)) => write!(f, ": the model has {expected}, the driver has {actual}"),
            (Some(element), _) if self.is_element => write!(f, ": only the model's set has {element}"),
            (_, Some(element)) if self.is_element => write!(f, ": only the driver's set has {element}"),
            (Some(expected), None) => write!(f, ": the model has {expected}, the driver has nothing"),
            (None, actual) => write!(f, ": the model has nothing, the driver has {}", actual.unwrap_or_default()),
        }
    }
}

impl Difference {
    fn hint(&self) -> serde_json::Value {
        let kind_of = |value: &Value| {
            (discriminant(if let Value::BigInt(_) = value { &Value::Int(0) } else { value }), variant(value).is_some())
        };
        let kind = match (&self.expected, &self.actual, self.is_element) {
            (Some(expected), Some(actual), _) if kind_of(expected) == kind_of(actual) => "value_mismatch",
            (Some(_), Some(_), _) if self.path.len() == MAX_HINT_PATH => "value_mismatch",
            (Some(_), Some(_), _) => "type_mismatch",
            (Some(_), None, true) => "missing_elem",
            (Some(_), None, false) => "missing",
            (None, _, true) => "extra_elem",
            (None, _, false) => "extra",
        };
        let mut hint = json!({"kind": kind, "path": self.hint_path()});
        for (name, value) in [("expected", &self.expected), ("actual", &self.actual)] {
            value.iter().for_each(|value| hint[name] = json!(Itf(value, ModelValues::AsStrings)));
        }
        hint
    }

    fn hint_path(&self) -> Vec<serde_json::Value> {
        let segment = |segment: &Segment| match segment {
            Segment::Field(name) | Segment::Payload(name) => json!({"field": name}),
            Segment::Key(key) => json!({"field": key.to_string()}),
            Segment::Index(index) => json!({"index": index}),
        };
        self.path.iter().map(segment).collect()
    }
}

pub fn hints(differences: &[Difference]) -> Vec<serde_json::Value> {
    let rest = differences.get(MAX_DIFFERENCES).map(|next| json!({"kind": "truncated", "path": next.hint_path()}));
    differences.iter().take(MAX_DIFFERENCES).map(Difference::hint).chain(rest).collect()
}
