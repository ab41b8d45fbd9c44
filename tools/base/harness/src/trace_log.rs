//! A behaviour as text for a test's log: each step's action, and only what it changed.

use diagnostics::text::{counted, shortened};
use model_values::quint;
use model_values::trace::{Lasso, State, Step};
use model_values::value::Value;
use std::fmt::Write;

/// The end of a long trace matters most, and Bazel hides a log of over 1 MiB.
const FIRST_STEPS_SHOWN: usize = 20;
const LAST_STEPS_SHOWN: usize = 180;
const MAX_STEP_CHARS: usize = 4000;
const MAX_VALUE_CHARS: usize = 600;
/// A value that is longer than this is shown by the parts that changed.
const SHORT_VALUE_CHARS: usize = 60;

/// That of the model's language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Tla,
    Quint,
}

impl Notation {
    fn of(self, value: &Value) -> String {
        if self == Self::Quint { quint::Shown(value).to_string() } else { value.to_string() }
    }
}

pub struct TraceLog {
    pub notation: Notation,
    text: String,
    len: usize,
    lasso: Option<Lasso>,
    index: usize,
    previous: State,
}

impl TraceLog {
    pub fn new(len: usize, lasso: Option<Lasso>) -> Self {
        Self { notation: Notation::Tla, text: String::new(), len, lasso, index: 0, previous: State::new() }
    }

    pub fn step(&mut self, step: Step) {
        let index = self.index;
        self.index += 1;
        if index >= FIRST_STEPS_SHOWN && index + LAST_STEPS_SHOWN < self.len {
            if index == FIRST_STEPS_SHOWN {
                let hidden = counted((self.len - FIRST_STEPS_SHOWN - LAST_STEPS_SHOWN) as u64, "step");
                let _ = writeln!(self.text, "  ... {hidden} left out here; trace.html has them all ...");
            }
            self.previous.clear();
            return;
        }
        let _ = write!(self.text, "  {}. {}", index + 1, step.action.as_deref().unwrap_or("Initial state"));
        if let Some(location) = &step.location {
            let _ = write!(self.text, "  at {location}");
        }
        if self.lasso.as_ref().is_some_and(|lasso| lasso.start == index && lasso.action.is_some()) {
            self.text.push_str("  <-- the loop starts here");
        }
        let _ = writeln!(self.text, "\n{}", changes_in(self.notation, &self.previous, &step.state));
        self.previous = step.state;
    }

    pub fn finish(mut self) -> String {
        let _ = match self.lasso {
            Some(Lasso { start, action: Some(action) }) => {
                writeln!(self.text, "  Loop: {action} leads back to step {}, and this repeats forever.", start + 1)
            }
            Some(Lasso { start, action: None }) => {
                writeln!(self.text, "  Loop: stuttering. The behaviour stays in step {} forever.", start + 1)
            }
            None => Ok(()),
        };
        self.text
    }
}

/// What differs in `after`, on indented lines.
pub fn changes(before: &State, after: &State) -> String {
    changes_in(Notation::Tla, before, after)
}

fn changes_in(notation: Notation, before: &State, after: &State) -> String {
    let mut text = String::new();
    after.iter().for_each(|(name, value)| describe_change(notation, name, lookup(before, name), value, &mut text));
    shortened(if text.is_empty() { "       (nothing changes)" } else { text.trim_end() }, MAX_STEP_CHARS)
}

fn lookup<'a>(state: &'a State, name: &str) -> Option<&'a Value> {
    state.iter().find(|(other, _)| other == name).map(|(_, value)| value)
}

fn same_keys<K: PartialEq>(old: &[(K, Value)], new: &[(K, Value)]) -> bool {
    old.iter().map(|(key, _)| key).eq(new.iter().map(|(key, _)| key))
}

fn describe_change(notation: Notation, path: &str, old: Option<&Value>, new: &Value, out: &mut String) {
    if old == Some(new) {
        return;
    }
    let whole = notation.of(new);
    let is_variant = |fields| notation == Notation::Quint && quint::variant(fields).is_some();
    let mut line = |relation: &str, value: &str| {
        let _ = writeln!(out, "       {path} {relation} {}", shortened(value, MAX_VALUE_CHARS));
    };
    match (old.filter(|_| whole.len() > SHORT_VALUE_CHARS), new) {
        (Some(Value::Record(old)), Value::Record(new)) if same_keys(old, new) && !is_variant(new) => {
            for ((_, old), (field, new)) in old.iter().zip(new) {
                describe_change(notation, &format!("{path}.{field}"), Some(old), new, out);
            }
        }
        (Some(Value::Map(old)), Value::Map(new)) if same_keys(old, new) => {
            for ((_, old), (key, new)) in old.iter().zip(new) {
                let entry = match notation {
                    Notation::Tla => format!("{path}[{key}]"),
                    Notation::Quint => format!("{path}.get({})", notation.of(key)),
                };
                describe_change(notation, &entry, Some(old), new, out);
            }
        }
        (Some(Value::Seq(old)), Value::Seq(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                describe_change(
                    notation,
                    &format!("{path}[{}]", index + usize::from(notation == Notation::Tla)),
                    Some(old),
                    new,
                    out,
                );
            }
        }
        (Some(Value::Set(old)), Value::Set(new)) => {
            for (relation, these, those) in [("gains", new, old), ("loses", old, new)] {
                let only: Vec<_> = these.iter().filter(|item| those.binary_search(item).is_err()).cloned().collect();
                if !only.is_empty() {
                    line(relation, &notation.of(&Value::Set(only)));
                }
            }
        }
        _ => line("=", &whole),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Value::*;

    fn log(states: Vec<Vec<(&str, Value)>>, lasso: Option<Lasso>) -> String {
        let mut log = TraceLog::new(states.len(), lasso);
        for (index, state) in states.into_iter().enumerate() {
            let state = state.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
            log.step(Step { action: (index > 0).then(|| "Go".into()), location: None, state });
        }
        log.finish()
    }

    #[test]
    fn only_changes_are_shown_and_the_loop_is_marked() {
        let states = (0..2).map(|x| vec![("x", Int(x)), ("y", Int(7))]).collect();
        assert_eq!(
            log(states, Some(Lasso { start: 0, action: Some("Back".into()) })),
            "  1. Initial state  <-- the loop starts here\n       x = 0\n       y = 7\n  2. Go\n       x = 1\n  \
             Loop: Back leads back to step 1, and this repeats forever.\n"
        );
    }

    #[test]
    fn a_long_value_is_shown_by_the_part_that_changed() {
        let state = |from| vec![("net", Record(vec![("sent".into(), Set((from..from + 30).map(Int).collect()))]))];
        let text = log(vec![state(0), state(1)], None);
        assert!(text.ends_with("  2. Go\n       net.sent gains {30}\n       net.sent loses {0}\n"), "{text}");
    }

    #[test]
    fn after_a_gap_the_whole_state_is_shown_again() {
        let text = log((0..300).map(|x| vec![("x", Int(x)), ("y", Int(7))]).collect(), None);
        assert!(
            text.contains(
                "100 steps left out here; trace.html has them all ...\n  121. Go\n       x = 120\n       y = 7"
            )
        );
        assert!(text.ends_with("  300. Go\n       x = 299\n"));
    }
}
