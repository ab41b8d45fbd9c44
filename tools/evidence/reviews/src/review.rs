//! `<name>.review.formal.json`: what a review asks, and how its decisions stand to today's inputs.

use crate::change::{self, Change};
use crate::decision::{self, Decision, Disposition, Origin};
use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use verdicts::fingerprint::Part;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Accepted,
    Pending,
    Rejected,
    Stale,
    /// Its inputs or its decisions cannot be read.
    Incomplete,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Pending => "pending",
            Self::Rejected => "rejected",
            Self::Stale => "stale",
            Self::Incomplete => "incomplete",
        }
    }
}

/// What a BUILD file asks of a reviewer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Obligation {
    pub label: String,
    pub claim: String,
    pub assumptions: Vec<String>,
    pub limits: Vec<String>,
    pub origin: Origin,
    pub build_file: String,
    pub decision_file: String,
}

/// Both ends of a link.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub id: String,
    pub operator: String,
    pub model: Location,
    /// The symbol and its place. None if the link is broken.
    pub code: Option<(String, Location)>,
}

impl From<&link_table::Link> for Link {
    fn from(link: &link_table::Link) -> Self {
        Self {
            id: link.id.clone(),
            operator: link.endpoint.name.clone(),
            model: link.endpoint.location.clone(),
            code: link.source.as_ref().map(|source| (source.symbol.clone(), source.node.location.clone())),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Review {
    pub schema_version: u32,
    #[serde(flatten)]
    pub obligation: Obligation,
    pub is_summary: bool,
    /// What a decision made today covers.
    pub covers: Vec<Part>,
    pub links: Vec<Link>,
    pub status: Status,
    /// The decision that gives the status.
    pub decision: Option<Decision>,
    /// Since that decision.
    pub changes: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
    /// The summaries that this one rests on, directly or not, and which of those are not accepted.
    pub depends_on: Vec<String>,
    pub open_dependencies: Vec<String>,
}

impl Review {
    /// A pending review of `inputs`.
    pub fn new(obligation: Obligation, inputs: Vec<Part>) -> Self {
        // A claim may be wrapped anew.
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut covers = vec![
            Part::new("claim", "", words(&obligation.claim)),
            Part::new("option", "origin", obligation.origin.to_string()),
        ];
        covers.extend(obligation.assumptions.iter().map(|text| Part::new("assumption", words(text), "")));
        covers.extend(obligation.limits.iter().map(|text| Part::new("limit", words(text), "")));
        for input in inputs {
            if !covers.contains(&input) {
                covers.push(input);
            }
        }
        Self {
            schema_version: SCHEMA_VERSION,
            obligation,
            is_summary: false,
            covers,
            links: Vec::new(),
            status: Status::Pending,
            decision: None,
            changes: Vec::new(),
            diagnostics: Vec::new(),
            depends_on: Vec::new(),
            open_dependencies: Vec::new(),
        }
    }

    /// Sets the status. Where branches decided independently, a rejection outweighs an acceptance.
    pub fn judge(&mut self, decisions: &[Decision]) {
        let is_rejection = |decision: &Decision| decision.disposition == Disposition::Rejected;
        let needs_human = self.obligation.origin == Origin::Human;
        let counts = |decision: &Decision| !needs_human || decision.origin == Origin::Human || is_rejection(decision);
        let latest = decision::latest(decisions, counts);
        let changes = |decision: &Decision| change::between(&decision.covers, &self.covers);
        let (current, outdated): (Vec<_>, Vec<_>) = latest.iter().copied().partition(|each| changes(each).is_empty());
        let rejection = current.iter().chain(&outdated).copied().find(|decision| is_rejection(decision));
        let (status, decision) = match (current.last(), rejection) {
            (Some(_), Some(rejection)) => (Status::Rejected, Some(rejection)),
            (Some(acceptance), None) => (Status::Accepted, Some(*acceptance)),
            (None, _) if latest.is_empty() => (Status::Pending, None),
            (None, _) => (Status::Stale, rejection.or(outdated.last().copied())),
        };
        self.changes = decision.map(changes).unwrap_or_default();
        (self.status, self.decision) = (status, decision.cloned());

        if status != Status::Accepted && decision::latest(decisions, |_| true).iter().any(|each| !counts(each)) {
            self.diagnostics.push(Diagnostic::note("An agent accepted it, which does not count: it needs a human."));
        }
        if status == Status::Rejected && !current.iter().all(|decision| is_rejection(decision)) {
            let note = "Another branch accepted it without seeing the rejection. A new decision settles this.";
            self.diagnostics.push(Diagnostic::note(note));
        }
    }

    pub fn is_current(&self) -> bool {
        self.status == Status::Accepted && self.open_dependencies.is_empty()
    }

    /// Why it has its status.
    pub fn reason(&self) -> String {
        let origin = if self.obligation.origin == Origin::Human { "a human" } else { "a human or an agent" };
        let own = match (self.status, &self.decision) {
            (Status::Incomplete, _) => "It cannot be judged, because of errors.".to_owned(),
            (_, None) => format!("It awaits a decision by {origin}."),
            (Status::Stale, Some(decision)) => format!("It was {decision}, but {}.", change::listed(&self.changes)),
            (_, Some(decision)) => format!("It was {decision}: \"{}\"", decision.rationale),
        };
        match self.open_dependencies.as_slice() {
            [] => own,
            open => format!("{own} It rests on summaries that are not accepted: {}.", open.join(", ")),
        }
    }
}
