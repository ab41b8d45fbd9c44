//! Turns a search's output into a finding. It is finished only on positive proof.

mod bounds;
mod vacuity;
mod violation;
mod warnings;

use crate::advice;
use crate::compiled::Outcome;
use crate::event::{Finished, Refutation};
use crate::search::Search;
use crate::transcript::Transcript;
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use harness::Exhibit;
use system::process::Ending;
use tla_model::model::{Goal, Model};
use tla_model::source_map::SourceMap;
use verdicts::finding::Finding;
use verdicts::result::{Property, PropertyResult, Status};

struct Run<'a> {
    model: &'a Model,
    search: &'a Search,
    transcript: &'a Transcript,
    map: SourceMap<'a>,
}

/// Where a search was cut short, and which attribute did that.
#[derive(Clone, Copy)]
struct Cut {
    steps: u64,
    attribute: &'static str,
}

impl Cut {
    fn is_by_time(self) -> bool {
        self.attribute == "duration"
    }
}

/// Fills in `finding`, and returns the states that go with it.
pub fn judge(
    model: &Model,
    search: &Search,
    transcript: Transcript,
    ending: Ending,
    finding: &mut Finding,
) -> std::io::Result<Exhibit> {
    let map = SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout };
    let run = Run { model, search, transcript: &transcript, map };
    finding.properties = unchecked_properties(model, search);
    bounds::record(&run, finding);
    warnings::record(&run, finding);
    transcript.compiled.iter().for_each(|compiled| compiled.record(map, finding));
    finding.sections.extend(transcript.failed_behaviour.iter().map(|name| ("failed_behaviour", name.as_str().into())));
    if let Err(reason) = run.conclude(ending, finding) {
        finding.stop(reason);
    }
    for violation in &finding.violations {
        finding.properties.retain(|checked| checked.property != *violation);
        finding.properties.insert(0, PropertyResult { property: violation.clone(), status: Status::Violated });
    }
    let (trace, graph) = (transcript.counterexample.into_trace(map)?, transcript.graph.into_graph()?);
    Ok(Exhibit { trace, graph, ..Exhibit::default() })
}

/// The error says why the search was not finished.
type Conclusion = Result<(), String>;

fn incomplete(reason: impl Into<String>) -> Conclusion {
    Err(reason.into())
}

/// All that the check is asked to show, before any of it is known.
pub fn unchecked_properties(model: &Model, search: &Search) -> Vec<PropertyResult> {
    let named = |kind, goals: &[Goal]| goals.iter().map(|goal| Property::named(kind, &goal.name)).collect::<Vec<_>>();
    let only_if = |is_checked: bool, kind| Vec::from_iter(is_checked.then(|| Property::unnamed(kind)));
    let properties = [
        only_if(!model.has_behaviour, "assumption"),
        named("invariant", &model.invariants),
        named("property", &model.properties),
        only_if(model.has_behaviour && model.check_deadlock, "deadlock"),
        named("postcondition", &model.postconditions),
        named("reachable", &model.reachable),
        model.must_fire.iter().map(|action| Property::named("must_fire", action)).collect(),
        search.counts.keys().map(|attribute| Property::unnamed(attribute)).collect(),
    ];
    properties.into_iter().flatten().map(|property| PropertyResult { property, status: Status::Unknown }).collect()
}

