//! Names the defect that TLC found.

use super::{Run, name_of};
use crate::advice::{evaluation_stack, without_boilerplate};
use crate::message::{Message, code};
use crate::transcript::Transcript;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use tla_model::source_map::{Span, spans};
use verdicts::finding::Finding;
use verdicts::result::Property;

const MAX_ASSERTION_CHARS: usize = 1000;
/// TLC's exit code for a violation that a finite behaviour shows.
const SAFETY_STATUS: i32 = 12;

/// TLC wraps a failed assertion in other errors, depending on what it was evaluating.
fn is_assertion(error: &Message) -> bool {
    error.code == code::ASSERTION_FAILED || error.cause == Some(code::ASSERTION_FAILED)
}

fn needs_states(error: &Message) -> bool {
    matches!(
        error.code,
        code::INVARIANT_VIOLATED
            | code::INVARIANT_VIOLATED_INITIALLY
            | code::PROPERTY_VIOLATED_INITIALLY
            | code::ACTION_PROPERTY_VIOLATED
            | code::TEMPORAL_PROPERTY_VIOLATED
            | code::DEADLOCK
    )
}

pub fn is_violation(error: &Message) -> bool {
    needs_states(error)
        || is_assertion(error)
        || matches!(error.code, code::ASSUMPTION_FALSE | code::POSTCONDITION_FALSE)
}

/// Whether TLC stopped for a violation, and not for an error.
pub fn is_reported(transcript: &Transcript) -> bool {
    transcript.errors.first().is_some_and(is_violation)
}

/// Records the first violation and returns its summary, unless the output holds another kind of error or is cut short.
pub fn record(run: &Run<'_>, finding: &mut Finding) -> Option<String> {
    let summary = record_first(run, finding)?;
    finding.diagnostics.extend(run.transcript.culprits.iter().map(|culprit| culprit.diagnostic(false, run.map)));
    Some(summary)
}

fn record_first(run: &Run<'_>, finding: &mut Finding) -> Option<String> {
    let transcript = run.transcript;
    let first = transcript.errors.first().filter(|error| is_violation(error))?;
    let states = transcript.counterexample.len();
    let is_whole = match first.code {
        // TLC 1.8 ends the behaviour as soon as a property such as `[](P => []Q)` is past saving.
        code::TEMPORAL_PROPERTY_VIOLATED if transcript.finished.is_some_and(|end| end.status == SAFETY_STATUS) => {
            states > 0
        }
        code::TEMPORAL_PROPERTY_VIOLATED => transcript.counterexample.is_endless(),
        _ => states > 0 || !needs_states(first),
    };
    if !is_whole || !transcript.errors.iter().all(|error| is_violation(error) || error.is_evaluation_stack()) {
        return None;
    }
    let when = match states {
        0 => String::new(),
        _ if transcript.counterexample.is_endless() => " by an endless behaviour".to_owned(),
        1 => " in an initial state".to_owned(),
        _ => format!(" after {}", counted(states as u64 - 1, "step")),
    };
    let mut found = Found { run, finding };
    let second_word = first.text.split(' ').nth(1).unwrap_or_default();
    let position = spans(&first.text).next().map(|(span, _)| span);
    Some(match first.code {
        _ if is_assertion(first) => found.assertion(first, &when),
        code::DEADLOCK => {
            found.finding.violations.push(Property::unnamed("deadlock"));
            let advice = "If the model is meant to stop there, set `check_deadlock = False`.";
            found.finding.diagnostics.push(Diagnostic::note(advice));
            format!("Deadlock{when}: no action is enabled.")
        }
        code::ASSUMPTION_FALSE => {
            found.add(Property::unnamed("assumption"), position, "this assumption is false.");
            "An assumption (ASSUME) is false for these constants.".to_owned()
        }
        code::POSTCONDITION_FALSE => {
            found.add(Property::named("postcondition", second_word), position, "this postcondition is false.");
            format!("Postcondition {second_word} is false.")
        }
        code::INVARIANT_VIOLATED | code::INVARIANT_VIOLATED_INITIALLY => {
            match name_of(&run.model.invariants, second_word) {
                Some(name) => {
                    found.add(Property::named("invariant", name), run.map.definition(second_word), "this is violated.");
                    format!("Invariant {name} is violated{when}.")
                }
                // TLC checks the `[]Inv` part of a property as an invariant, and calls it one.
                None => {
                    let summary = found.properties(first, &when);
                    if position.is_none() {
                        found.finding.violations.push(Property::named("invariant", second_word));
                    }
                    summary
                }
            }
        }
        _ => found.properties(first, &when),
    })
}

struct Found<'a> {
    run: &'a Run<'a>,
    finding: &'a mut Finding,
}

impl Found<'_> {
    fn add(&mut self, property: Property, place: Option<Span>, message: &str) {
        self.finding.violations.push(property);
        self.finding.diagnostics.extend(place.map(|span| self.run.map.error_at(&span, message)));
    }

    fn assertion(&mut self, error: &Message, when: &str) -> String {
        let text = without_boilerplate(&error.text);
        let message = text.split_once("the second argument was:\n").map_or(&*text, |(_, message)| message);
        let message = shortened(message.split("\nWhile working on").next().unwrap_or(message), MAX_ASSERTION_CHARS);
        let place = evaluation_stack(self.run.transcript, self.run.map).into_iter().next();
        self.add(Property::unnamed("assertion"), place, "this assertion fails.");
        format!("An assertion fails{when}: {message}")
    }

    fn properties(&mut self, error: &Message, when: &str) -> String {
        let Run { model, transcript, map, .. } = self.run;
        let is_violated =
            |definition| model.properties.len() == 1 || transcript.violated_properties.contains(definition);
        let violated: Vec<_> = model.properties.iter().filter(|goal| is_violated(&goal.definition)).collect();
        for goal in &violated {
            self.add(Property::named("property", &goal.name), map.definition(&goal.definition), "this is violated.");
        }
        let is_news = error.code != code::TEMPORAL_PROPERTY_VIOLATED
            && !violated.iter().any(|goal| error.text.contains(&format!(" {} ", goal.definition)));
        if is_news {
            let words = map.rewrite(error.text.trim_end_matches(':'));
            self.finding.diagnostics.push(Diagnostic::note(format!("The part that fails, in TLC's words: {words}")));
        }
        match violated.iter().map(|goal| &*goal.name).collect::<Vec<_>>()[..] {
            [] => {
                self.finding.violations.push(Property::unnamed("property"));
                format!("A property is violated{when}. Check the properties one at a time to learn which.")
            }
            [name] => format!("Property {name} is violated{when}."),
            ref names => format!("Properties {} are violated{when}.", names.join(" and ")),
        }
    }
}
