//! The test of a review or a summary, which passes only while that is current.

use anyhow::Result;
use diagnostics::Diagnostic;
use harness::{Check, Context, Exhibit};
use reviews::review::{Review, Status};
use serde::Deserialize;
use serde_json::json;
use system::files;
use verdicts::finding::{Finding, Scope};
use verdicts::result::Property;

#[derive(Deserialize)]
pub struct Request {
    state: String,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let review: Review = files::read_json(&context.runfiles.path(&self.state)?)?;
        let (label, status) = (&review.obligation.label, review.status);
        finding.diagnostics = review.diagnostics.clone();
        finding.sections.insert("review", json!({"status": status, "changes": review.changes}));
        if !matches!(status, Status::Accepted | Status::Incomplete) {
            finding.diagnostics.push(Diagnostic::note(format!(
                "The claim: {}\nJudge it, and then run this, or the same with `reject`:\n\
             bazel run @rules_formal//:formal -- review accept {label} --rationale \"...\"",
                review.obligation.claim
            )));
        }
        let summary = format!("The review {label} is {}. {}", status.name(), review.reason());
        match status {
            _ if review.is_current() => finding.finish(Scope::CurrentReview, summary),
            Status::Rejected => finding.violate([Property::named("review", label)], summary),
            _ => finding.stop(summary),
        }
        Ok(Exhibit::default())
    }
}
