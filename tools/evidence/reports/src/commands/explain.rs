//! `formal explain`.

use crate::explanation::Explanation;
use crate::judge;
use crate::render::{Format, prose};
use crate::sources::test_logs;
use anyhow::{Result, bail};
use bazel_client::Bazel;
use serde_json::json;

#[derive(clap::Args)]
pub struct Arguments {
    /// A check, a review or a method summary.
    label: String,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(Arguments { label: typed, bazel }: &Arguments, format: Option<Format>) -> Result<u8> {
    let as_json = super::wants_json(format)?;
    let mut report = judge::report(&test_logs::read(super::plans_of(bazel, std::slice::from_ref(typed))?));
    report.gaps.iter().for_each(|gap| super::remark(gap));
    let checks = report.checks.values().collect::<Vec<_>>();
    if let [check] = checks[..] {
        let own_advice =
            |step: &crate::report::Step| step.kind == "investigate" && step.labels == [check.claim.label.clone()];
        report.next_steps.retain(|step| !own_advice(step));
        if as_json {
            let explanation = Explanation::of(check, &report);
            let (reviews, steps) = (&report.reviews, &report.next_steps);
            super::print_json(
                &json!({"check": check, "explanation": explanation, "reviews": reviews, "next_steps": steps}),
            )?;
        } else {
            super::print(&prose::of_check(check, &report))?;
        }
        return Ok(0);
    }
    let of_test = || super::meant(typed.strip_suffix("_test").unwrap_or(typed), report.reviews.keys());
    let label = super::meant(typed, report.reviews.keys())?.or(of_test()?).filter(|_| checks.is_empty());
    let Some(review) = label.map(|label| &report.reviews[label]) else {
        bail!("{typed} is not one check or review. For a binding, name its test. `formal status` lists them all.");
    };
    if as_json { super::print_json(&json!({"review": review})) } else { super::print(&prose::of_review(review)) }
        .map(|()| 0)
}
