//! Says why a query showed nothing, at the user's positions, and what to change.

use crate::checker::Answer;
use crate::finding::Finding;
use crate::transcript::Message;
use diagnostics::text::counted;
use diagnostics::{Diagnostic, Severity};
use tla_model::source_map::{SourceMap, Span};
use tla_syntax::module::first_mention;

/// By a phrase of Apalache's message.
const ADVICE: [(&str, &str); 12] = [
    ("Expected a type annotation for", "Put a comment such as `\\* @type: Set(Int);` just before the name."),
    ("canonical form", "Name its parts with `init` and `next`. Invariants do not depend on fairness."),
    ("before it is assigned", ASSIGNMENTS),
    ("No assignments found", ASSIGNMENTS),
    ("Missing assignments", ASSIGNMENTS),
    ("is not assigned a value", "Give each constant a value in `constants`, or a range in `cinit`."),
    ("multiple initializations", NO_DISJUNCTION),
    ("applies to expression: Apalache!:=", NO_DISJUNCTION),
    ("Handling fairness", "Apalache has no WF, SF or ENABLED. Write out what they mean, or use tla_check."),
    ("recursive", "Use ApaFoldSet or ApaFoldSeqLeft, from the module Apalache."),
    ("constant integer range", "The ends of a range must be known. Give the constant one value, in `constants`."),
    ("Seq(_) produces", "Say it of the elements, as in `\\A i \\in DOMAIN s : s[i] \\in S`."),
];
const ASSIGNMENTS: &str = "Apalache needs `x = e` or `x \\in S` for each variable, before any other use of it: in the \
    initial predicate, in an inductive invariant, and, with primes, in every action.";
const NO_DISJUNCTION: &str = "In `cinit`, write a choice as `N \\in {1, 2}`, not as a disjunction.";
/// They only lead up to another message.
const PREAMBLES: [&str; 4] =
    ["Error when computing the type of", "This error may show up", "Check the manual:", "Found a deadlock."];

/// The verdict covers the first. The second comes for any `~>`, `ENABLED` or `\cdot` in an instantiated module, used
/// or not. It is right about the first of those, and supports neither of the others.
const IDLE_WARNINGS: [&str; 2] = ["shorter than the provided bound", "needs care. The current implementation"];

/// These are about speed, style or types, and change no verdict.
const HARMLESS_WARNINGS: [&str; 7] = [
    "This may slow down the solver",
    "Deprecated syntax in type alias",
    "Snowcat has some warnings",
    "is too general, inferred",
    "WORKAROUND #130",
    "No profiling data will be written",
    // The model has a caveat for it.
    "has no temporal operators",
];

fn is_among(phrases: &[&str], warning: &Message) -> bool {
    phrases.iter().any(|phrase| warning.text.contains(phrase))
}

/// The warnings that are not known to be harmless.
pub fn unknown_warnings(answer: &Answer) -> impl Iterator<Item = &Message> {
    let warnings = answer.transcript.warnings.iter();
    warnings.filter(|warning| !is_among(&IDLE_WARNINGS, warning) && !is_among(&HARMLESS_WARNINGS, warning))
}

/// Apalache gives no position for a missing annotation.
fn declaration(text: &str, map: SourceMap<'_>) -> Option<Span> {
    let name = text.split_once("Expected a type annotation for ")?.1.split_whitespace().nth(1)?;
    map.sources.iter().find_map(|source| {
        let position = first_mention(&source.code, name)?;
        // A module that imports the name mentions it first inside a definition.
        source.definitions.iter().all(|each| !each.contains(position.line)).then_some(())?;
        Some(Span { module: source.module.clone(), line: position.line, column: position.column })
    })
}

fn located(message: &Message, map: SourceMap<'_>) -> Diagnostic {
    let mut text = message.text.replace(" in OVERRIDE_", " for ");
    if let Some((_, advice)) = ADVICE.iter().find(|(phrase, _)| text.contains(phrase)) {
        text = format!("{text}\n{advice}");
    }
    match message.span.clone().or_else(|| declaration(&text, map)) {
        Some(span) => map.error_at(&span, &text),
        None => Diagnostic::error(map.rewrite(&text)),
    }
}

/// Apalache's errors, and its harmless warnings.
pub fn diagnostics(answer: &Answer, map: SourceMap<'_>) -> Vec<Diagnostic> {
    let transcript = &answer.transcript;
    let is_telling = |error: &&Message| !PREAMBLES.iter().any(|start| error.text.starts_with(start));
    let mut errors: Vec<_> = transcript.errors.iter().filter(is_telling).collect();
    if errors.is_empty() && matches!(answer.finding, Finding::Mistyped | Finding::Failed) {
        errors.extend(&transcript.errors);
    }
    let mut diagnostics: Vec<_> = errors.into_iter().map(|error| located(error, map)).collect();
    if matches!(answer.finding, Finding::Unconfirmed(_) | Finding::Failed) && !transcript.unstamped.is_empty() {
        diagnostics.push(Diagnostic::error(format!("It printed:\n{}", transcript.unstamped.trim_end())));
    }
    let warnings = transcript.warnings.iter().filter(|warning| is_among(&HARMLESS_WARNINGS, warning));
    diagnostics.extend(warnings.map(|warning| Diagnostic { severity: Severity::Warning, ..located(warning, map) }));
    diagnostics
}

/// A sentence or two for a finding that is neither a pass nor a violation. `init` is the user's name for it.
pub fn cause(answer: &Answer, init: &str, length: u32) -> String {
    let reached = answer.transcript.steps;
    let progress = match reached {
        Some(steps) => format!(" It had found no violation within {}.", counted(steps.into(), "step")),
        None => String::new(),
    };
    match &answer.finding {
        Finding::WellTyped | Finding::Holds(_) | Finding::Violated(_) | Finding::Sampled(_) => String::new(),
        Finding::TooShort(_) => {
            let stop = match reached.filter(|steps| *steps < length) {
                Some(steps) => format!("every one stops within {}", counted(steps.into(), "step")),
                None => "every one stops sooner".to_owned(),
            };
            format!(
                "No execution has {}: {stop}. If the model is meant to end, lower `length`, or add a final step that \
                 changes nothing.",
                counted(length.into(), "step")
            )
        }
        Finding::NoInitialState => format!("No state satisfies {init}, so anything would hold."),
        Finding::NoConstants => {
            "No values of the constants satisfy both `cinit` and the assumptions, so anything would hold.".to_owned()
        }
        Finding::SolverGaveUp => "The solver gave up on a question, so the answer is unknown. Raise `smt_timeout`, or \
            avoid products of variables."
            .to_owned(),
        Finding::Mistyped => "The model is not well typed.".to_owned(),
        Finding::Unsupported => "The model has an expression that Apalache does not support.".to_owned(),
        Finding::OutOfMemory => format!("Apalache ran out of memory.{progress} Raise `heap`."),
        Finding::TimedOut => format!("Apalache ran out of time.{progress} Raise `timeout`, or lower `length`."),
        Finding::Failed => "Apalache could not check the model.".to_owned(),
        Finding::Unconfirmed(reason) => format!("Apalache's answer cannot be trusted: {reason}."),
    }
}
