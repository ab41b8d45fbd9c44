//! Tells what kind of bug P's words describe, and where it is.

use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use p_model::{Model, declared_name};
use verdicts::result::Property;

const MAX_MESSAGE_CHARS: usize = 2000;

#[derive(Debug)]
pub struct Bug {
    /// None if P only refused to run the model.
    pub violation: Option<Property>,
    pub machine: Option<String>,
    pub location: Option<Location>,
    /// A clause, such as `Client(3) cannot handle eGrant`.
    pub headline: String,
    pub detail: String,
}

impl Bug {
    /// `machine` was running, in `state` if that is known. An assertion is told first, since its text is the user's.
    pub fn new(model: &Model, message: &str, machine: &str, state: Option<&str>) -> Self {
        let declared = model.machine(machine);
        let place = declared
            .map(|each| state.and_then(|state| each.location_of_state(state)).unwrap_or_else(|| each.location.clone()));
        let in_state = state.map_or_else(String::new, |state| format!(" in state {state}"));
        let bug = |kind: &str, location, headline, detail: &str| Self {
            violation: Some(Property::named(kind, declared_name(machine))),
            machine: Some(machine.to_owned()),
            location,
            headline,
            detail: shortened(detail.trim(), MAX_MESSAGE_CHARS),
        };
        let first_line = message.lines().next().unwrap_or_default();
        if let Some(rest) = message.strip_prefix("Assertion Failed: ") {
            let (location, text) = leading_location(model, rest).map_or((place, rest), |(at, text)| (Some(at), text));
            bug("safety", location, format!("an assertion of {machine} fails"), text)
        } else if first_line.starts_with("Exception 'System.FormatException'") && message.contains(".Assert(") {
            bug(
                "safety",
                place,
                format!("an assertion of {machine} fails{in_state}"),
                "P cannot print its message, which has a brace.",
            )
        } else if first_line.starts_with("Exception '") {
            let kind = first_line.split('\'').nth(1).unwrap_or_default();
            let cause = first_line.split_once("): ").map(|(_, cause)| cause).or(message.lines().nth(1));
            bug(
                "runtime_error",
                foreign_location(message).or(place),
                format!("{machine} throws {kind}{in_state}"),
                cause.unwrap_or_default(),
            )
        } else if let Some((spec, rest)) =
            message.split_once(" detected ").filter(|(_, rest)| rest.contains("liveness bug in hot state '"))
        {
            let (spec, state) = (unqualified(spec), rest.split('\'').nth(1).unwrap_or_default());
            if rest.starts_with("potential") {
                let detail = "If it only needs more steps to cool, raise `max_steps`.";
                Self { detail: detail.to_owned(), ..Self::hot(model, spec, state, "for half of `max_steps`") }
            } else {
                Self::hot(model, spec, state, "when no machine can take another step")
            }
        } else if let Some(waiting) = message.strip_prefix("Deadlock detected. ") {
            let waiting = waiting.split_once(", but no other").map_or(waiting, |(waiting, _)| waiting);
            Self {
                violation: Some(Property::unnamed("deadlock")),
                machine: None,
                ..bug("", None, "the machines deadlock".to_owned(), waiting)
            }
        } else if let Some((_, event)) =
            message.strip_suffix("' that cannot be handled.").and_then(|rest| rest.split_once(" received event '"))
        {
            // That is how a spec says that an event must not happen in a state.
            let kind = if declared.is_some_and(|each| each.is_spec) { "safety" } else { "unhandled_event" };
            bug(kind, place, format!("{machine} has no handler for {}{in_state}", unqualified(event)), "")
        } else if ["Uncontrolled task", "Controlled task"].iter().any(|start| message.starts_with(start)) {
            Self {
                violation: None,
                ..bug("", None, "foreign code uses threads or tasks that P cannot schedule".to_owned(), message)
            }
        } else {
            bug("runtime_error", place, format!("{machine} fails{in_state}"), message)
        }
    }

    pub fn hot(model: &Model, spec: &str, state: &str, when: &str) -> Self {
        Self {
            violation: Some(Property::named("liveness", spec)),
            machine: Some(spec.to_owned()),
            location: model.machine(spec).and_then(|each| each.location_of_state(state)),
            headline: format!("{spec} is still in its hot state {state} {when}"),
            detail: String::new(),
        }
    }

    /// Such as `a liveness bug`.
    pub fn kind(&self) -> &'static str {
        match self.violation.as_ref().map(|violation| &*violation.kind) {
            Some("safety" | "unhandled_event") => "a safety bug",
            Some("liveness") => "a liveness bug",
            Some("deadlock") => "a deadlock",
            _ => "a run-time error",
        }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let separator = if self.detail.is_empty() { "" } else { ": " };
        Diagnostic::error(format!("{}{separator}{}", self.headline, self.detail)).at(self.location.clone())
    }
}

fn unqualified(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Splits `path:line:column text`. A path may have spaces and colons, so only the model's own are tried.
pub fn leading_location<'a>(model: &Model, text: &'a str) -> Option<(Location, &'a str)> {
    model.sources.iter().find_map(|source| {
        let (line, rest) = text.strip_prefix(&source.path)?.strip_prefix(':')?.split_once(':')?;
        let (column, rest) = rest.split_at(rest.find(|each: char| !each.is_ascii_digit()).unwrap_or(rest.len()));
        Some((Location::new(&source.path, line.parse().ok()?, column.parse().ok()?), rest))
    })
}

/// The innermost frame of a stack trace that is in the user's C#. Those of P's runtime have absolute paths.
fn foreign_location(trace: &str) -> Option<Location> {
    trace.lines().find_map(|frame| {
        let (path, line) = frame.split_once(") in ")?.1.rsplit_once(":line ")?;
        (path != "generated.cs" && !path.starts_with('/')).then_some(Location::new(path, line.trim().parse().ok()?, 1))
    })
}
