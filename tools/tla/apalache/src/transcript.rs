//! The facts in what one command printed.

use diagnostics::text::shortened;
use tla_model::source_map::Span;

const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_MESSAGES: usize = 100;
/// As in `I@08:23:28.013`, which ends a message of any number of lines.
const STAMP: &str = "I@00:00:00.000";

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub span: Option<Span>,
    pub text: String,
}

/// Apalache splits the invariants into conjuncts, and numbers those about states and those about steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conjunct {
    pub is_about_steps: bool,
    pub number: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub version: Option<String>,
    pub init: Option<String>,
    pub next: Option<String>,
    /// The definitions and constants that were overridden.
    pub replaced: Vec<String>,
    pub ignored_fairness: Option<String>,
    /// Each invariant, and how many conjuncts it has.
    pub invariants: Vec<(String, usize)>,
    pub transitions: Option<u64>,
    /// The most steps that an execution is known to have.
    pub steps: Option<u32>,
    pub violated: Option<Conjunct>,
    pub solver_gave_up: bool,
    pub ran_out_of_memory: bool,
    pub is_well_typed: bool,
    pub outcomes: Vec<String>,
    pub reported_length: Option<u32>,
    pub exit_code: Option<i32>,
    pub errors: Vec<Message>,
    pub warnings: Vec<Message>,
    /// The lines since the last stamp.
    pub unstamped: String,
}

/// A line's text, and the letter of its level if it ends a message.
pub fn without_stamp(line: &str) -> (&str, Option<u8>) {
    let line = line.trim_end();
    let parts = line.len().checked_sub(STAMP.len()).and_then(|start| line.split_at_checked(start));
    let fits = |(byte, model): (u8, u8)| match model {
        b'I' => b"IWE".contains(&byte),
        b'0' => byte.is_ascii_digit(),
        _ => byte == model,
    };
    match parts {
        Some((text, stamp)) if stamp.bytes().zip(STAMP.bytes()).all(fits) => (text.trim_end(), stamp.bytes().next()),
        _ => (line, None),
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.strip_prefix(start)?.split_once(end)?.0)
}

impl Transcript {
    pub fn of(output: &str) -> Self {
        let mut transcript = Self::default();
        output.lines().for_each(|line| transcript.feed(line));
        transcript
    }

    pub fn feed(&mut self, line: &str) {
        let (text, level) = without_stamp(line);
        let is_about_memory = |start: &&str| text.starts_with(start);
        self.ran_out_of_memory |=
            ["Terminating due to java.lang.OutOfMemoryError", "java.lang.OutOfMemoryError"].iter().any(is_about_memory);
        match level {
            Some(b'I') => self.note(text.trim_start_matches([' ', '>'])),
            Some(level) => {
                let whole = std::mem::take(&mut self.unstamped) + text;
                self.add(level == b'E', whole.trim());
            }
            None if text == "EXITCODE: OK" => self.exit_code = Some(0),
            None if text.starts_with("EXITCODE") => {
                self.exit_code = between(text, "EXITCODE: ERROR (", ")").and_then(|code| code.parse().ok());
            }
            None if ["# ", "WARNING: ", "Output directory: ", "\tat "].iter().any(|start| text.starts_with(start)) => {}
            None if text.is_empty() || self.unstamped.len() > MAX_MESSAGE_CHARS => {}
            // A crash's cause follows its message.
            None => match self.errors.last_mut().filter(|last| last.text == "Unhandled exception") {
                Some(last) => last.text += &format!(": {}", shortened(text, MAX_MESSAGE_CHARS)),
                None => self.unstamped += &(shortened(text, MAX_MESSAGE_CHARS) + "\n"),
            },
        }
    }

