use super::*;
use crate::compare::compare;
use crate::judge;
use crate::render::Format;
use crate::report::Report;
use diagnostics::{Diagnostic, Location};
use serde_json::{Value, json};
use verdicts::caveat::Caveat;

fn rendered(format: Format, run: &Run) -> String {
    format.render(&judge::report(run)).unwrap()
}

#[test]
fn users_text_stays_text() {
    let mut plan = plan("pass");
    plan.claim.claim = "<img src=x> a|b\n```[x](y) @all \"]\u{1b}".into();
    let run = run_of(plan, vec![ran(result(Verdict::Passed, "pass", "2"))]);
    let page = rendered(Format::Html, &run);
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
    let markdown = rendered(Format::Markdown, &run);
    assert!(markdown.contains(r#"&lt;img src=x> a\|b \`\`\`\[x\](y) @&#8203;all "\] <br>"#), "{markdown}");
    assert_eq!((markdown.matches("```").count(), markdown.matches("\"]").count()), (2, 2), "{markdown}");
}

#[test]
fn markdown_fits_a_comment_with_failures_first_and_counts_the_rest() {
    let mut run = run_of(plan("pass"), vec![ran(result(Verdict::Rejected, "pass", "2"))]);
    for index in 0..1000 {
        let (label, mut plan) = (format!("//a:t{index}"), plan("pass"));
        (plan.claim.label, plan.claim.models) = (label.clone(), vec![format!("M{index}.tla")]);
        run.plans.checks.insert(label.clone(), plan);
        run.executions.insert(label, vec![ran(result(Verdict::Passed, "pass", "2"))]);
    }
    let markdown = rendered(Format::Markdown, &run);
    let rows: Vec<_> = markdown.lines().filter(|line| line.contains("expects pass")).collect();
    assert!(markdown.len() < 65_536 && rows[0].contains(LABEL));
    assert!(markdown.contains(&format!("\n{} more are left out", 1001 - rows.len())));
}

#[test]
fn sarif_points_at_the_error_and_lists_nothing_for_a_pass() {
    let results =
        |run| serde_json::from_str::<Value>(&rendered(Format::Sarif, &run)).unwrap()["runs"][0]["results"].take();
    assert_eq!(results(passing_run()), json!([]));
    let mut rejected = result(Verdict::Rejected, "pass", "2");
    rejected.diagnostics.push(Diagnostic::error("Here.").at(Location::new("p/my file.rs", 3, 4)));
    let found = &results(run_of(plan("pass"), vec![ran(rejected)]))[0];
    let place = &found["locations"][0]["physicalLocation"];
    assert_eq!([&found["ruleId"], &found["level"]], ["unexpected-outcome", "error"]);
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&json!("p/my%20file.rs"), &json!(3))
    );
}

#[test]
fn a_comparison_shows_a_check_that_was_weakened_or_removed() {
    let with_size = |size: &str, states: u64| {
        let mut result = result(Verdict::Passed, "pass", size);
        result.metrics.insert("distinct_states", json!(states));
        judge::report(&run_of(Plan { fingerprint: Some(fingerprint(size)), ..plan("pass") }, vec![ran(result)]))
    };
    let earlier: Report = serde_json::from_str(&Format::Json.render(&with_size("3", 5000)).unwrap()).unwrap();
    assert_eq!(compare(&earlier, &with_size("3", 5000)).unchanged, 1);
    let weaker = &compare(&earlier, &with_size("1", 2)).differences[0];
    assert_eq!(weaker.transition(), "still passed");
    assert_eq!(weaker.details, ["constant N changed from 3 to 1", "distinct states: 5,000 → 2"]);
    assert_eq!(compare(&earlier, &judge::report(&Run::default())).differences[0].transition(), "gone, was passed");
}

#[test]
fn every_format_has_the_caveats_of_every_shard_and_the_reason_of_today() {
    let mut plan = plan("pass");
    plan.claim.accept.insert("random_choice".into(), "The draw only picks a name".into());
    let shard = |caveat: Caveat| {
        let mut finding = Finding::default();
        finding.finish(Scope::Sampled, "It ended.");
        finding.raise(caveat);
        let terms = Terms { accept: ["random_choice".to_owned()].into(), ..Terms::new(LABEL, "future_check", "pass") };
        ran(CheckResult { fingerprint: Some(fingerprint("2")), ..policy::judge(&terms, finding) })
    };
    let caveats = [Caveat::DepthLimit, Caveat::RandomChoice { operator: "RandomElement".into() }];
    let run = run_of(plan, caveats.map(shard).into());
    assert_eq!(judge::report(&run).exit_code(), 0);
    for format in [Format::Text, Format::Json, Format::Markdown, Format::Html, Format::Sarif] {
        let text = rendered(format, &run);
        for phrase in ["Longer behaviours were not checked", "uses RandomElement", "The draw only picks a name"] {
            assert!(text.contains(phrase), "{format:?} lacks {phrase}: {text}");
        }
    }
}

#[test]
fn a_stored_pass_with_an_open_doubt_meets_nothing() {
    let mut result = result(Verdict::Passed, "pass", "2");
    result.caveats.push(Caveat::NothingToCheck.into());
    assert_eq!(judge::report(&run_of(plan("pass"), vec![ran(result)])).exit_code(), 2);
}
