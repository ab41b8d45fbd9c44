//! What differs between two runs. A weaker check shows here even though it still passes.

use crate::explanation::figures;
use crate::report::{Check, Comparison, Difference, Report, Tone, duration};
use reviews::change;
use reviews::review::Review;
use std::collections::{BTreeMap, BTreeSet};
use verdicts::result::CheckResult;

pub fn compare(earlier: &Report, later: &Report) -> Comparison {
    let of_check = |check: &Check| (check.outcome(), check.tone());
    let of_review = |review: &Review| (review.status.name(), Tone::of(review));
    let review_details = |old: &Review, new: &Review| described(&old.covers, &new.covers);
    let mut all = paired(&earlier.checks, &later.checks, of_check, check_details);
    all.extend(paired(&earlier.reviews, &later.reviews, of_review, review_details));
    let (same, mut differences): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|each| each.before == each.after && each.details.is_empty());
    differences.sort_by_key(|difference| difference.tone);
    let caveat = if earlier.partial { ", which is partial" } else { "" };
    Comparison { baseline: format!("{}{caveat}", earlier.source), differences, unchanged: same.len() }
}

fn paired<T>(
    earlier: &BTreeMap<String, T>,
    later: &BTreeMap<String, T>,
    outcome: impl Fn(&T) -> (&'static str, Tone),
    details: impl Fn(&T, &T) -> Vec<String>,
) -> Vec<Difference> {
    let difference = |label: &String| {
        let (old, new) = (earlier.get(label), later.get(label));
        Difference {
            label: label.clone(),
            before: old.map(|old| outcome(old).0.to_owned()),
            after: new.map(|new| outcome(new).0.to_owned()),
            tone: new.map_or(Tone::Open, |new| outcome(new).1),
            details: old.zip(new).map(|(old, new)| details(old, new)).unwrap_or_default(),
        }
    };
    earlier.keys().chain(later.keys()).collect::<BTreeSet<_>>().into_iter().map(difference).collect()
}

fn described(old: &[verdicts::fingerprint::Part], new: &[verdicts::fingerprint::Part]) -> Vec<String> {
    let changes = change::between(old, new);
    Vec::from_iter((!changes.is_empty()).then(|| change::listed(&changes)))
}

fn check_details(old: &Check, new: &Check) -> Vec<String> {
    let mut details = Vec::from_iter((old.claim.claim != new.claim.claim).then(|| "the claim changed".to_owned()));
    let lists = [
        ("assumption", &old.claim.assumptions, &new.claim.assumptions),
        ("limit", &old.claim.limits, &new.claim.limits),
        ("review", &old.reviews, &new.reviews),
    ];
    for (noun, old, new) in lists {
        details.extend(new.iter().filter(|item| !old.contains(item)).map(|item| format!("new {noun}: {item}")));
        details.extend(old.iter().filter(|item| !new.contains(item)).map(|item| format!("dropped {noun}: {item}")));
    }
    details.extend((old.state != new.state).then(|| new.reason.clone()));
    let (then, now) = (old.current_results(), new.current_results());
    let fingerprint = |results: &[CheckResult]| results.first().and_then(|result| result.fingerprint.clone());
    if let Some((before, after)) = fingerprint(then).zip(fingerprint(now)) {
        details.extend(described(&before.parts, &after.parts));
        let before = figures(then, |result| &result.metrics);
        for (name, value) in figures(now, |result| &result.metrics) {
            details
                .extend(before.get(&name).filter(|old| **old != value).map(|old| format!("{name}: {old} → {value}")));
        }
    }
    // Smaller differences are noise.
    let is_marked = |(old, new): &(f64, f64)| (old - new).abs() > 2.0 && old.max(*new) > 1.5 * old.min(*new);
    let times = old.seconds.zip(new.seconds).filter(is_marked);
    details.extend(times.map(|(old, new)| format!("time: {} → {}", duration(old), duration(new))));
    details
}
