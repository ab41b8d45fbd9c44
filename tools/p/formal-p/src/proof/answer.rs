//! Reads UCLID5's answers. Every obligation counts, whereas P passes over those that it cannot name.

use crate::bug::leading_location;
use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use p_model::{Declaration, Model};
use serde::Deserialize;
use serde_json::json;
use std::ops::ControlFlow;
use system::process::Ending;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, PropertyResult, Status};

const FALSE_INVARIANT: &str = "invariant formal_contradiction: false;";

/// What tools/p/p-model/csharp made of a model.
#[derive(Deserialize)]
pub struct Proof {
    pub invariants: Vec<Declaration>,
    /// The places of axioms, initial conditions, `assume`s and foreign functions.
    pub trusted: Vec<String>,
    /// The specs whose events nothing sends or announces.
    pub idle_specs: Vec<Declaration>,
    /// Each state of a spec with an event that it observes, may get, and does not handle.
    pub unhandled: Vec<(Declaration, String)>,
    pub queries: Vec<String>,
}

pub struct Answer {
    pub ending: Ending,
    pub output: String,
}

struct Obligation<'a> {
    /// `PASSED`, `FAILED` or `UNDEF`.
    status: &'a str,
    is_base_case: bool,
    /// Its line of the query, which ends in P's comment on it.
    line: &'a str,
}

impl Answer {
    /// None unless UCLID5 finished, and listed as many as it counted.
    fn obligations<'a>(&'a self, query: &'a str) -> Option<Vec<Obligation<'a>>> {
        let lines: Vec<_> = query.lines().collect();
        let obligation = |(status, rest): (&'a str, &'a str)| {
            let number: usize =
                rest.rsplit_once(", line ").and_then(|(_, number)| number.trim().parse().ok()).unwrap_or(0);
            let line = lines.get(number.wrapping_sub(1)).map_or(rest, |line| line.trim());
            Obligation { status, is_base_case: rest.starts_with("induction_base"), line }
        };
        let listed: Vec<_> =
            self.output.lines().filter_map(|line| line.trim_start().split_once(" -> ")).map(obligation).collect();
        let agrees = |(status, word): (&str, &str)| {
            let total = format!("{} assertions {word}.", listed.iter().filter(|each| each.status == status).count());
            self.output.lines().any(|line| line == total)
        };
        let is_whole = [("PASSED", "passed"), ("FAILED", "failed"), ("UNDEF", "indeterminate")].into_iter().all(agrees);
        (self.ending == Ending::Exited(0) && is_whole && !listed.is_empty()).then_some(listed)
    }
}

