//! One result in plain English. It reads only the fields that every checker's result has.

use crate::report::{Check, Report, State};
use diagnostics::Diagnostic;
use diagnostics::text::{grouped, shortened};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use verdicts::result::{CheckResult, Fields, Property, Status};

#[derive(Serialize)]
pub struct Explanation {
    pub found: Vec<String>,
    pub checked: Vec<String>,
    pub bounds: Vec<String>,
    pub assumed: Vec<String>,
    pub unproven: Vec<String>,
    pub remarks: Vec<String>,
}

impl Explanation {
    pub fn of(check: &Check, report: &Report) -> Self {
        let results = check.current_results();
        let properties = || results.iter().take(1).flat_map(|result| &result.properties);
        let diagnostics = |errors: bool| {
            let all = results.iter().take(1).flat_map(|result| &result.diagnostics);
            all.filter(move |each| each.is_error() == errors)
        };
        let reviews = || check.reviews.iter().filter_map(|label| Some((label, report.reviews.get(label)?)));

        let mut assumed = check.claim.assumptions.clone();
        let mut unproven: Vec<_> = reach(check).map(str::to_owned).chain(check.claim.limits.clone()).collect();
        for (label, review) in reviews() {
            let kind = if review.is_summary { "Conditional on the method summary" } else { "The review" };
            assumed.push(format!("{kind} {label} ({}): {}", review.status.name(), review.obligation.claim));
            assumed.extend(review.obligation.assumptions.iter().map(|text| format!("{text} (from {label})")));
            unproven.extend(review.obligation.limits.iter().map(|text| format!("{text} (from {label})")));
            if !review.is_current() {
                unproven.push(format!("The review {label} is not current. {}", review.reason()));
            }
        }
        let unsettled = properties().filter(|each| each.status == Status::Unknown);
        unproven.extend(unsettled.map(|each| format!("Not settled: {}.", in_words(&each.property))));

        let checked = properties().filter_map(|each| match each.status {
            Status::Holds => Some(format!("Holds: {}", in_words(&each.property))),
            Status::Violated => Some(format!("Violated: {}", in_words(&each.property))),
            Status::Unknown => None,
        });
        Self {
            found: diagnostics(true).map(Diagnostic::to_string).collect(),
            checked: checked.collect(),
            bounds: figures(results, |result| &result.bounds)
                .iter()
                .map(|(name, value)| format!("{name}: {value}"))
                .collect(),
            assumed,
            unproven,
            remarks: diagnostics(false).map(Diagnostic::to_string).collect(),
        }
    }

    /// Those that have something to say.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let sections = [
            ("What was found", &self.found),
            ("What was checked", &self.checked),
            ("Within which bounds", &self.bounds),
            ("What was assumed", &self.assumed),
            ("What remains unproven", &self.unproven),
            ("The checker's remarks", &self.remarks),
        ];
        sections.into_iter().filter(|(_, items)| !items.is_empty()).map(|(title, items)| (title, &items[..]))
    }
}

/// What the kind of result leaves open.
fn reach(check: &Check) -> impl Iterator<Item = &'static str> {
    let bounds = check.current_results().first().map(|result| &result.bounds);
    let has = |name| bounds.is_some_and(|bounds| bounds.contains_key(name));
    let scope = bounds.and_then(|bounds| bounds.get("scope")?.as_str());
    let is_pass = check.state == State::Passed;
    let main = match (check.state, scope) {
        (State::Passed, _) => beyond(scope.unwrap_or_default(), &check.claim.check),
        (State::Rejected, _) if check.expectation_met => {
            Some("This is a control. It shows that the check can notice this fault, and nothing about other faults.")
        }
        (State::Rejected, _) => Some("The claim itself: the check found a defect."),
        _ => Some("The claim itself: there is no finished result for today's sources."),
    };
    let is_of_model_alone = matches!(
        check.claim.check.as_str(),
        "tla_check" | "tla_simulate" | "apalache_check" | "p_check" | "quint_check" | "quint_simulate" | "quint_test"
    );
    let further = [
        (has("constants"), "Other values of the constants."),
        (has("constraints"), "States outside the constraints."),
        (is_of_model_alone, "That the code behaves like the model: this check does not run it."),
    ];
    main.into_iter().chain(further.into_iter().filter(move |(applies, _)| is_pass && *applies).map(|(_, text)| text))
}

/// What a pass of this scope, by this rule, does not show.
fn beyond(scope: &str, rule: &str) -> Option<&'static str> {
    Some(match (scope, rule) {
        ("every_reachable_state", _) => return None,
        ("bounded_depth", _) => "Behaviours longer than the bound.",
        ("sampled", "p_check") => "Every schedule that was not drawn.",
        ("sampled", "dafny_oracle_check") => "Every input that was not tried.",
        ("sampled", _) => "Every behaviour that was not drawn.",
        ("every_input", _) => "Inputs outside the precondition and `ranges`.",
        ("generated_cases", _) => "Every case that was not generated, and checkers other than those named.",
        ("assumptions_only", _) => "Every behaviour: only the model's assumptions were evaluated.",
        ("types_only", _) => "Every behaviour: only the model's types were checked.",
        ("inductive", "p_check") => "Whatever the invariants do not say, and the axioms and initial conditions.",
        ("inductive", _) => "Liveness, deadlock, and whatever the invariants do not say.",
        ("proved", _) => "That the specification says what is wanted, or that other code follows it.",
        ("single_mutations", _) => "That the properties would notice a bug of another kind, or two at once.",
        ("structural_links", _) => "That the linked code does what the model says.",
        ("source_premises", _) => "That the gates and guards themselves work, and all code outside the binding.",
        ("recorded_traces" | "one_test_run", _) => "Every run but those that took place.",
        ("every_transition" | "given_traces", _) => {
            "Other orders of the steps, and whatever the code does that was not compared."
        }
        _ => "Whatever lies outside the bounds above. This is evidence, and no proof.",
    })
}

fn in_words(Property { kind, name }: &Property) -> String {
    match (kind.as_str(), name) {
        ("deadlock", None) => "freedom from deadlock".to_owned(),
        ("mismatch", None) => "agreement with the model".to_owned(),
        ("distinct_states", None) => "the expected number of distinct states".to_owned(),
        ("reachable", Some(name)) => format!("some state satisfies {name}"),
        ("must_fire", Some(name)) => format!("some step takes {name}"),
        (kind, Some(name)) => format!("{} {name}", kind.replace('_', " ")),
        (kind, None) => kind.replace('_', " "),
    }
}

/// A checker's bounds or metrics as text. Where shards differ, each one's value is given.
pub fn figures(results: &[CheckResult], fields: fn(&CheckResult) -> &Fields) -> BTreeMap<String, String> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in results.iter().flat_map(|result| fields(result).iter()) {
        let text = if name == "scope" { shown(value).replace('_', " ") } else { shown(value) };
        values.entry(name.replace('_', " ")).or_default().push(text);
    }
    let merged = |mut values: Vec<String>| match values.len() {
        1 => values.remove(0),
        parts if values.iter().all(|value| *value == values[0]) => format!("{} (in each of {parts} parts)", values[0]),
        _ => format!("{} (part by part)", values.join("; ")),
    };
    values.into_iter().map(|(name, values)| (name, shortened(&merged(values), 400))).collect()
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            fields.iter().map(|(name, value)| format!("{name} = {}", shown(value))).collect::<Vec<_>>().join(", ")
        }
        _ => value.as_u64().map_or_else(|| value.to_string(), grouped),
    }
}
