use super::*;
use crate::caveat::Caveat;
use crate::caveat::{TABLE, refusal_to_accept};
use crate::finding::{Piece, Scope};
use crate::result::Property;
use Verdict::{Incomplete, Passed, Rejected};

fn terms(expect: &str, accept: &[&str]) -> Terms {
    Terms { accept: accept.iter().map(|name| (*name).to_owned()).collect(), ..Terms::new("//:t", "tla_check", expect) }
}

fn live() -> Property {
    Property::named("property", "Live")
}

fn found(verdict: Verdict) -> Finding {
    let mut finding = Finding::default();
    match verdict {
        Passed => finding.finish(Scope::EveryReachableState, "Checked Live."),
        Rejected => finding.violate([live()], "Live is violated."),
        Incomplete => finding.stop("It ran out of time."),
    }
    finding
}

fn with(caveat: Caveat, verdict: Verdict) -> Finding {
    Finding { caveats: vec![caveat.into()], ..found(verdict) }
}

fn exit_code(expect: &str, verdict: Verdict) -> u8 {
    judge(&terms(expect, &[]), found(verdict)).exit_code()
}

#[test]
fn only_the_expected_violation_succeeds() {
    let codes = ["property:Live", "property", "property:Liv", "invariant:Live", "deadlock", "pass"];
    assert_eq!(codes.map(|expect| exit_code(expect, Rejected)), [0, 0, 1, 1, 1, 1]);
}

#[test]
fn any_rejection_and_nothing_else_meets_rejected() {
    assert_eq!([Rejected, Passed, Incomplete].map(|verdict| exit_code("rejected", verdict)), [0, 1, 2]);
}

#[test]
fn a_pass_fails_a_control() {
    assert_eq!(["pass", "property"].map(|expect| exit_code(expect, Passed)), [0, 1]);
}

#[test]
fn incomplete_meets_no_expectation() {
    assert_eq!(["pass", "property", "property:Live"].map(|expect| exit_code(expect, Incomplete)), [2; 3]);
}

#[test]
fn a_family_that_reports_nothing_or_an_error_does_not_pass() {
    let with_error = Finding { diagnostics: vec![Diagnostic::error("lost a file")], ..found(Passed) };
    let mut without_violation = Finding::default();
    without_violation.violate([], "Something is wrong.");
    for finding in [Finding::default(), with_error, without_violation] {
        let result = judge(&terms("pass", &[]), finding);
        assert_eq!((result.verdict, result.bounds.get("scope")), (Incomplete, None));
    }
}

#[test]
fn a_bound_passes_and_is_in_the_summary() {
    let result = judge(&terms("pass", &[]), with(Caveat::ActionsNeverTaken { actions: "Stop".into() }, Passed));
    assert_eq!((result.verdict, &*result.summary), (Passed, "Checked Live. These actions were never taken: Stop."));
    assert_eq!(result.headline(), "Checked Live.");
}

#[test]
fn a_doubt_is_incomplete_until_it_is_accepted_by_name() {
    let judged = |accept| judge(&terms("pass", accept), with(Caveat::LivenessWithSymmetry, Passed));
    let (open, other, accepted) = (judged(&[]), judged(&["idle_spec"]), judged(&["liveness_with_symmetry"]));
    assert_eq!([open.verdict, other.verdict, accepted.verdict], [Incomplete, Incomplete, Passed]);
    assert!(open.diagnostics.iter().any(|each| each.message.contains("accept = {\"liveness_with_symmetry\"")));
    assert!(accepted.summary.contains("Accepted doubt `liveness_with_symmetry`"), "{}", accepted.summary);
}

#[test]
fn accepting_a_doubt_finishes_nothing_and_a_doubt_weakens_no_rejection() {
    let accepting = terms("pass", &["liveness_with_symmetry"]);
    assert_eq!(judge(&accepting, with(Caveat::LivenessWithSymmetry, Incomplete)).verdict, Incomplete);
    assert_eq!(judge(&terms("property", &[]), with(Caveat::LivenessWithSymmetry, Rejected)).exit_code(), 0);
}

#[test]
fn each_piece_must_meet_a_control() {
    let piece = |name: &str, violations| Piece { name: name.to_owned(), violations };
    let pieces = vec![piece("bad", vec![live()]), piece("good", vec![]), piece("odd", vec![Property::unnamed("x")])];
    let result = judge(&terms("property:Live", &[]), Finding { pieces, ..found(Rejected) });
    assert_eq!((result.verdict, result.exit_code()), (Rejected, 1));
    assert_eq!(result.expectation_unmet_in, ["good", "odd"]);
}

#[test]
fn a_summary_names_only_the_first_few_of_a_kind() {
    let caveats = (0..50).map(|n| Caveat::ActionsNeverTaken { actions: format!("A{n}") }.into()).collect();
    let result = judge(&terms("pass", &[]), Finding { caveats, ..found(Passed) });
    assert!(result.summary.ends_with("A2. There are 47 more of the kind `actions_never_taken`."), "{}", result.summary);
    assert_eq!(result.caveats.len(), 50);
}

#[test]
fn only_a_doubt_can_be_accepted() {
    assert_eq!(refusal_to_accept("liveness_with_symmetry"), None);
    assert!(refusal_to_accept("actions_never_taken").unwrap().contains("is a bound"));
    assert!(refusal_to_accept("liveness_with_symetry").unwrap().contains("Did you mean liveness_with_symmetry?"));
}

#[test]
fn each_row_has_its_own_name_and_each_doubt_a_remedy() {
    assert_eq!(TABLE.iter().map(|row| row.name).collect::<HashSet<_>>().len(), TABLE.len());
    TABLE.iter().for_each(|row| assert_eq!(row.remedy.is_empty(), row.class == Class::Bound, "{}", row.name));
}

#[test]
fn fields_of_a_later_release_survive_reading() {
    let mut written = json!(judge(&terms("pass", &[]), found(Passed)));
    written["proof"] = json!({"goals": [1.5, null]});
    let read: CheckResult = serde_json::from_value(written.clone()).unwrap();
    assert_eq!(read.sections.keys().collect::<Vec<_>>(), ["proof"]);
    assert_eq!(json!(read), written);
}
