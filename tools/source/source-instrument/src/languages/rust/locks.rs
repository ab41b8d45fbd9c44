//! Finds the lock guards that are alive at a statement.

use super::{Rust, SPELLING};
use crate::code::Code;
use crate::dialect::{Dialect, Place};

const ACQUIRE: [&str; 7] = ["lock", "try_lock", "blocking_lock", "write", "try_write", "read", "try_read"];
const UNWRAP: [&str; 5] = ["unwrap", "expect", "unwrap_or_else", "map_err", "ok"];

pub struct Held<'a> {
    /// Such as `self.state`.
    pub lock: String,
    pub variable: &'a str,
    /// The name now means something else.
    pub is_hidden: bool,
}

/// The method that gives an expression its value, less any unwrapping: its receiver, name and arguments.
fn producer(mut value: Code<'_>) -> Option<(Code<'_>, &str, Vec<Code<'_>>)> {
    loop {
        if value.is("try_expression await_expression parenthesized_expression") {
            value = value.first_child()?;
            continue;
        }
        let method = value.field("function").filter(|function| function.is("field_expression"))?;
        let (receiver, name) = (method.field("value")?, method.field_text("field"));
        if !UNWRAP.contains(&name) {
            return Some((receiver, name, value.field("arguments")?.children()));
        }
        value = receiver;
    }
}

/// The variable in `x`, `mut x` or `Ok(mut x)`.
fn variable(declaration: Code<'_>) -> Option<&str> {
    Some(declaration.field("pattern")?.descendants().filter(|each| each.is("identifier")).last()?.text())
}

/// The statements and conditions that have run, in order, in the function's blocks around a place.
fn history(place: Place<'_>) -> Vec<Code<'_>> {
    let mut history = Vec::from_iter(place.is_after.then_some(place.statement));
    let mut inner = place.statement;
    for outer in inner.ancestors().take_while(|each| !each.is(SPELLING.functions)) {
        if outer.is("block") {
            history.extend(inner.earlier());
        } else if outer.field("consequence").or(outer.field("body")) == Some(inner) {
            history.extend(outer.field("condition"));
        }
        inner = outer;
    }
    history.reverse();
    history
}

fn is_dropped(step: Code<'_>, variable: &str) -> bool {
    step.is("expression_statement") && step.compact().ends_with(&format!("drop({variable});"))
}

pub fn held(place: Place<'_>) -> Vec<Held<'_>> {
    let mut held = Vec::<Held<'_>>::new();
    for step in history(place) {
        held.retain(|each| each.is_hidden || !is_dropped(step, each.variable));
        if !step.is("let_declaration let_condition") {
            continue;
        }
        let Some(name) = variable(step) else { continue };
        let producer = step.field("value").and_then(producer);
        // A condition variable gives back the guard that it was given.
        let is_same = |(_, method, arguments): &(_, &str, Vec<Code<'_>>)| {
            method.starts_with("wait") && arguments.first().is_some_and(|guard| guard.text() == name)
        };
        if !producer.as_ref().is_some_and(is_same) {
            held.iter_mut().filter(|each| each.variable == name).for_each(|each| each.is_hidden = true);
        }
        if let Some((lock, _, _)) =
            producer.filter(|(_, method, arguments)| ACQUIRE.contains(method) && arguments.is_empty())
        {
            held.push(Held { lock: lock.compact(), variable: name, is_hidden: false });
        }
    }
    held
}

/// Whether a name may lead to a locked value: it is a variable that has not been dropped.
pub fn is_reference(place: Place<'_>, name: &str) -> bool {
    Rust.local(place, name).is_some_and(|declaration| {
        !history(place).into_iter().any(|step| step.start() > declaration.start() && is_dropped(step, name))
    })
}
