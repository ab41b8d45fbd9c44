//! What a family of checks reports. It never picks a verdict: [`crate::policy`] does.

use crate::caveat::Raised;
use crate::result::{Fields, Input, Property, PropertyResult, Tool};
use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};

/// How far finished work reaches. `result.json` has it as `bounds.scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    EveryReachableState,
    BoundedDepth,
    Sampled,
    AssumptionsOnly,
    TypesOnly,
    Inductive,
    PartOfInduction,
    Proved,
    RecordedTraces,
    GivenTraces,
    EveryTransition,
    EveryInput,
    GeneratedCases,
    SingleMutations,
    StructuralLinks,
    SourcePremises,
    OneTestRun,
    CurrentReview,
    Layout,
}

/// A piece of the work, such as one trace of several, that must meet `expect` by itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub name: String,
    /// Empty if it has none, or was not finished.
    pub violations: Vec<Property>,
}

/// A new one is incomplete. Only [`Finding::finish`] can lead to a pass, and only a violation to a rejection.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    pub(crate) scope: Option<Scope>,
    pub(crate) summary: String,
    /// Only those that were confirmed.
    pub violations: Vec<Property>,
    pub caveats: Vec<Raised>,
    pub pieces: Vec<Piece>,
    /// The figures and settings that limit the scope.
    pub bounds: Fields,
    pub properties: Vec<PropertyResult>,
    /// An error rules out a pass. A warning or a note is a line in the log, and must not qualify the result.
    pub diagnostics: Vec<Diagnostic>,
    pub metrics: Fields,
    pub tools: Vec<Tool>,
    pub inputs: Vec<Input>,
    pub sections: Fields,
}

impl Finding {
    /// There is positive proof that all the work was done.
    pub fn finish(&mut self, scope: Scope, summary: impl Into<String>) {
        (self.scope, self.summary) = (Some(scope), summary.into());
    }

    /// The checker confirmed these defects, beside any already in `violations`.
    pub fn violate(&mut self, violations: impl IntoIterator<Item = Property>, summary: impl Into<String>) {
        self.violations.extend(violations);
        (self.scope, self.summary) = (None, summary.into());
    }

    /// The work was not done, and nothing that it found can be relied on.
    pub fn stop(&mut self, summary: impl Into<String>) {
        self.violations.clear();
        (self.scope, self.summary) = (None, summary.into());
    }

    pub fn is_finished(&self) -> bool {
        self.scope.is_some()
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }

    pub fn raise(&mut self, caveat: impl Into<Raised>) {
        self.caveats.push(caveat.into());
    }
}
