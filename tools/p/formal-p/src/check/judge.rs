//! Turns what the bridge found into a result. A pass needs every schedule of every test case to be accounted for.

use super::outcome::{self, Found, Outcome};
use super::{EVENTS_KEPT, Search};
use crate::bridge::{Explored, Finding, Replayed, Transcript};
use crate::bug::Bug;
use crate::story::Story;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use p_model::Model;
use serde_json::json;
use verdicts::result::CheckResult;

/// One test case's search, and the replay of its bug.
struct Run<'a> {
    explored: &'a Explored,
    story: Story<'a>,
    replayed: Option<&'a Replayed>,
}

fn runs<'a>(model: &'a Model, transcript: &'a Transcript) -> Vec<Run<'a>> {
    let mut runs: Vec<Run> = Vec::new();
    for finding in &transcript.findings {
        match (finding, runs.last_mut()) {
            (Finding::Explored(explored), _) => {
                runs.push(Run { explored, story: Story::new(model, EVENTS_KEPT), replayed: None })
            }
            (Finding::Replayed(replayed), Some(run)) => run.replayed = Some(replayed),
            (_, Some(run)) => run.story.hear(finding),
            (_, None) => {}
        }
    }
    runs
}

/// Returns the bugs.
pub fn judge<'a>(
    model: &'a Model,
    tests: &[String],
    search: &Search,
    transcript: &'a Transcript,
    result: &mut CheckResult,
) -> Vec<Found<'a>> {
    let runs = runs(model, transcript);
    let explored: Vec<_> = runs.iter().map(|run| run.explored).collect();
    record_figures(&explored, search, result);
    let in_turn = runs.into_iter().zip(tests).take_while(|(run, test)| run.explored.test == **test);
    let mut outcomes: Vec<_> = in_turn.map(|(run, _)| settle(model, search, run, &mut result.diagnostics)).collect();
    if let Some(breakdown) = transcript.breakdown() {
        let reached = match transcript.progress {
            0 => String::new(),
            schedule => format!(", after reaching schedule {}", grouped(schedule)),
        };
        let during =
            tests.get(outcomes.len()).map_or_else(String::new, |test| format!("{test} did not finish{reached}. "));
        outcomes.push(Outcome::Unknown(format!("{during}{breakdown}")));
    }

    let Search { strategy, seed, .. } = search;
    let schedules = counted(search.schedules, "schedule");
    let mut summary =
        format!("No bug in {schedules} of {} (strategy {strategy}, seed {seed}).", outcome::subject(tests));
    let cut: u64 = explored.iter().map(|each| each.cut).sum();
    if cut > 0 && search.allow_cut_schedules {
        summary +=
            &format!(" {} ended only at the bound of {}.", counted(cut, "schedule"), counted(search.max_steps, "step"));
        if ["pct", "pos"].contains(&&**strategy) {
            let note = format!(
                "`{strategy}` may starve a machine, so liveness is not checked in a schedule that is cut. `fairpct` checks it."
            );
            result.diagnostics.push(Diagnostic::note(note));
        }
    }
    outcome::conclude(tests, outcomes, ("sampled", summary), result)
}

fn settle<'a>(model: &'a Model, search: &Search, run: Run<'a>, remarks: &mut Vec<Diagnostic>) -> Outcome<'a> {
    let Explored { test, schedules, cut, bugs, bug, observed, .. } = run.explored;
    let schedule = format!("Schedule {}", grouped(*schedules));
    if let Some(failure) = bug {
        let repeats = run.replayed.is_some_and(|again| again.repeats(failure));
        let story = if repeats { run.story } else { Story::new(model, 0) };
        let bug = Bug::new(model, &failure.message, &failure.machine, story.state_of(&failure.machine));
        if bug.violation.is_none() {
            return Outcome::Unknown(format!("In {test}, {}", bug.diagnostic().message));
        }
        if !repeats && run.replayed.is_some() {
            remarks.push(Diagnostic::warning(format!(
                "The schedule of {test} did not give its bug again. Foreign code may keep state between schedules, \
                 or use a clock or randomness of its own. {test}.txt has P's own trace."
            )));
        }
        return Outcome::Violated(Box::new(Found { test, schedule, bug, story }));
    }
    if *cut > 0 && !search.allow_cut_schedules {
        return Outcome::Unknown(format!(
            "{schedule} of {test} was cut at `max_steps`, {}. Raise that or, if the model never ends, set \
             `allow_cut_schedules`.",
            grouped(search.max_steps)
        ));
    }
    if *bugs > 0 || *schedules != search.schedules {
        let (ran, wanted, bugs) = (grouped(*schedules), counted(search.schedules, "schedule"), counted(*bugs, "bug"));
        return Outcome::Unknown(format!("P ran {ran} of {test}'s {wanted}, and counts {bugs} without naming one."));
    }
    for (spec, _) in observed.iter().filter(|(_, count)| **count == 0) {
        let warning = format!("{spec} observed no event in any schedule of {test}, so nothing could violate it.");
        remarks.push(Diagnostic::warning(warning).at(model.machine(spec).map(|spec| spec.location.clone())));
    }
    Outcome::Holds
}

fn record_figures(explored: &[&Explored], search: &Search, result: &mut CheckResult) {
    result.bounds.extend([
        ("schedules", json!(search.schedules)),
        ("seed", json!(search.seed)),
        ("strategy", json!(search.strategy)),
        ("max_steps", json!(search.max_steps)),
    ]);
    result.bounds.extend((search.strategy_bound > 0).then(|| ("strategy_bound", json!(search.strategy_bound))));
    if explored.is_empty() {
        return;
    }
    let figures = |each: &Explored| {
        json!({
            "schedules": each.schedules,
            "cut_schedules": each.cut,
            "longest_schedule": each.longest,
            "timelines": each.timelines,
            "observed_events": each.observed,
        })
    };
    result.metrics.extend([
        ("schedules", json!(explored.iter().map(|each| each.schedules).sum::<u64>())),
        ("cut_schedules", json!(explored.iter().map(|each| each.cut).sum::<u64>())),
        ("test_cases", explored.iter().map(|each| (each.test.clone(), figures(each))).collect()),
    ]);
}
