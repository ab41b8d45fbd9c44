//! A premise as a BUILD file states it, and the keys that each kind takes.

use diagnostics::text::did_you_mean;
use link_table::Language;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Premise {
    pub id: String,
    pub kind: String,
    /// The ID of a link.
    pub binding: String,
    pub storage: String,
    pub gate: String,
    pub effect: String,
    pub when: Option<bool>,
    pub guard: String,
    pub requires_guard: Vec<String>,
    pub parameter: String,
    pub allowed_calls: Vec<String>,
    pub allowed_properties: Vec<String>,
}

/// A property of every path through a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    GuardedEffect { when: bool },
    Balanced { when: Option<bool> },
    GuardedField,
}

/// Each kind, with its required keys and its optional ones. The first [`PORTABLE`] are not only for C#.
const KINDS: [(&str, &str, &str); 13] = [
    ("guarded-effect", "storage gate effect when", ""),
    ("balanced-gate", "storage gate effect", "when"),
    ("guarded-field", "", "guard requires_guard"),
    ("guarded-try-effect", "storage gate effect when", ""),
    ("balanced-async-gate", "storage gate effect", ""),
    ("stable-storage", "", "storage allowed_calls allowed_properties"),
    ("atomic-exchange-gate", "storage", ""),
    ("monotonic-int32", "", "storage"),
    ("reference-cas-gate", "storage parameter", ""),
    ("reference-cas-effect", "storage effect", ""),
    ("callback-effect", "storage gate effect", ""),
    ("reference-read", "storage", ""),
    ("reference-cell", "", "storage"),
];
const PORTABLE: usize = 3;

impl Premise {
    pub fn read(written: &Map<String, Value>) -> Result<Self, String> {
        let kind = written.get("kind").and_then(Value::as_str).ok_or("it needs a `kind`")?;
        let Some((_, required, optional)) = KINDS.iter().find(|each| each.0 == kind) else {
            return Err(format!("the kind `{kind}` is none of {}", KINDS.map(|each| each.0).join(", ")));
        };
        let required: Vec<_> = ["id", "kind", "binding"].into_iter().chain(required.split_whitespace()).collect();
        let known: Vec<_> = required.iter().copied().chain(optional.split_whitespace()).collect();
        for (key, value) in written {
            let is_name = |value: &Value| value.as_str().is_some_and(|text| !text.trim().is_empty());
            let (fits, wanted) = match key.as_str() {
                key if !known.contains(&key) => {
                    return Err(format!("{kind} takes no `{key}`.{}", did_you_mean(key, known.iter().copied())));
                }
                "when" => (value.is_boolean(), "True or False"),
                "requires_guard" | "allowed_calls" | "allowed_properties" => {
                    (value.as_array().is_some_and(|names| names.iter().all(is_name)), "a list of names")
                }
                _ => (is_name(value), "a string that is not blank"),
            };
            if !fits {
                return Err(format!("`{key}` must be {wanted}"));
            }
        }
        if let Some(key) = required.iter().find(|key| !written.contains_key(**key)) {
            return Err(format!("{kind} needs `{key}`"));
        }
        let premise: Self = serde_json::from_value(written.clone().into()).map_err(|error| error.to_string())?;
        match premise.gate.is_empty() || premise.gate != premise.effect {
            true => Ok(premise),
            false => Err("`gate` and `effect` must differ".to_owned()),
        }
    }

    pub fn applies_to(&self, language: Language) -> bool {
        match language {
            Language::Csharp => true,
            Language::Rust | Language::Go | Language::Java => KINDS[..PORTABLE].iter().any(|each| each.0 == self.kind),
            Language::Cpp | Language::Python | Language::Typescript => false,
        }
    }

    /// None for a kind that is only about the shape of C#.
    pub fn rule(&self) -> Option<Rule> {
        match self.kind.as_str() {
            "guarded-effect" | "guarded-try-effect" => self.when.map(|when| Rule::GuardedEffect { when }),
            "balanced-gate" | "balanced-async-gate" => Some(Rule::Balanced { when: self.when }),
            "guarded-field" => Some(Rule::GuardedField),
            _ => None,
        }
    }
}
