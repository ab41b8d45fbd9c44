//! Reads what PEx left of one test case. It exits 0 with any number of states unexplored.

use crate::bridge::Snapshot;
use crate::bug::{Bug, leading_location};
use crate::check::outcome::{EVENTS_KEPT, Found, Outcome};
use crate::story::Story;
use diagnostics::text::shortened;
use p_model::{Model, declared_name};
use std::collections::BTreeMap;
use system::process::Ending;

pub struct Output {
    pub ending: Ending,
    pub statistics: String,
    pub trace: String,
    /// What `WatchedSpec.java` wrote.
    pub specs: String,
    pub errors: String,
}

impl Output {
    fn statistic(&self, name: &str) -> Option<&str> {
        self.statistics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).map(str::trim)
    }

    pub fn distinct_states(&self) -> Option<u64> {
        self.statistic("#-distinct-states")?.parse().ok()
    }

    /// Only whether each spec observed anything is known.
    fn observed(&self) -> BTreeMap<String, u64> {
        let started = self.specs.lines().filter_map(|line| line.strip_prefix("started "));
        let has_observed = |spec| self.specs.lines().any(|line| line.strip_prefix("observed ") == Some(spec));
        started.map(|spec| (spec.to_owned(), has_observed(spec).into())).collect()
    }

    pub fn outcome<'a>(&self, model: &'a Model, test: &'a str) -> Outcome<'a> {
        let result = self.statistic("result").unwrap_or_default();
        let is_exhausted =
            ["#-choices-unexplored", "#-tasks-pending"].iter().all(|name| self.statistic(name) == Some("0"));
        let error = self.trace.lines().rev().find_map(|line| line.strip_prefix("<ErrorLog> "));
        Outcome::Unknown(match (self.ending, error) {
            (Ending::Exited(0), None) if result == "correct for any depth" && is_exhausted => {
                return Outcome::Holds(self.observed());
            }
            (Ending::Exited(2), Some(error)) if result.ends_with("(too many choices)") => {
                format!("In {test}, a `choose` has more choices than PEx will explore: {error}")
            }
            (Ending::Exited(2), Some(error)) if result.starts_with("found cex") => {
                let (story, last) = self.story(model);
                let bug = bug(model, error.strip_prefix("Property violated: ").unwrap_or(error), &story, last);
                return Outcome::Violated(Box::new(Found { test, schedule: "A schedule".to_owned(), bug, story }));
            }
            (Ending::Exited(0), None) if result.contains("up to step") => {
                format!(
                    "A schedule of {test} was cut at `max_steps`. Raise that. PEx cannot finish a model that may run for ever."
                )
            }
            (Ending::Exited(4), _) => {
                format!("PEx ran out of memory in {test}. Raise `heap`, or make the test case smaller.")
            }
            (Ending::TimedOut, _) => format!("{test} ran out of time. Raise `timeout`, or make the test case smaller."),
            (ending, _) => {
                format!("PEx did not settle {test} ({ending:?}; {result}). {}", shortened(self.errors.trim(), 1500))
            }
        })
    }

    /// Also returns the machine of the last event.
    fn story<'a>(&self, model: &'a Model) -> (Story<'a>, &str) {
        let (mut story, mut last) = (Story::new(model, EVENTS_KEPT), "");
        for line in self.trace.lines() {
            let Some((kind, rest)) = line.split_once("> ") else { continue };
            let (machine, what) = rest.trim_end_matches('.').split_once(' ').unwrap_or_default();
            let entered = what.strip_prefix("enters state ");
            let before_state = what.rsplit_once(" in state ").map_or(what, |(before, _)| before);
            let after = |text: &str, mark: &str| {
                text.split_once(mark).map_or("", |(_, after)| after).replacen(" with payload", "", 1)
            };
            let (machine, text) = match (kind, entered) {
                ("<StateLog", Some(state)) => (machine, format!("enters {state}")),
                ("<CreateLog", _) => (what.trim_start_matches("was created by "), format!("creates {machine}")),
                ("<SendLog", _) => (machine, format!("sends {}", after(what, " sent event "))),
                ("<DequeueLog", _) => (machine, format!("takes {}", after(before_state, "dequeued event "))),
                ("<RaiseLog", _) => (machine, format!("raises {}", after(before_state, "raised event "))),
                ("<MonitorLog", _) => (machine, format!("observes {}", after(before_state, "processing event "))),
                ("<ReceiveLog", _) => (machine, before_state.to_owned()),
                ("<PrintLog", _) => (last, format!("prints {rest}")),
                _ => continue,
            };
            last = machine;
            story.push(machine, shortened(&text, 400), None);
            if let ("<StateLog", Some(state)) = (kind, entered) {
                let declared_as = declared_name(machine).to_owned();
                story.see(&Snapshot {
                    machine: machine.to_owned(),
                    declared_as,
                    state: Some(state.to_owned()),
                    fields: Vec::new(),
                });
            }
        }
        (story, last)
    }
}

/// Puts the error in the words of P's default checker.
fn bug(model: &Model, error: &str, story: &Story, last: &str) -> Bug {
    let words: Vec<_> = error.split(' ').collect();
    let (message, machine) = match (leading_location(model, error), &words[..]) {
        (Some((at, _)), _) => {
            // A machine may go on, with no line in the trace, after a spec has observed its event.
            let encloses = |each: &&p_model::Machine| {
                each.location.path == at.path && (each.location.line..=each.last_line).contains(&at.line)
            };
            let owner = model
                .machines
                .iter()
                .find(encloses)
                .map(|owner| &*owner.name)
                .filter(|name| *name != declared_name(last));
            (format!("Assertion Failed: {error}"), owner.unwrap_or(last))
        }
        (_, ["Monitor", spec, "detected", "liveness", "bug", "in", "hot", "state", state, ..]) => {
            (format!("{spec} detected liveness bug in hot state '{state}'"), *spec)
        }
        (_, [machine, "received", "event", event, "that", "cannot", "be", "handled", ..]) => {
            (format!("{machine} received event '{event}' that cannot be handled."), *machine)
        }
        _ => (error.to_owned(), last),
    };
    Bug::new(model, &message, machine, story.state_of(machine))
}
