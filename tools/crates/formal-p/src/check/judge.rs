//! Turns what the bridge found into a result. A pass needs every schedule of every test case to be accounted for.

use super::{EVENTS_KEPT, Search};
use crate::bridge::{Explored, Finding, Replayed, Transcript};
use crate::bug::Bug;
use crate::story::Story;
use formal_core::diagnostic::Diagnostic;
use formal_core::result::{CheckResult, Property, PropertyResult, Status, Verdict};
use formal_core::text::{counted, grouped};
use p_model::Model;
use serde_json::json;

pub struct Found<'a> {
    pub test: &'a str,
    pub schedule: u64,
    pub bug: Bug,
    pub story: Story<'a>,
}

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
    result.properties = tests
        .iter()
        .map(|name| PropertyResult { property: Property::named("test", name), status: Status::Unknown })
        .collect();
    record_figures(&explored, search, result);

    let (mut found, mut doubts) = (Vec::new(), Vec::new());
    for (index, run) in
        runs.into_iter().enumerate().filter(|(index, run)| tests.get(*index) == Some(&run.explored.test))
    {
        match settle(model, search, run, &mut result.diagnostics) {
            Ok(None) => result.properties[index].status = Status::Holds,
            Ok(Some(bug)) => {
                result.properties[index].status = Status::Violated;
                found.push(bug);
            }
            Err(doubt) => doubts.push(doubt),
        }
    }
    if let Some(breakdown) = transcript.breakdown() {
        let reached = if transcript.progress > 0 {
            format!(", after reaching schedule {}", grouped(transcript.progress))
        } else {
            String::new()
        };
        let during =
            tests.get(explored.len()).map_or_else(String::new, |test| format!("{test} did not finish{reached}. "));
        doubts.push(format!("{during}{breakdown}"));
    }
    result.diagnostics.extend(found.iter().map(|each| each.bug.diagnostic()));
    result.diagnostics.extend(doubts.iter().map(Diagnostic::error));
    for violation in found.iter().filter_map(|each| each.bug.violation.as_ref()) {
        if !result.violations.contains(violation) {
            result.violations.push(violation.clone());
        }
    }

    let unsettled = result.properties.iter().filter(|each| each.status == Status::Unknown).count();
    if let Some(Found { test, schedule, bug, .. }) = found.first() {
        let others =
            if found.len() > 1 { format!(" In all, {} test cases have a bug.", found.len()) } else { String::new() };
        result.conclude(
            Verdict::Rejected,
            format!("Schedule {} of {test} has {}: {}.{others}", grouped(*schedule), bug.kind(), bug.headline),
        );
    } else if unsettled > 0 || !doubts.is_empty() {
        result.conclude(Verdict::Incomplete, "No bug was found, but the search was not finished.");
    } else {
        pass(&explored, search, result);
    }
    found
}

/// The test case's bug, or why it shows nothing.
fn settle<'a>(
    model: &'a Model,
    search: &Search,
    run: Run<'a>,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Option<Found<'a>>, String> {
    let Explored { test, schedules, cut, bugs, bug, observed, .. } = run.explored;
    if let Some(failure) = bug {
        let repeats = run.replayed.is_some_and(|again| {
            again.divergence.is_empty()
                && again.bug.as_ref().is_some_and(|bug| {
                    // Stack traces differ once methods are inlined.
                    bug.machine == failure.machine && bug.message.lines().next() == failure.message.lines().next()
                })
        });
        let story = if repeats { run.story } else { Story::new(model, 0) };
        let bug = Bug::new(model, &failure.message, &failure.machine, story.state_of(&failure.machine));
        if bug.violation.is_none() {
            return Err(format!("In {test}, {}", bug.diagnostic().message));
        }
        if !repeats && run.replayed.is_some() {
            let cause = "Foreign code may keep state between schedules, or use a clock or randomness of its own";
            remarks.push(Diagnostic::warning(format!(
                "The schedule of {test} did not give its bug again. {cause}. {test}.txt has P's own trace."
            )));
        }
        return Ok(Some(Found { test, schedule: *schedules, bug, story }));
    }
    if *cut > 0 && !search.allow_cut_schedules {
        return Err(format!(
            "Schedule {} of {test} was cut at `max_steps`, {}. Raise that or, if the model never ends, set `allow_cut_schedules`.",
            grouped(*schedules),
            grouped(search.max_steps)
        ));
    }
    if *bugs > 0 || *schedules != search.schedules {
        return Err(format!(
            "P ran {} of {test}'s {}, and counts {} without naming one.",
            grouped(*schedules),
            counted(search.schedules, "schedule"),
            counted(*bugs, "bug")
        ));
    }
    for (spec, _) in observed.iter().filter(|(_, count)| **count == 0) {
        let location = model.machine(spec).map(|spec| spec.location.clone());
        remarks.push(
            Diagnostic::warning(format!(
                "{spec} observed no event in any schedule of {test}, so it holds for no good reason."
            ))
            .at(location),
        );
    }
    Ok(None)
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

fn pass(explored: &[&Explored], search: &Search, result: &mut CheckResult) {
    let subject = match explored {
        [only] => only.test.clone(),
        several => format!("each of {} test cases", several.len()),
    };
    let Search { strategy, seed, .. } = search;
    let mut summary =
        format!("No bug in {} of {subject} (strategy {strategy}, seed {seed}).", counted(search.schedules, "schedule"));
    let cut: u64 = explored.iter().map(|each| each.cut).sum();
    if cut > 0 {
        summary +=
            &format!(" {} ended only at the bound of {}.", counted(cut, "schedule"), counted(search.max_steps, "step"));
        if ["pct", "pos"].contains(&&**strategy) {
            let note = format!(
                "`{strategy}` may starve a machine, so liveness was not checked in the schedules that were cut. `fairpct` checks it."
            );
            result.diagnostics.push(Diagnostic::note(note));
        }
    }
    result.bounds.insert("scope", json!("sampled"));
    result.conclude(Verdict::Passed, summary);
}
