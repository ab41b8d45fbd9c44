//! `<name>.judgement.json`: what the build found of each premise, for the test to report.

use diagnostics::Diagnostic;
use diagnostics::text::counted;
use serde::{Deserialize, Serialize};
use serde_json::json;
use verdicts::caveat::Raised;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, PropertyResult, Status};

#[derive(Default, Serialize, Deserialize)]
pub struct Judgement {
    /// Why no premise could be judged.
    pub errors: Vec<Diagnostic>,
    pub premises: Vec<Judged>,
    pub caveats: Vec<Raised>,
}

#[derive(Serialize, Deserialize)]
pub struct Judged {
    pub id: String,
    pub kind: String,
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn verdict(status: Status) -> &'static str {
    match status {
        Status::Holds => "passed",
        Status::Violated => "rejected",
        Status::Unknown => "incomplete",
    }
}

impl Judgement {
    pub fn report(self, finding: &mut Finding) {
        finding.diagnostics.extend(self.errors);
        let mut listed = Vec::new();
        for Judged { id, kind, status, diagnostics } in &self.premises {
            finding.properties.push(PropertyResult { property: Property::named("premise", id), status: *status });
            finding.diagnostics.extend_from_slice(diagnostics);
            listed.push(json!({"id": id, "kind": kind, "verdict": verdict(*status), "diagnostics": diagnostics}));
        }
        finding.sections.insert("premises", json!(listed));
        let with = |status| self.premises.iter().filter(move |each| each.status == status).map(|each| &*each.id);
        let [undecided, violated] = [Status::Unknown, Status::Violated].map(|each| Vec::from_iter(with(each)));
        let all = counted(self.premises.len() as u64, "premise");
        if self.premises.is_empty() {
            finding.stop("No premise was checked.");
        } else if !undecided.is_empty() {
            finding.stop(format!("Of {all}, no rule decides: {}.", undecided.join(", ")));
        } else if !violated.is_empty() {
            let violations = violated.iter().map(|id| Property::named("premise", id));
            finding.violate(violations, format!("Of {all}, the code violates: {}.", violated.join(", ")));
        } else {
            finding.caveats.extend(self.caveats);
            finding.finish(Scope::SourcePremises, format!("The bound code keeps {all}, on every path."));
        }
    }
}