    fn note(&mut self, text: &str) {
        self.unstamped.clear();
        let after = |start: &str| text.strip_prefix(start).map(str::to_owned);
        if let Some(version) = between(text, "# APALACHE version: ", " |") {
            self.version = Some(version.to_owned());
        } else if let Some(name) = after("Set the initialization predicate to ") {
            self.init = Some(name);
        } else if let Some(name) = after("Set the transition predicate to ") {
            self.next = Some(name);
        } else if let Some(name) = between(text, "Replaced operator ", " ").or(between(text, "Replaced CONSTANT ", " "))
        {
            self.replaced.push(name.to_owned());
        } else if let Some(name) = after("Producing verification conditions from the invariant ") {
            self.invariants.push((name, 0));
        } else if let Some((count, last)) = between(text, "VCGen produced ", " ").zip(self.invariants.last_mut()) {
            last.1 = count.parse().unwrap_or_default();
        } else if let Some(count) = between(text, "Found ", " transitions").and_then(|count| count.parse().ok()) {
            self.transitions = Some(count);
        } else if let Some(step) = between(text, "Step ", ": picking a transition") {
            self.steps = step.parse().ok();
        } else if text.contains("=> TIMEOUT") {
            self.solver_gave_up = true;
        } else if text.starts_with("State ") && text.ends_with(" violated.") {
            let words: Vec<_> = text.split(' ').collect();
            if let [_, _, kind @ ("state" | "action" | "trace"), "invariant", number, ..] = words[..] {
                let conjunct = number.parse().ok().map(|number| Conjunct { is_about_steps: kind == "action", number });
                self.violated = self.violated.or(conjunct);
            }
        } else if let Some(outcome) = after("The outcome is: ") {
            self.outcomes.push(outcome);
        } else if let Some(length) = after("Checker reports no error up to computation length ") {
            self.reported_length = length.parse().ok();
        } else if text == "Type checker [OK]" {
            self.is_well_typed = true;
        }
    }

    fn add(&mut self, is_error: bool, text: &str) {
        if let Some(fairness) = text.strip_prefix("Fairness constraints are ignored by Apalache: ") {
            self.ignored_fairness = Some(fairness.to_owned());
            return;
        }
        self.solver_gave_up |= text.starts_with("SMT timeout");
        let (list, message) = (if is_error { &mut self.errors } else { &mut self.warnings }, Message::new(text));
        if list.len() < MAX_MESSAGES && !list.contains(&message) {
            list.push(message);
        }
    }

    /// The invariant that has the violated conjunct.
    pub fn violated_invariant(&self, action_invariants: &[String]) -> Option<&str> {
        let violated = self.violated?;
        let of_its_kind =
            self.invariants.iter().filter(|(name, _)| action_invariants.contains(name) == violated.is_about_steps);
        let mut conjuncts: Vec<_> =
            of_its_kind.flat_map(|(name, count)| (0..*count).map(move |index| (index.to_string(), &**name))).collect();
        // Each invariant counts its own from 0, and Apalache then sorts them all by that number, as text.
        conjuncts.sort_by(|one, other| one.0.cmp(&other.0));
        conjuncts.get(violated.number).map(|(_, name)| *name)
    }
}

impl Message {
    /// Takes the first position, such as `[Door.tla:9:14-9:22]:`, out of `text`.
    pub fn new(text: &str) -> Self {
        let found = text.split_whitespace().find_map(|word| Some((word, span_of(word)?)));
        let (text, span) = match found {
            Some((word, span)) => (text.replacen(&format!("{word} "), "", 1), Some(span)),
            None => (text.to_owned(), None),
        };
        Self { span, text: shortened(&text.replace(" (see the manual)", ""), MAX_MESSAGE_CHARS) }
    }
}

fn span_of(word: &str) -> Option<Span> {
    let (start, _) = word.trim_start_matches('[').split_once('-')?;
    let [file, line, column] = start.split(':').collect::<Vec<_>>()[..] else { return None };
    let module = Some(file.trim_end_matches(".tla")).filter(|module| tla_syntax::is_identifier(module))?;
    Some(Span { module: module.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
}
