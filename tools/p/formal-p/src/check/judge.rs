//! Turns what the bridge found into a finding. A pass needs every schedule of every test case to be accounted for.

use super::outcome::{self, EVENTS_KEPT, Found, Outcome};
use super::search::Search;
use super::selection::Selection;
use crate::bridge::{Explored, Record, Replayed, Transcript};
use crate::bug::Bug;
use crate::story::Story;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use p_model::Model;
use serde_json::json;
use std::collections::BTreeSet;
use verdicts::caveat::{Caveat, Raised};
use verdicts::finding::{Finding, Scope};

/// One test case's search, and the replay of its bug.
struct Run<'a> {
    explored: &'a Explored,
    story: Story<'a>,
    replayed: Option<&'a Replayed>,
}

fn runs<'a>(model: &'a Model, transcript: &'a Transcript) -> Vec<Run<'a>> {
    let mut runs: Vec<Run> = Vec::new();
    for record in &transcript.records {
        match (record, runs.last_mut()) {
            (Record::Explored(explored), _) => {
                runs.push(Run { explored, story: Story::new(model, EVENTS_KEPT), replayed: None })
            }
            (Record::Replayed(replayed), Some(run)) => run.replayed = Some(replayed),
            (_, Some(run)) => run.story.hear(record),
            (_, None) => {}
        }
    }
    runs
}

/// Returns the bugs.
pub fn judge<'a>(
    model: &'a Model,
    selection: &Selection,
    search: &Search,
    transcript: &'a Transcript,
    finding: &mut Finding,
) -> Vec<Found<'a>> {
    let (runs, tests) = (runs(model, transcript), &selection.instances);
    let explored: Vec<_> = runs.iter().map(|run| run.explored).collect();
    record_figures(&explored, search, finding);
    let in_turn = runs.into_iter().zip(tests).take_while(|(run, test)| run.explored.test == **test);
    let mut outcomes: Vec<_> = in_turn.map(|(run, _)| settle(model, search, run, &mut finding.diagnostics)).collect();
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
    let summary = format!("No bug in {schedules} of {} (strategy {strategy}, seed {seed}).", selection.subject());
    let cuts: u64 = explored.iter().map(|each| each.cut).sum();
    if cuts > 0 {
        finding.raise(cut(search, cuts));
    }
    if outcomes.iter().all(|outcome| matches!(outcome, Outcome::Holds(_))) {
        finding.raise(Caveat::UndrawnSchedules);
        finding.caveats.extend(unseen(model, &explored));
        if cuts > 0 && ["pct", "pos"].contains(&&**strategy) {
            finding.raise(Caveat::UnfairStrategy { strategy: strategy.clone() });
        }
    }
    outcome::conclude(model, selection, outcomes, (Scope::Sampled, summary), finding)
}

/// The events that no test case gave to the specs that observe them. An idle spec is told by itself.
fn unseen(model: &Model, explored: &[&Explored]) -> Option<Raised> {
    let busy = explored.iter().flat_map(|each| &each.observed).filter(|(_, count)| **count > 0);
    let wanted = busy.filter_map(|(spec, _)| model.machine(spec)).flat_map(|spec| &spec.observes);
    let is_declared_and_unseen =
        |event: &&String| model.payload_of(event).is_some() && explored.iter().all(|each| !each.seen.contains(event));
    let events: BTreeSet<_> = wanted.filter(is_declared_and_unseen).map(String::as_str).collect();
    (!events.is_empty()).then(|| Caveat::UnseenEvents { events: Vec::from_iter(events).join(", ") }.into())
}

pub fn cut(search: &Search, schedules: u64) -> Raised {
    Caveat::CutSchedules { schedules: counted(schedules, "schedule"), steps: grouped(search.max_steps) }.into()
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
    if *cut > 0 && *schedules < search.schedules {
        return Outcome::Unknown(format!("{schedule} of {test} was cut, and no more were run."));
    }
    if *bugs > 0 || *schedules != search.schedules {
        let (ran, wanted, bugs) = (grouped(*schedules), counted(search.schedules, "schedule"), counted(*bugs, "bug"));
        return Outcome::Unknown(format!("P ran {ran} of {test}'s {wanted}, and counts {bugs} without naming one."));
    }
    Outcome::Holds(observed.clone())
}

fn record_figures(explored: &[&Explored], search: &Search, finding: &mut Finding) {
    finding.bounds.extend([
        ("schedules", json!(search.schedules)),
        ("seed", json!(search.seed)),
        ("strategy", json!(search.strategy)),
        ("max_steps", json!(search.max_steps)),
    ]);
    finding.bounds.extend((search.strategy_bound > 0).then(|| ("strategy_bound", json!(search.strategy_bound))));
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
    finding.metrics.extend([
        ("schedules", json!(explored.iter().map(|each| each.schedules).sum::<u64>())),
        ("cut_schedules", json!(explored.iter().map(|each| each.cut).sum::<u64>())),
        ("test_cases", explored.iter().map(|each| (each.test.clone(), figures(each))).collect()),
    ]);
}
