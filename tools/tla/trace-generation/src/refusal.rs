//! For a generation that gave no traces: the cause, and what to change.

use crate::{MAX_BYTES, Options, Strategy};
use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, grouped};
use serde::Deserialize;
use system::process::Ending;
use tla_model::source_map::{SourceMap, spans};
use tlc::advice;

#[derive(Deserialize)]
pub struct Refusal {
    reason: String,
    detail: String,
    /// SANY's locations, the innermost last.
    at: String,
    state: String,
}

impl Refusal {
    /// `output` is the end of what else TLC printed.
    pub fn explain(&self, options: &Options, map: SourceMap<'_>, output: &str) -> Diagnostic {
        let (detail, length) = (&self.detail, options.length.unwrap_or_default());
        Diagnostic::error(match &*self.reason {
            "too_many_transitions" => {
                let advice = match options.strategy {
                    _ if options.is_for_mirror => "Lower the bound, or make the model smaller",
                    Strategy::Transitions => {
                        "Make the model smaller, merge states with `view`, set `length`, raise `max_transitions`, or \
                         use `strategy = \"random\"`"
                    }
                    _ => "Make the model smaller, set `length`, or raise `max_transitions`",
                };
                let limit = grouped(options.max_transitions.into());
                format!("The model has more than {limit} transitions: the search had come to depth {detail}. {advice}.")
            }
            "too_many_bytes" => format!(
                "The traces passed the limit of {} GiB, in trace {detail}. Make the model smaller, or lower `count` or \
                 `length`.",
                MAX_BYTES >> 30
            ),
            "too_many_traces" => format!(
                "Taking every transition needed {detail} traces, and `count` is {}. Raise or remove it.",
                options.count.unwrap_or_default()
            ),
            "goal_unreachable" => format!("No reachable state satisfies the goal {detail}."),
            "goal_too_far" => format!("No state within {length} steps satisfies the goal {detail}. Raise `length`."),
            "invariant_holds" => format!(
                "{detail} holds in every reachable state, so it has no counterexamples. `invariant` must be one that \
                 the wanted behaviours violate."
            ),
            "violation_too_far" => format!("{detail} holds in every state within {length} steps. Raise `length`."),
            "no_initial_state" => "No state satisfies the initial predicate and the constraints. Check Init against the constants.".to_owned(),
            "false_assumption" => return self.located(detail, "This assumption is false.", map),
            "unknown_variable" => format!("`param_vars` names {detail}, which is no variable of the model."),
            "unknown_definition" => {
                let names = map.sources.iter().flat_map(|source| &source.definitions).map(|each| &*each.name);
                format!("The model does not define {detail}.{}", did_you_mean(detail, names))
            }
            "names_no_step" => format!("`actions` names {detail}, but no choice in the next-state relation leads to it."),
            "not_of_a_state" => format!("{detail} must be a function of one state, with no arguments and no primes."),
            "unrepeatable" => "An action gave different states when it was taken again. With `view`, a model cannot use RandomElement.".to_owned(),
            "stack_overflow" => {
                "TLC's stack overflowed. Look for a recursion that never ends; if it is only deep, raise -Xss in `jvm_flags`.".to_owned()
            }
            _ => return self.evaluation_error(map, output),
        })
    }

    fn located(&self, locations: &str, message: &str, map: SourceMap<'_>) -> Diagnostic {
        match spans(locations).rev().find(|(span, _)| map.source(&span.module).is_some()) {
            Some((span, _)) => map.error_at(&span, message),
            None => Diagnostic::error(map.rewrite(message)),
        }
    }

    fn evaluation_error(&self, map: SourceMap<'_>, output: &str) -> Diagnostic {
        let mut message = format!("TLC could not evaluate the model: {}", advice::without_boilerplate(&self.detail));
        if !self.state.is_empty() {
            message += &format!("\nThe state is:\n{}", self.state.trim_end());
        }
        if !output.is_empty() {
            message += &format!("\nTLC's last output:\n{output}");
        }
        self.located(if self.at.is_empty() { &self.detail } else { &self.at }, &message, map)
    }
}

pub fn explain_crash(ending: Ending, options: &Options, output: &str) -> Diagnostic {
    Diagnostic::error(match ending {
        _ if output.contains("OutOfMemoryError") => {
            let remedy = if options.is_for_mirror { "Lower the bound" } else { "Raise `heap`" };
            format!(
                "TLC ran out of memory, with a heap of {} MB. {remedy}, or make the model smaller.",
                options.search.heap_megabytes
            )
        }
        Ending::Signalled(signal) => format!("TLC was killed by signal {signal}. The machine may be out of memory."),
        _ => format!("TLC ended before it had written the traces. Its last output:\n{output}"),
    })
}
