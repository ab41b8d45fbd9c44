//! What `formal explain` prints.

use super::text::{hanging, next_steps};
use crate::caveats;
use crate::explanation::{Explanation, figures};
use crate::report::{Check, Report};
use reviews::review::Review;

fn section(title: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: String = items.into_iter().map(|item| format!("  - {}\n", hanging(&item.to_string(), 4))).collect();
    if items.is_empty() { items } else { format!("\n{title}:\n{items}") }
}

pub fn of_check(check: &Check, report: &Report) -> String {
    let claim = &check.claim;
    let question = if claim.claim.is_empty() { "It has no `claim`." } else { &claim.claim };
    let mut text = format!("{} ({})\n{}\n\n", claim.label, claim.check, hanging(question, 0));
    text += &format!("Outcome: {}. {}\n", check.outcome(), hanging(&check.reason, 2));
    text += &section("Caveats", caveats::sentences(&check.caveats));
    text += &section("What changed", &check.changes);
    text.extend(Explanation::of(check, report).sections().map(|(title, items)| section(title, items)));
    let metrics = figures(check.current_results(), |result| &result.metrics);
    let time = check.seconds.filter(|_| !metrics.is_empty()).map(|_| format!("time: {}", super::cost(check)));
    text += &section("Figures", metrics.iter().map(|(name, value)| format!("{name}: {value}")).chain(time));
    let tools = check.current_results().iter().take(1).flat_map(|result| &result.tools);
    text +=
        &section("Tools", tools.map(|tool| format!("{} {}", tool.name, tool.version.as_deref().unwrap_or_default())));
    if !check.expectation_met && !check.current_results().is_empty() {
        text += &format!("\nIts log and outputs are in bazel-testlogs/{}.\n", crate::run::directory_of(&claim.label));
    }
    text + &next_steps(report)
}

/// What a reviewer must read.
pub fn inputs_of(review: &Review) -> Vec<String> {
    let links = review.links.iter().map(|link| match &link.code {
        Some((symbol, place)) => format!("{symbol} at {place}, against {} at {}", link.operator, link.model),
        None => link.id.clone(),
    });
    let files = review.covers.iter().filter(|part| matches!(&*part.kind, "file" | "module"));
    links.chain(files.map(|part| format!("{} {}", part.kind, part.name))).collect()
}

pub fn of_review(review: &Review) -> String {
    let obligation = &review.obligation;
    let rule = if review.is_summary { "tla_summary" } else { "formal_review" };
    let parts = [
        format!("{} ({rule}, origin {})\n{}\n\n", obligation.label, obligation.origin, hanging(&obligation.claim, 0)),
        format!("Status: {}. {}\n", review.status.name(), hanging(&review.reason(), 2)),
        section("Remarks", &review.diagnostics),
        section("What changed", &review.changes),
        section("What to judge", inputs_of(review)),
        section("What may be assumed", &obligation.assumptions),
        section("What it leaves open", &obligation.limits),
        section("The summaries that it rests on", &review.depends_on),
        format!("\nIts decisions go in {}.\n", obligation.decision_file),
    ];
    parts.concat()
}