pub struct Judge<'a> {
    model: &'a Model,
    proof: &'a Proof,
    answered: usize,
    proved: u64,
    failures: Vec<(Property, Diagnostic)>,
    gaps: Vec<Diagnostic>,
    has_undecided_axioms: bool,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model, proof: &'a Proof) -> Self {
        Self {
            model,
            proof,
            answered: 0,
            proved: 0,
            failures: Vec::new(),
            gaps: Vec::new(),
            has_undecided_axioms: false,
        }
    }

    /// Continues with whether all of the query was proved.
    pub fn hear(&mut self, query: &str, answer: &Answer) -> ControlFlow<(), bool> {
        let Some(obligations) = answer.obligations(query) else {
            self.gaps.push(Diagnostic::error(match answer.ending {
                Ending::TimedOut => "The proof ran out of time. Raise `timeout`, or split it into lemmas.".to_owned(),
                _ => format!(
                    "UCLID5 did not answer query {}:\n{}",
                    self.answered + 1,
                    shortened(answer.output.trim(), 1500)
                ),
            }));
            return ControlFlow::Break(());
        };
        self.answered += 1;
        for obligation in &obligations {
            let (property, diagnostic) = self.explain(obligation);
            match obligation.status {
                "PASSED" => self.proved += 1,
                "FAILED" if self.failures.iter().any(|(_, known)| *known == diagnostic) => {}
                "FAILED" => self.failures.push((property, diagnostic)),
                _ => self.gaps.push(Diagnostic {
                    message: format!("the solver could not rule out that {}", diagnostic.message),
                    ..diagnostic
                }),
            }
        }
        ControlFlow::Continue(obligations.iter().all(|each| each.status == "PASSED"))
    }

    fn explain(&self, obligation: &Obligation) -> (Property, Diagnostic) {
        let comment = obligation.line.rsplit_once("// ").map_or(obligation.line, |(_, comment)| comment);
        let (what, place) = comment.split_once(" at ").unwrap_or((comment, ""));
        let mut location = leading_location(self.model, place).map(|(location, _)| location);
        let (property, message) = if let Some(name) = what.strip_prefix("Failed to verify invariant ") {
            let declared = self.proof.invariants.iter().find(|each| each.name == name);
            let how = match location {
                Some(_) => "can break here, from a state in which it and its premises hold",
                None if obligation.is_base_case => "may be false in the initial state",
                None => "is not kept",
            };
            location = location.or_else(|| declared.map(|each| each.location.clone()));
            (Property::named("invariant", name), format!("{name} {how}"))
        } else if let Some(claim) = what.strip_prefix("Failed to verify that ") {
            (
                Property::unnamed("unhandled_event"),
                format!("{}, which has no handler for it", claim.replace(" never receives ", " may receive ")),
            )
        } else {
            let subject = ["Failed to verify ", "Failed to ensure ", "Violated "]
                .iter()
                .find_map(|start| what.strip_prefix(start));
            (Property::unnamed("safety"), format!("this obligation can fail: {}", subject.unwrap_or(what)))
        };
        (property, Diagnostic::error(message).at(location))
    }

    /// Asks whether `false` holds in the initial state, once all else is proved.
    pub fn query_for_contradiction(&self) -> Result<Option<String>> {
        if !self.failures.is_empty() || !self.gaps.is_empty() {
            return Ok(None);
        }
        let base = self.proof.queries.iter().find(|query| query.contains("induction(1);"));
        let (before, after) =
            base.and_then(|query| query.rsplit_once("control {")).context("P wrote no query for the initial state")?;
        Ok(Some(format!("{before}{FALSE_INVARIANT}\ncontrol {{{after}")))
    }

    pub fn hear_of_contradiction(&mut self, query: &str, answer: &Answer) {
        let obligations = answer.obligations(query).unwrap_or_default();
        match obligations.iter().find(|each| each.is_base_case && each.line == FALSE_INVARIANT).map(|each| each.status)
        {
            Some("FAILED") => {}
            Some("UNDEF") => self.has_undecided_axioms = true,
            Some(_) => self
                .gaps
                .push(Diagnostic::error("No state meets the axioms and initial conditions, so they prove anything.")),
            None => self.gaps.push(Diagnostic::error("UCLID5 did not finish looking for an initial state.")),
        }
    }

    pub fn conclude(self, finding: &mut Finding) {
        let is_proved = self.failures.is_empty() && self.gaps.is_empty() && self.answered == self.proof.queries.len();
        for (property, diagnostic) in &self.failures {
            finding.violations.extend(Some(property.clone()).filter(|new| !finding.violations.contains(new)));
            finding.diagnostics.push(diagnostic.clone());
        }
        // One invariant's proof may rest on any other.
        for property in self.proof.invariants.iter().map(|each| Property::named("invariant", &each.name)) {
            let otherwise = if finding.violations.contains(&property) { Status::Violated } else { Status::Unknown };
            finding
                .properties
                .push(PropertyResult { property, status: if is_proved { Status::Holds } else { otherwise } });
        }
        finding.diagnostics.extend(self.gaps);
        finding.bounds.insert("engine", json!("pverifier"));
        finding.metrics.extend([("queries", json!(self.answered)), ("proved_obligations", json!(self.proved))]);
        if let Some((_, first)) = self.failures.first() {
            let hint = "The state may be unreachable, and need a stronger invariant to rule it out.";
            finding.violate([], format!("The proof fails: {}. {hint}", first.message));
        } else if is_proved {
            if self.has_undecided_axioms {
                finding.raise(Caveat::UndecidedAxioms);
            }
            for Declaration { name, location } in &self.proof.idle_specs {
                finding
                    .raise(Caveat::IdleSpec { spec: name.clone(), place: "the model".to_owned() }.at(location.clone()));
            }
            for (Declaration { name, location }, event) in &self.proof.unhandled {
                finding.raise(
                    Caveat::MissingSpecHandler { state: name.clone(), event: event.clone() }.at(location.clone()),
                );
            }
            if !self.proof.trusted.is_empty() {
                finding.raise(Caveat::TakenOnTrust {
                    what: format!("what is stated at {}", self.proof.trusted.join(", ")),
                });
            }
            let invariants = counted(self.proof.invariants.len() as u64, "invariant");
            let summary =
                format!("Proved by induction: {invariants}, every assertion, and that each event has a handler.");
            finding.finish(Scope::Inductive, summary);
        } else {
            finding.stop("Nothing was refuted, but the proof is not whole.");
        }
    }
}
