//! SARIF 2.1.0, with a result for each check or review that needs attention, and a note for each caveat.

use crate::report::{Check, Report, State, Tone};
use diagnostics::{Diagnostic, Location};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use verdicts::caveat::Raised;

const RULES: [(&str, &str); 8] = [
    ("unexpected-outcome", "A check finished, and its outcome is not the expected one."),
    ("incomplete", "A check did not finish."),
    ("stale", "A check's inputs have changed since its last result."),
    ("no-result", "A check has not run."),
    ("evidence-unavailable", "A check's test passed, but its result was not delivered."),
    ("open-review", "A review is not an acceptance of today's inputs."),
    ("bound", "A check's claim is smaller than a reader may think."),
    ("accepted-doubt", "A check's claim may be false, and its target says why that is safe."),
];

const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn result(rule: &str, level: &str, label: &str, message: &str, place: &Location) -> Value {
    json!({
        "ruleId": rule,
        "level": level,
        // SARIF reads brackets as links.
        "message": {"text": format!("{label}: {message}").replace('[', "\\[").replace(']', "\\]")},
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&place.path, UNSAFE_IN_PATH).to_string(), "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": place.line.max(1), "startColumn": place.column.max(1)},
            },
            "logicalLocations": [{"fullyQualifiedName": label}],
        }],
        "partialFingerprints": {"target/v1": label},
    })
}

fn of_check(check: &Check) -> Value {
    let (rule, level) = match check.state {
        State::Passed | State::Rejected => (RULES[0].0, "error"),
        State::Incomplete => (RULES[1].0, "error"),
        State::Stale => (RULES[2].0, "warning"),
        State::NoResult => (RULES[3].0, "warning"),
        State::Unavailable => (RULES[4].0, "warning"),
    };
    let diagnostics = check.current_results().first().map_or(&[][..], |result| &result.diagnostics);
    let place = place(diagnostics, home(check));
    let doubts = check.caveats.iter().filter(|each| each.caveat.is_open()).map(|each| &*each.caveat.message);
    let errors = diagnostics.iter().filter(|each| each.is_error()).take(1).map(|error| &*error.message);
    let message: Vec<_> = [&*check.claim.claim, &*check.reason].into_iter().chain(doubts).chain(errors).collect();
    result(rule, level, &check.claim.label, message.join(" ").trim(), &place)
}

fn of_caveats(check: &Check) -> impl Iterator<Item = Value> {
    check.caveats.iter().filter(|each| !each.caveat.is_open()).map(|each| {
        let Raised { name, location, accepted, .. } = &each.caveat;
        let (label, rule) = (&check.claim.label, if *accepted { RULES[7].0 } else { RULES[6].0 });
        let own_place = location.clone().filter(|place| !place.path.starts_with("bazel-bin/"));
        let place = own_place.unwrap_or_else(|| Location::new(home(check), 1, 1));
        let mut note = result(rule, "note", label, &format!("{} {each}", check.reason), &place);
        note["partialFingerprints"]["caveat/v1"] = json!(name);
        note
    })
}

/// The file that stands for a check as a whole.
fn home(check: &Check) -> &str {
    check.claim.models.first().filter(|model| !model.starts_with("bazel-bin/")).unwrap_or(&check.claim.build_file)
}

fn place(diagnostics: &[Diagnostic], fallback: &str) -> Location {
    let mut places = diagnostics.iter().filter(|each| each.is_error()).filter_map(|error| error.location.clone());
    places.find(|place| !place.path.starts_with("bazel-bin/")).unwrap_or_else(|| Location::new(fallback, 1, 1))
}

pub fn render(report: &Report) -> Value {
    let checks = report.checks.values().filter(|check| !check.expectation_met).map(of_check);
    let reviews = report.open_reviews().map(|review| {
        let level = if Tone::of(review) == Tone::Bad { "error" } else { "warning" };
        let code = review.links.iter().find_map(|link| Some(link.code.as_ref()?.1.clone()));
        let place = code.unwrap_or_else(|| place(&review.diagnostics, &review.obligation.build_file));
        let message =
            format!("{} The review is {}. {}", review.obligation.claim, review.status.name(), review.reason());
        result(RULES[5].0, level, &review.obligation.label, &message, &place)
    });
    let notice = |gap| json!({"level": "error", "message": {"text": format!("This report is partial. {gap}")}});
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "rules_formal",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": RULES.map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}})),
            }},
            "invocations": [{
                "executionSuccessful": !report.partial,
                "toolExecutionNotifications": report.gaps.iter().map(notice).collect::<Vec<_>>(),
            }],
            "results": checks.chain(reviews).chain(report.checks.values().flat_map(of_caveats)).collect::<Vec<_>>(),
        }],
    })
}
