//! A binding's verdict. The build has it judged for what consumes the binding, and the test again by its own terms.

use crate::{LinkKind, LinkTable, ProblemKind, Verdict};
use diagnostics::{Diagnostic, Diagnostics};
use serde_json::json;
use std::collections::BTreeSet;
use verdicts::caveat::Caveat;
use verdicts::caveat::{Raised, refusal_to_accept};
use verdicts::finding::{Finding, Scope};
use verdicts::policy::{Terms, judge};
use verdicts::result::{CheckResult, Input, Property, PropertyResult, Status};

impl LinkTable {
    pub fn report(&self, finding: &mut Finding) {
        let is_unread = self.problems.iter().any(|problem| problem.kind == ProblemKind::Input);
        let mut violations = Vec::new();
        for problem in &self.problems {
            let violation = Property { kind: problem.kind.name().to_owned(), name: problem.id.clone() };
            violations.extend(Some(violation).filter(|new| !violations.contains(new)));
            finding.diagnostics.push(problem.diagnostic.clone());
        }
        for link in &self.links {
            let status = match violations.iter().any(|each| each.name.as_ref() == Some(&link.id)) {
                _ if is_unread => Status::Unknown,
                true => Status::Violated,
                false => Status::Holds,
            };
            finding.properties.push(PropertyResult { property: Property::named("link", &link.id), status });
        }
        finding.diagnostics.extend_from_slice(&self.remarks);
        finding.caveats.extend_from_slice(&self.caveats);
        finding
            .inputs
            .extend(self.files.iter().map(|file| Input { path: file.path.clone(), sha256: file.sha256.clone() }));
        if is_unread {
            return finding.stop(&self.headline);
        }
        let of_kind =
            |kind| self.links.iter().filter(|link| link.source.as_ref().is_some_and(|end| end.kind == kind)).count();
        let (states, steps) = (of_kind(LinkKind::State), of_kind(LinkKind::Step));
        let counts =
            [("links", self.links.len()), ("states", states), ("steps", steps), ("source_files", self.files.len())];
        finding.metrics.extend(counts.map(|(name, count)| (name, json!(count))));
        finding.sections.insert("unbound_actions", json!(self.unbound_actions));
        match violations.is_empty() {
            true => finding.finish(Scope::StructuralLinks, &self.headline),
            false => finding.violate(violations, &self.headline),
        }
    }

    fn result(&self, accept: BTreeSet<String>) -> CheckResult {
        let mut finding = Finding::default();
        self.report(&mut finding);
        judge(&Terms { accept, ..Terms::new(&self.label, "binding", "pass") }, finding)
    }

    /// Sets the verdict and the summary.
    pub fn judged(mut self, accept: &BTreeSet<String>) -> Self {
        let refusals = accept.iter().filter_map(|name| refusal_to_accept(name));
        self.problems.extend(refusals.map(|refusal| crate::Problem::input(Diagnostic::error(refusal))));
        let CheckResult { verdict, summary, caveats, .. } = self.result(accept.clone());
        Self { verdict, summary, caveats, ..self }
    }

    /// Why the binding did not pass.
    pub fn errors(&self) -> Vec<Diagnostic> {
        let accepted = self.caveats.iter().filter(|each| each.accepted).map(|each| each.name.clone());
        self.result(accepted.collect()).diagnostics.into_iter().filter(Diagnostic::is_error).collect()
    }

    /// For a check that rests on the binding: the bounds that it inherits, or why it cannot go on.
    pub fn vouch(&self) -> Result<Vec<Raised>, Diagnostics> {
        if self.verdict != Verdict::Passed {
            let heading = Diagnostic::error(format!("the binding {} does not pass:", self.label));
            return Err(Diagnostics([vec![heading], self.errors()].concat()));
        }
        let inherited =
            |doubt: &Raised| Caveat::BindingAcceptsDoubt { binding: self.label.clone(), doubt: doubt.name.clone() };
        Ok(self.caveats.iter().filter(|each| each.accepted).map(|doubt| inherited(doubt).into()).collect())
    }
}
