//! Rust's drop guards: the guard of a `Mutex`, and a value whose `drop` calls the release.

use super::calls::{Meaning, callee, member};
use super::flow::{Cleanup, Flow, Frame};
use super::program::{Syntax, among};
use crate::graph::Event;
use crate::premise::Rule;

fn arguments(call: Syntax<'_>) -> Vec<Syntax<'_>> {
    call.get("arguments").map(Syntax::parts).unwrap_or_default()
}

/// The object of a call of one of those methods.
fn object_of<'a>(call: Syntax<'a>, methods: &str) -> Option<Syntax<'a>> {
    callee(call).filter(|(_, name)| among(name.name(), methods))?.0
}

/// `x`, for `x.unwrap()`, `x.expect("...")` and `x` itself.
fn unwrapped(syntax: Syntax<'_>) -> Syntax<'_> {
    let is_plain = arguments(syntax).iter().all(|each| each.is("string_literal scoped_identifier"));
    object_of(syntax, "unwrap expect unwrap_or_else").filter(|_| is_plain).unwrap_or(syntax)
}

/// The type, the field and its value, for `Type(value)` and `Type { field: value }`.
fn construction(syntax: Syntax<'_>) -> Option<(&str, &str, Syntax<'_>)> {
    if let (Some((None, name)), [value]) = (callee(syntax), &arguments(syntax)[..]) {
        return Some((name.name(), "0", *value));
    }
    let [field] = syntax.get("body").filter(|_| syntax.is("struct_expression"))?.parts()[..] else { return None };
    Some((syntax.text_of("name"), field.text_of("field"), field.get("value")?))
}

impl<'a> Flow<'a, '_> {
    /// The declaration of the guard that `syntax` names.
    pub fn guard_in(&self, syntax: Syntax<'a>) -> Option<Syntax<'a>> {
        self.local(syntax).filter(|(_, is_guard)| *is_guard && syntax.is("identifier")).map(|(declared, _)| declared)
    }

    /// Whether all that dropping the type does is to call the release on that field.
    fn releases(&self, name: &str, field: &str) -> bool {
        let is_drop = |function: &Syntax<'a>| {
            function.owner() == name && function.ancestors().nth(1).is_some_and(|all| all.text_of("trait") == "Drop")
        };
        let [function] = self.program.functions_named("drop").filter(is_drop).collect::<Vec<_>>()[..] else {
            return false;
        };
        let [statement] = function.get("body").map(Syntax::parts).unwrap_or_default()[..] else { return false };
        let call = if statement.is("expression_statement") { statement.first() } else { Some(statement) };
        let object = call.and_then(|call| object_of(call, self.subject.effect())).and_then(member);
        object.is_some_and(|(own, held)| own.is("self") && held.name() == field)
    }

    /// The functions that an acquire may call, by their name and the type of the storage.
    fn acquires(&self) -> Vec<Syntax<'a>> {
        let subject = self.subject;
        let storage =
            self.program.fields.iter().find(|each| each.owner == subject.owner && each.name == subject.storage);
        let types = storage.map(|field| field.declaration.subtree()).unwrap_or_default();
        let is_of_storage = |function: &Syntax<'a>| types.iter().any(|each| each.text() == function.owner());
        self.program.functions_named(subject.gate()).filter(is_of_storage).collect()
    }

    /// Whether the acquire ends by making a guard of `self`, and returns in no other way.
    fn acquire_returns_guard(&self) -> bool {
        let [function] = self.acquires()[..] else { return false };
        let made = function.get("body").and_then(|body| construction(body.parts().pop()?));
        let returns_early = function.subtree().iter().any(|each| each.is("return try_expression async"));
        !returns_early && made.is_some_and(|(name, field, value)| value.is("self") && self.releases(name, field))
    }

    /// Lowers `value` if it makes a guard, which the caller must then hold or release.
    fn make_guard(&mut self, value: Syntax<'a>) -> bool {
        let storage = match self.subject.rule {
            // What is not unwrapped could be a future, which holds no lock.
            Rule::GuardedField => object_of(unwrapped(value), "lock").filter(|_| unwrapped(value) != value),
            Rule::Balanced { .. } => construction(value)
                .filter(|(name, field, held)| held.is("reference_expression") && self.releases(name, field))
                .and_then(|(_, _, held)| held.get("value")),
            Rule::GuardedEffect { .. } => return false,
        };
        if let Some(name) = storage.and_then(|storage| self.storage_in(storage)) {
            self.understood.insert(name.id());
            if self.subject.rule != Rule::GuardedField {
                self.note(value, "makes a drop guard");
                return true;
            }
        } else if self.is_acquire(value) && self.acquire_returns_guard() {
            self.operands(value);
        } else {
            return false;
        }
        self.may_throw(value);
        self.emit(value, Event::Gate);
        true
    }

    fn is_acquire(&self, call: Syntax<'a>) -> bool {
        self.meaning(call).is_some_and(|(meaning, _)| meaning == Meaning::Acquire)
    }

    pub fn drop_guard(&mut self, guard: Syntax<'a>, at: Syntax<'a>) {
        let (held, moved) = self.fork(at, |value| Event::Assume(guard.id(), value));
        self.ends = held;
        self.emit(at, Event::Set(guard.id(), Some(false)));
        self.emit(at, Event::Effect);
        if self.subject.rule != Rule::GuardedField {
            self.may_throw(at);
        }
        self.ends.extend(moved);
    }

    /// Lowers a use of a guard that is none of the known moves.
    pub fn borrow_guard(&mut self, name: Syntax<'a>) {
        let is_captured = name.ancestors().any(|up| up.is("closure_expression async_block"));
        let borrows = |up: Syntax<'_>| up.is("unary_expression reference_expression") && up.parts().len() == 1;
        let is_borrowed = name.parent().is_some_and(borrows);
        if is_captured || !is_borrowed || self.subject.rule != Rule::GuardedField {
            self.refuse(name, "a drop guard that is moved, captured or lent");
        }
    }

    /// Lowers `syntax` if it makes, uses or ends a guard.
    pub fn rust_guard(&mut self, syntax: Syntax<'a>) -> bool {
        match syntax.kind() {
            "let_declaration" => self.bind_guard(syntax),
            "expression_statement" => {
                let Some(value) = syntax.first() else { return false };
                if self.make_guard(value) {
                    self.emit(value, Event::Effect);
                    return true;
                }
                let has_result = |each: &Syntax<'a>| each.get("return_type").is_some() || each.has_modifier("async");
                if self.is_acquire(value) && self.acquires().iter().any(has_result) {
                    self.refuse(value, "an acquire that returns something other than a plain drop guard");
                }
                false
            }
            "field_expression" if self.subject.rule == Rule::GuardedField => self.through_guard(syntax),
            "call_expression" => self.end_guard(syntax),
            // `guard = condition.wait(guard).unwrap()` gives the mutex up only while it waits.
            "assignment_expression" if self.subject.rule == Rule::GuardedField => {
                let guard = syntax.get("left").and_then(|left| self.guard_in(left));
                let call = syntax.get("right").map(unwrapped);
                let Some((call, condition)) = call.zip(call.and_then(|call| object_of(call, "wait"))) else {
                    return false;
                };
                let waits = matches!(arguments(call)[..], [given] if guard.is_some() && self.guard_in(given) == guard);
                if waits {
                    self.lower(condition);
                    self.may_throw(call);
                }
                waits
            }
            _ => false,
        }
    }

    fn bind_guard(&mut self, declaration: Syntax<'a>) -> bool {
        let (Some(name), Some(value)) = (declaration.get("pattern"), declaration.get("value")) else { return false };
        if !name.is("identifier _") || declaration.get("alternative").is_some() || !self.make_guard(value) {
            return false;
        }
        if name.is("_") {
            self.emit(name, Event::Effect);
        } else {
            self.understood.insert(name.id());
            self.frames.push(Frame::Local { name, is_guard: true });
            self.emit(name, Event::Set(name.id(), Some(true)));
            self.protect(Cleanup::Drop(name));
        }
        true
    }

    fn through_guard(&mut self, access: Syntax<'a>) -> bool {
        let Some((object, name)) = member(access) else { return false };
        let is_temporary = self.make_guard(object);
        if !is_temporary && self.guard_in(object).is_none() {
            return false;
        }
        if self.subject.field.is_some_and(|field| field.name == name.name() && field.owner != self.subject.owner) {
            self.understood.insert(name.id());
            self.emit(access, Event::Touch);
        }
        if is_temporary {
            self.emit(access, Event::Effect);
        }
        true
    }

    fn end_guard(&mut self, call: Syntax<'a>) -> bool {
        let (Some(function), &[given]) = (call.get("function"), &arguments(call)[..]) else { return false };
        let Some(guard) = self.guard_in(given) else { return false };
        let is_redefined =
            self.local(function).is_some() || self.program.functions_named("drop").any(|each| each.owner().is_empty());
        match function.text() {
            "drop" | "mem::drop" | "std::mem::drop" if !is_redefined => self.drop_guard(guard, call),
            "mem::forget" | "std::mem::forget" => {
                self.note(call, "forgets the guard");
                self.emit(call, Event::Set(guard.id(), Some(false)));
            }
            _ => return false,
        }
        true
    }
}
