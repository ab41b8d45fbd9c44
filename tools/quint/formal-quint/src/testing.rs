//! The test behind `quint_test`.

use crate::evaluation::{self, Evaluation};
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use harness::{Check, Context, Exhibit};
use quint::answers::{Answer, Fault, Plan, Tested};
use quint::bridge::Session;
use quint::sources::Sources;
use serde::Deserialize;
use serde_json::json;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, PropertyResult, Status};

const KIND: &str = "test";
const MAX_LIST_CHARS: usize = 400;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    evaluation: Evaluation,
    #[serde(rename = "match")]
    pattern: String,
    samples: u64,
    seed: i64,
}

/// A false condition, or an operator outside its domain. Any other fault says that Quint could not run the test.
fn is_defect(fault: &Fault) -> bool {
    ["QNT503", "QNT505", "QNT506", "QNT507", "QNT508", "QNT510", "QNT511", "QNT513"].contains(&&*fault.code)
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    shortened(&Vec::from_iter(names.into_iter().map(String::as_str)).join(", "), MAX_LIST_CHARS)
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        evaluation::refuse_arguments(&context.arguments)?;
        let shard = context.test.accept_sharding()?;
        let filter = std::env::var("TESTBRIDGE_TEST_ONLY").unwrap_or_default();
        // A control must find its failure, whichever shard that test would be in.
        let (index, count) = if context.terms.expect == "pass" { (shard.index, shard.count) } else { (0, 1) };
        let options = json!({
            "match": self.pattern, "filter": filter, "samples": self.samples, "seed": self.seed,
            "shard_index": index, "shard_count": count,
        });
        let (sources, session) = self.evaluation.run("test", options, context, finding)?;
        let Some(plan) =
            session.answers.iter().find_map(|each| if let Answer::Plan(plan) = each { Some(plan) } else { None })
        else {
            finding.stop(session.breakdown.unwrap_or_else(|| "Quint listed no tests.".to_owned()));
            return Ok(Exhibit::default());
        };
        if plan.tests.is_empty() {
            let others = if plan.idle_runs.is_empty() {
                String::new()
            } else {
                format!(" It has the runs {}.", listed(&plan.idle_runs))
            };
            finding.stop(format!(
                "The module has no test: no definition's name matches `match`, which is {}.{others}",
                self.pattern
            ));
        } else if plan.chosen.is_empty() {
            finding.stop(format!("No test matches --test_filter={filter}. The tests are {}.", listed(&plan.tests)));
        } else if plan.own.is_empty() && filter.is_empty() {
            finding.stop(format!(
                "`shard_count` is {count}, but the module has only {}.",
                counted(plan.tests.len() as u64, "test")
            ));
        } else {
            return self.judge(plan, &session, &sources, finding);
        }
        Ok(Exhibit::default())
    }
}

impl Request {
    fn judge(&self, plan: &Plan, session: &Session, sources: &Sources, finding: &mut Finding) -> Result<Exhibit> {
        let tested: Vec<&Tested> = session
            .answers
            .iter()
            .filter_map(|each| if let Answer::Tested(one) = each { Some(one) } else { None })
            .collect();
        let (mut failed, mut unknown) = (Vec::new(), Vec::new());
        for name in &plan.own {
            let status = match tested.iter().find(|each| each.name == *name).map(|each| &each.failure) {
                Some(None) => Status::Holds,
                Some(Some(failure)) if is_defect(&failure.fault) => Status::Violated,
                _ => Status::Unknown,
            };
            failed.extend((status == Status::Violated).then_some(name));
            unknown.extend((status == Status::Unknown).then_some(name));
            finding.properties.push(PropertyResult { property: Property::named(KIND, name), status });
        }
        let failures = || tested.iter().filter_map(|each| Some((&each.name, each.failure.as_ref()?)));
        for (name, failure) in failures() {
            let error = sources.diagnostic(&failure.fault);
            finding.diagnostics.push(Diagnostic { message: format!("in {name}: {}", error.message), ..error });
        }
        let random = tested.iter().filter(|each| each.is_random).count() as u64;
        finding.metrics.insert("tests", json!(tested.len()));
        finding.metrics.insert("samples", json!(tested.iter().map(|each| each.samples).sum::<u64>()));
        finding.bounds.extend([("seed", json!(self.seed)), ("samples", json!(self.samples))]);

        let all = counted(plan.own.len() as u64, "test");
        if let Some(cause) = &session.breakdown {
            let unfinished =
                plan.own.get(tested.len()).map(|name| format!(" It was running {name}.")).unwrap_or_default();
            finding.stop(format!("{cause}{unfinished}"));
        } else if !unknown.is_empty() {
            finding.stop(format!("Quint could not run {}.", listed(unknown)));
        } else if !failed.is_empty() {
            let summary = format!("{} of {all} failed: {}.", failed.len(), listed(failed.iter().copied()));
            finding.violate(failed.iter().map(|name| Property::named(KIND, name)), summary);
        } else {
            let filtered = plan.tests.iter().filter(|name| !plan.chosen.contains(name));
            let skipped: Vec<_> = filtered.chain(&plan.idle_runs).collect();
            finding
                .caveats
                .extend((!skipped.is_empty()).then(|| Caveat::SkippedCases { cases: listed(skipped) }.into()));
            if random == 0 {
                finding.finish(Scope::OneTestRun, format!("{all} passed."));
            } else {
                finding.raise(Caveat::SampledBehaviours);
                finding.finish(
                    Scope::Sampled,
                    format!("{all} passed, {random} of them on {}.", counted(self.samples, "random sample")),
                );
            }
        }
        let Some((name, failure)) = failures().find(|(_, failure)| !failure.steps.is_empty()) else {
            return Ok(Exhibit::default());
        };
        finding.diagnostics.push(Diagnostic::note(format!("The steps are those of {name}.")));
        Ok(Exhibit { trace: evaluation::trace(&failure.steps, sources)?, ..Exhibit::default() })
    }
}
