//! For a search that broke off: the cause, and what to change.

use crate::USE_NEWER_TLC;
use crate::message::{Message, code};
use crate::search::Search;
use crate::transcript::Transcript;
use diagnostics::Diagnostic;
use tla_model::source_map::{SourceMap, Span, spans};

pub const NO_INITIAL_STATE: &str = "No state satisfies the initial predicate and the constraints, so the model has no \
                                    behaviours, and any property would hold. Check Init against the constants.";

/// TLC's opening lines for any exception, which say nothing about this one.
const BOILERPLATE: [&str; 5] = [
    "TLC threw an unexpected exception.",
    "This was probably caused by an error in the spec or model.",
    "See the User Output or TLC Console for clues to what happened.",
    "The exception was a ",
    "(Use the -nowarning option",
];

pub fn without_boilerplate(text: &str) -> String {
    let lines =
        text.lines().filter(|line| !line.is_empty() && !BOILERPLATE.iter().any(|start| line.starts_with(start)));
    lines.map(|line| line.trim_start_matches(": ")).collect::<Vec<_>>().join("\n")
}

/// A cause outside the model, wherever in the output it shows.
pub fn for_environment(transcript: &Transcript, search: &Search) -> Option<String> {
    let has_code = |codes: &[u32]| transcript.errors.iter().any(|error| codes.contains(&error.code));
    let loose = transcript.last_loose_lines.iter().filter(|_| transcript.finished.is_none());
    let texts: Vec<_> =
        transcript.errors.iter().map(|error| &error.text).chain(&transcript.fault).chain(loose).collect();
    let mentions = |phrases: &[&str]| texts.iter().any(|text| phrases.iter().any(|phrase| text.contains(phrase)));
    let heap = search.heap_megabytes;
    Some(
        if mentions(&[
            "No space left on device",
            "Disk quota exceeded",
            "File too large",
            "not enough space on the disk",
        ]) {
            "TLC ran out of disk space. It keeps its states under TEST_TMPDIR: free some space, point --test_tmpdir at a \
         larger disk, or make the model smaller."
            .to_owned()
        } else if has_code(&[code::OUT_OF_MEMORY, code::TOO_MANY_INITIAL_STATES, code::OUT_OF_MEMORY_IN_LIVENESS])
            || mentions(&["java.lang.OutOfMemoryError", "Too small maximum heap"])
        {
            match heap {
                0 => "TLC ran out of memory, with most of the machine's. Use a larger one, or make the model smaller."
                    .into(),
                _ => {
                    format!("TLC ran out of memory, with a heap of {heap} MB. Raise `heap`, or make the model smaller.")
                }
            }
        } else if has_code(&[code::STACK_OVERFLOW]) || mentions(&["StackOverflowError"]) {
            "TLC's stack overflowed. Look for a recursion that never ends; if it is only deep, set \
         `jvm_flags = [\"-Xss512m\"]`."
                .to_owned()
        } else if mentions(&["NoClassDefFoundError", "NoSuchMethodError", "NoSuchFieldError"]) && mentions(&["tlc2"]) {
            format!(
                "A jar in `jars` needs classes that this TLC lacks, so it was built for another TLC. For CommunityModules, \
             depend on @rules_formal//rules/lib:community_modules, which suits each TLC. Or use a newer TLC. \
             {USE_NEWER_TLC}"
            )
        } else {
            return None;
        },
    )
}

/// Whether the search ended on an error of the model's own, and not of the machine, the JVM or the output.
pub fn blames_the_model(transcript: &Transcript, search: &Search) -> bool {
    let has_ended_in_order = transcript.finished.is_some_and(|end| end.status != 0) && transcript.fault.is_none();
    has_ended_in_order && !transcript.errors.is_empty() && for_environment(transcript, search).is_none()
}

pub fn for_error(error: &Message) -> &'static str {
    let mentions = |phrase| error.text.contains(phrase);
    match error.code {
        code::NO_INITIAL_STATES | code::NO_INITIAL_STATES_IN_CONSTRAINT => NO_INITIAL_STATE,
        code::CONSTANT_UNASSIGNED => "A constant has no value. Give it one in the cfg, or in `constants`.",
        code::UNASSIGNED_VARIABLE => "An action leaves a variable undefined. Assign it, or list it under UNCHANGED.",
        code::TAUTOLOGY => {
            "A temporal property is true of every behaviour, so it checks nothing. Correct or remove it."
        }
        code::BAD_COMMAND_LINE => "TLC refused its arguments. Check `tlc_flags`; some need TLC 1.8.0.",
        _ if error.code == code::UNKNOWN_TLCGET || error.cause == Some(code::UNKNOWN_TLCGET) => {
            "TLCGet found no value. Set a register before reading it, and a `-D` property in `jvm_flags`. Keys such as \
             \"config\" and \"stats\", and properties, need TLC 1.8.0: see the `tlc` attribute."
        }
        _ if mentions("non-enumerable") || mentions("not enumerable") || mentions("unbounded CHOOSE") => {
            "TLC met an infinite set or an unbounded CHOOSE. Replace it with a finite one through `overrides`, or with \
             a model value through `constants`."
        }
        _ if mentions("Overflow when computing") => {
            "An integer overflowed TLC's 32 bits. Bound the model with a constraint."
        }
        _ => "TLC could not evaluate the model. Correct the expression or the configuration that the error names.",
    }
}

/// Where evaluation failed, innermost first.
pub fn evaluation_stack(transcript: &Transcript, map: SourceMap<'_>) -> Vec<Span> {
    let stacks = transcript.errors.iter().filter(|error| error.is_evaluation_stack());
    let frames = stacks.take(1).flat_map(|stack| spans(&stack.text).rev()).map(|(span, _)| span);
    frames.filter(|span| map.source(&span.module).is_some()).collect()
}

/// TLC's errors in its own words, at the user's positions.
pub fn error_diagnostics(transcript: &Transcript, map: SourceMap<'_>) -> Vec<Diagnostic> {
    let mut innermost = evaluation_stack(transcript, map).into_iter().next();
    let mut diagnostics = Vec::new();
    for error in transcript.errors.iter().filter(|error| !error.is_evaluation_stack() || transcript.errors.len() == 1) {
        let text = without_boilerplate(&error.text);
        let invariant = || text.split(' ').nth(2).filter(|_| error.code == code::INVARIANT_UNEVALUATED);
        let mentioned = || spans(&text).map(|(span, _)| span).find(|span| map.source(&span.module).is_some());
        let diagnostic = match innermost.take().or_else(mentioned).or_else(|| map.definition(invariant()?)) {
            Some(span) => map.error_at(&span, &text),
            None => Diagnostic::error(map.rewrite(&text)),
        };
        if !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics.extend(transcript.fault.iter().map(|fault| Diagnostic::error(fault.trim_end())));
    diagnostics
}
