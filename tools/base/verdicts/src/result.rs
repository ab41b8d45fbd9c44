//! `result.json`: one schema for every checker. docs/results.md describes it for users.

use crate::caveat::Raised;
use crate::fingerprint::Fingerprint;
use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

pub const SCHEMA_VERSION: u32 = 1;
/// How many caveats of one kind, or pieces that miss a control, a sentence names.
const MOST_NAMED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    /// The checker finished and found a defect.
    Rejected,
    /// Anything else. It meets no expectation.
    Incomplete,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Passed => "PASSED",
            Self::Rejected => "REJECTED",
            Self::Incomplete => "INCOMPLETE",
        })
    }
}

/// Something that a check is asked to show, such as `invariant:NoLeak` or `deadlock`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Property {
    pub kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Property {
    pub fn named(kind: &str, name: &str) -> Self {
        Self { kind: kind.to_owned(), name: Some(name.to_owned()) }
    }

    pub fn unnamed(kind: &str) -> Self {
        Self { kind: kind.to_owned(), name: None }
    }
}

/// Whether `expect` names one of `violations`, its whole kind, or any rejection.
pub(crate) fn shows(violations: &[Property], expect: &str) -> bool {
    violations.iter().any(|each| expect == "rejected" || expect == each.kind || expect == each.to_string())
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind)?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Within the result's bounds.
    Holds,
    Violated,
    /// The check stopped before it could tell.
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PropertyResult {
    #[serde(flatten)]
    pub property: Property,
    pub status: Status,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

/// The digest of what was extracted from a source, so a comment does not change it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub path: String,
    pub sha256: String,
}

/// Named values, which differ from one checker to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields(BTreeMap<String, Value>);

impl Fields {
    pub fn insert(&mut self, name: impl Into<String>, value: Value) {
        self.0.insert(name.into(), value);
    }
}

impl<Name: Into<String>> Extend<(Name, Value)> for Fields {
    fn extend<T: IntoIterator<Item = (Name, Value)>>(&mut self, fields: T) {
        fields.into_iter().for_each(|(name, value)| self.insert(name, value));
    }
}

impl std::ops::Deref for Fields {
    type Target = BTreeMap<String, Value>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckResult {
    pub schema_version: u32,
    pub label: String,
    /// The rule, such as `tla_check`.
    pub check: String,
    pub verdict: Verdict,
    pub expect: String,
    pub expectation_met: bool,
    /// The pieces of a control's work, such as traces, that lack the expected violation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expectation_unmet_in: Vec<String>,
    /// What was shown, what was found, or why neither. Then the caveats.
    pub summary: String,
    /// How far a pass reaches.
    pub bounds: Fields,
    #[serde(default)]
    pub caveats: Vec<Raised>,
    pub violations: Vec<Property>,
    pub properties: Vec<PropertyResult>,
    pub diagnostics: Vec<Diagnostic>,
    /// The checker's own figures. One that is unknown is absent.
    pub metrics: Fields,
    pub tools: Vec<Tool>,
    pub inputs: Vec<Input>,
    /// What the test read. Reports compare it with today's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
    /// Top-level fields of one family of checks, or of a later release.
    #[serde(flatten)]
    pub sections: Fields,
}

impl CheckResult {
    /// Derived from what was found, so that a stored result cannot just say so.
    pub fn meets(&self, expect: &str) -> bool {
        match self.verdict {
            Verdict::Passed => expect == "pass" && !self.caveats.iter().any(Raised::is_open),
            Verdict::Rejected if !self.expectation_unmet_in.is_empty() => false,
            Verdict::Rejected => expect == "rejected" || shows(&self.violations, expect),
            Verdict::Incomplete => false,
        }
    }

    pub fn raises(&self, caveat: &str) -> bool {
        self.caveats.iter().any(|each| each.name == caveat)
    }

    /// The caveats that bear on the verdict. No doubt weakens a confirmed violation.
    pub fn shown_caveats(&self) -> impl Iterator<Item = &Raised> {
        self.caveats.iter().filter(|caveat| self.verdict != Verdict::Rejected || !caveat.is_open())
    }

    /// The summary without its caveats.
    pub fn headline(&self) -> &str {
        self.summary.strip_suffix(&self.caveats_in_words()).unwrap_or(&self.summary)
    }

    pub(crate) fn caveats_in_words(&self) -> String {
        let mut kinds: Vec<(&str, Vec<String>)> = Vec::new();
        let mut seen = HashSet::new();
        for caveat in self.shown_caveats().filter(|caveat| seen.insert(&caveat.message)) {
            match kinds.iter_mut().find(|(name, _)| *name == caveat.name) {
                Some((_, sentences)) => sentences.push(caveat.message.clone()),
                None => kinds.push((&caveat.name, vec![caveat.to_string()])),
            }
        }
        let in_words = |(name, sentences): (&str, Vec<String>)| match sentences.len() {
            count if count <= MOST_NAMED + 1 => format!(" {}", sentences.join(" ")),
            count => format!(
                " {} There are {} more of the kind `{name}`.",
                sentences[..MOST_NAMED].join(" "),
                count - MOST_NAMED
            ),
        };
        kinds.into_iter().map(in_words).collect()
    }

    /// A test's exit code: 0 when `expect` is met, 2 when the check is incomplete, and otherwise 1.
    pub fn exit_code(&self) -> u8 {
        match self.verdict {
            _ if self.expectation_met => 0,
            Verdict::Incomplete => 2,
            _ => 1,
        }
    }

    /// How the verdict stands to `expect`, where that is not obvious.
    pub fn expectation_remark(&self) -> Option<String> {
        let expect = &self.expect;
        let found = self.violations.iter().map(Property::to_string).collect::<Vec<_>>().join(" and ");
        Some(match self.verdict {
            _ if expect == "pass" => return None,
            Verdict::Rejected if !self.expectation_unmet_in.is_empty() => {
                let (named, others) =
                    self.expectation_unmet_in.split_at(self.expectation_unmet_in.len().min(MOST_NAMED));
                let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
                format!("The test fails: each part must show {expect}, and {}{more} did not.", named.join(", "))
            }
            Verdict::Rejected if expect == "rejected" => "A rejection is expected, so the test succeeds.".to_owned(),
            Verdict::Passed if expect == "rejected" => "The test fails: it expects a rejection.".to_owned(),
            _ if self.expectation_met => format!("This is the expected violation ({expect}), so the test succeeds."),
            Verdict::Passed => format!("The test fails: it expects {expect}, and nothing was violated."),
            Verdict::Rejected => format!("The test fails: it expects {expect}, and found {found}."),
            Verdict::Incomplete => {
                format!("The test fails: it expects {expect}, which an incomplete check never meets.")
            }
        })
    }
}