impl Run<'_> {
    fn conclude(&self, ending: Ending, finding: &mut Finding) -> Conclusion {
        let transcript = self.transcript;
        if self.search.is_hopeless(transcript) {
            return self.explain_hopeless(finding);
        }
        self.require_agreement(finding)?;
        let finished =
            transcript.finished.filter(|end| ending == Ending::Exited(end.status) && transcript.fault.is_none());
        match finished {
            Some(finished) if finished.status == 0 && transcript.errors.is_empty() => {
                return self.conclude_without_errors(finished, finding);
            }
            Some(finished) if finished.status != 0 => {
                if let Some(refutation) = transcript.refutation.filter(|_| violation::is_reported(transcript)) {
                    return incomplete(self.explain_refutation(refutation));
                }
                if let Some(summary) = violation::record(self, finding) {
                    finding.violate([], summary);
                    return Ok(());
                }
            }
            _ => {}
        }
        finding.diagnostics.extend(advice::error_diagnostics(transcript, self.map));
        let environment = advice::for_environment(transcript, self.search);
        if transcript.finished.is_none() && ending != Ending::TimedOut && !transcript.last_loose_lines.is_empty() {
            let lines = Vec::from(transcript.last_loose_lines.clone()).join("\n");
            finding
                .diagnostics
                .push(Diagnostic::error(format!("The last output that was no message of TLC's:\n{lines}")));
        }
        incomplete(environment.unwrap_or_else(|| self.explain_ending(ending, finished)) + &self.how_far())
    }

    /// TLC's own success means nothing after the compiled engine, unless that passed or left all to TLC.
    fn require_agreement(&self, finding: &mut Finding) -> Conclusion {
        const ADVICE: &str = "That is a fault of the engine, or of a model whose values change between evaluations. \
                              Set `engine = \"tlc\"`, and please report it.";
        match self.transcript.compiled.as_ref().filter(|_| self.transcript.ended_well()).map(|it| it.outcome) {
            None | Some(Outcome::Passed | Outcome::Declined) => Ok(()),
            Some(Outcome::Violation | Outcome::Error) => {
                incomplete(format!("The compiled engine found a violation that TLC does not confirm. {ADVICE}"))
            }
            Some(Outcome::Differs) => {
                let difference = self.transcript.compiled.iter().flat_map(|compiled| &compiled.reason);
                finding.diagnostics.extend(difference.map(|text| Diagnostic::error(self.map.rewrite(text))));
                incomplete(format!(
                    "The compiled engine found no violation, but TLC's audit disagrees with it. {ADVICE}"
                ))
            }
            Some(Outcome::OutOfMemory) => incomplete(format!(
                "The compiled engine ran out of memory. Raise `heap`, or set `engine = \"tlc\"`, which keeps states on \
                 disk.{}",
                self.transcript.progress().map_or_else(String::new, |progress| format!(" It had reached {progress}."))
            )),
        }
    }

    fn how_far(&self) -> String {
        let is_out_of_memory = self.transcript.errors.iter().any(|error| error.text.contains("out of memory"));
        let progress = self.transcript.progress().filter(|_| self.transcript.finished.is_none() || is_out_of_memory);
        progress.map_or_else(String::new, |progress| format!(" It had reached {progress}."))
    }

    fn explain_hopeless(&self, finding: &mut Finding) -> Conclusion {
        let Some(failure) = &self.transcript.failed_predicate else {
            return incomplete("The search was stopped at once, since a pass could be false.");
        };
        let cause = failure.cause.lines().filter(|line| !line.contains("@!@!@")).collect::<Vec<_>>().join("\n");
        let details = format!("{}\nThe state is:\n{}", self.map.rewrite(&cause), failure.state.trim_end());
        finding.diagnostics.push(Diagnostic::error(details));
        let name = name_of(&self.model.reachable, &failure.definition).unwrap_or(&failure.definition);
        incomplete(format!("TLC could not evaluate `{name}`, of `reachable`. It must be defined in every state."))
    }

    fn explain_refutation(&self, refutation: Refutation) -> String {
        let flaw = match refutation {
            Refutation::Excluded => "the specification's fairness, or another temporal formula in it, rules it out",
            Refutation::SatisfiesProperties => "the properties are true of it",
        };
        let advice = if !self.transcript.counterexample.is_endless() && matches!(refutation, Refutation::Excluded) {
            "TLC ignores a conjunct such as `[]P` of the specification, except for liveness. Put P in Init and Next."
        } else if self.model.view.is_some() || self.model.symmetry.is_some() {
            "A view or a symmetry can join states into a cycle that the model lacks. Check without it."
        } else {
            "Look for an operator whose value changes between evaluations, such as TLCGet. Otherwise the fault is TLC's: \
             choose another with `tlc`."
        };
        format!("TLC stopped at a behaviour that is no counterexample: {flaw}. {advice}")
    }

    fn explain_ending(&self, ending: Ending, finished: Option<Finished>) -> String {
        match (ending, finished, self.transcript.errors.first()) {
            (Ending::TimedOut, ..) if self.search.simulation.is_some() => {
                "The simulation ran out of time. Raise `timeout`, `workers` or `shard_count`, lower `traces` or `depth`, \
                 or set `duration`."
                    .to_owned()
            }
            (Ending::TimedOut, ..) => {
                "The search ran out of time. Raise `timeout` or `workers`, make the model smaller, \
                                       or bound the search with `max_depth`, `duration` or tla_simulate."
                    .to_owned()
            }
            (Ending::Signalled(signal), ..) => format!(
                "TLC was killed by signal {signal}. If the machine ran out of memory, lower `heap`, or run fewer tests \
                 at once."
            ),
            (_, Some(Finished { status: 0, .. }), _) => {
                "TLC reported an error and then exited as if it had succeeded, so neither can be trusted. See tlc.log."
                    .to_owned()
            }
            (_, _, Some(error)) if !violation::is_violation(error) => advice::for_error(error).to_owned(),
            (Ending::Exited(code), ..) => format!(
                "TLC exited with code {code}, and its output is not that of a finished search. See tlc.log, and check \
                 `jvm_flags`, `jars` and the TLC in use."
            ),
            (Ending::Stopped, ..) => "The search was stopped.".to_owned(),
        }
    }

    fn conclude_without_errors(&self, finished: Finished, finding: &mut Finding) -> Conclusion {
        const UNCONFIRMED: &str = "TLC exited without confirming that it had finished its search. See tlc.log.";
        const ENDED_EARLY: &str = "Look for TLCSet(\"exit\", TRUE) in the model, or a time limit in `jvm_flags`.";
        let transcript = self.transcript;
        let mark_all_as_holding = |finding: &mut Finding| {
            finding.properties.iter_mut().for_each(|checked| checked.status = Status::Holds);
        };
        if let Some(simulation) = self.search.simulation {
            let Some(simulated) = transcript.simulated else { return incomplete(UNCONFIRMED) };
            let owed = simulation.owed().filter(|_| self.search.duration.is_none()).unwrap_or(1).max(1);
            if simulated.traces < owed {
                let (done, asked) = (simulated.traces, counted(owed, "behaviour"));
                return incomplete(format!("TLC stopped after {done} of {asked}. {ENDED_EARLY}"));
            }
            mark_all_as_holding(finding);
            bounds::of_simulation(self, simulation, simulated.traces, finding);
            return vacuity::of_simulation(self, simulated.traces, finding);
        }

        let (Some(_), Some(statistics)) = (&transcript.success, transcript.statistics) else {
            return incomplete(UNCONFIRMED);
        };
        if !self.model.has_behaviour {
            mark_all_as_holding(finding);
            bounds::of_assumptions(self, finding);
            return Ok(());
        }
        if statistics.distinct == 0 {
            return incomplete(advice::NO_INITIAL_STATE);
        }
        if statistics.queued > 0 && finished.steps_in_time.is_none() {
            return incomplete(format!(
                "TLC stopped with {} unexplored. {ENDED_EARLY}",
                counted(statistics.queued, "state")
            ));
        }
        if finished.state_limited {
            return incomplete("The search reached its limit of states.");
        }
        let Some(coverage) = &transcript.coverage else { return incomplete(UNCONFIRMED) };
        let bound = match finished.steps_in_time {
            Some(steps) => Some(Cut { steps, attribute: "duration" }),
            None => self
                .search
                .max_depth
                .filter(|_| finished.depth_limited)
                .map(|steps| Cut { steps, attribute: "max_depth" }),
        };
        if finished.depth_limited && coverage.checks_liveness {
            return incomplete(
                "No violation was found, but `max_depth` cut behaviours short, which shows nothing about liveness. \
                 Remove `max_depth`, or check the liveness properties on a smaller model.",
            );
        }
        mark_all_as_holding(finding);
        bounds::of_search(self, coverage, statistics.distinct, bound, finding);
        vacuity::of_search(self, coverage, bound, finding)
    }
}

fn name_of<'a>(goals: &'a [Goal], definition: &str) -> Option<&'a str> {
    goals.iter().find(|goal| goal.definition == definition).map(|goal| &*goal.name)
}
