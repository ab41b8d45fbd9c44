//! Tells which calls and field accesses are the ones that the premise is about.

use super::flow::Flow;
use super::program::{Syntax, among};
use crate::graph::Event;
use crate::premise::Rule;
use link_table::Language;

/// What a call means to the premise.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Acquire,
    /// A gate whose outcome matters.
    Ask,
    Effect,
    /// Its callers must hold the guard.
    Guarded,
    /// Another method of the storage.
    Harmless,
}

/// The object and the name of `a.b`.
pub fn member(syntax: Syntax<'_>) -> Option<(Syntax<'_>, Syntax<'_>)> {
    let object = match syntax.kind() {
        "field_expression" => "value",
        "selector_expression" => "operand",
        "field_access" => "object",
        _ => return None,
    };
    Some((syntax.get(object)?, syntax.get("field")?))
}

/// The object, if there is one, and the name of what a call calls.
pub fn callee(call: Syntax<'_>) -> Option<(Option<Syntax<'_>>, Syntax<'_>)> {
    if call.is("method_invocation") {
        return Some((call.get("object"), call.get("name")?));
    }
    let function = call.get("function").filter(|_| call.is("call_expression"))?;
    match member(function) {
        Some((object, name)) => Some((Some(object), name)),
        None => function.is("identifier").then_some((None, function)),
    }
}

impl<'a> Flow<'a, '_> {
    pub fn is_receiver(&self, syntax: Syntax<'a>) -> bool {
        let named = self.function.get("receiver").and_then(|list| list.first()?.get("name"));
        syntax.is("self this")
            || (syntax.is("identifier")
                && self.local(syntax).is_none()
                && named.is_some_and(|own| own.name() == syntax.name()))
    }

    /// The name in `syntax`, if that is a field of the method's own receiver.
    pub fn own_field(&self, syntax: Syntax<'a>) -> Option<Syntax<'a>> {
        match member(syntax) {
            Some((object, name)) => self.is_receiver(object).then_some(name),
            None => {
                let is_bare = self.program.language == Language::Java && syntax.is("identifier");
                (is_bare && self.local(syntax).is_none()).then_some(syntax)
            }
        }
    }

    pub fn is_in_owner(&self) -> bool {
        self.function.owner() == self.subject.owner
    }

    pub fn storage_in(&self, syntax: Syntax<'a>) -> Option<Syntax<'a>> {
        self.own_field(syntax).filter(|name| name.name() == self.subject.storage && self.is_in_owner())
    }

    /// What a call means, and the names in its callee.
    pub fn meaning(&self, call: Syntax<'a>) -> Option<(Meaning, Vec<Syntax<'a>>)> {
        let subject = self.subject;
        if let Some(path) = call.get("function").filter(|function| function.is("scoped_identifier")) {
            let names: Vec<_> = path.names().filter(|name| name.name() != "Self").collect();
            return self.is_effect(&names).then_some((Meaning::Effect, names));
        }
        let (object, name) = callee(call)?;
        if let Some(storage) = object.and_then(|object| self.storage_in(object)) {
            let meaning = match (subject.rule, name.name()) {
                (Rule::GuardedField, "wait" | "notify" | "notifyAll" | "isHeldByCurrentThread") => Meaning::Harmless,
                (Rule::GuardedField, _) if subject.is_monitor || self.program.language == Language::Rust => {
                    return None;
                }
                (Rule::GuardedField, "Lock" | "lock" | "lockInterruptibly") => Meaning::Acquire,
                (Rule::GuardedField, "TryLock" | "tryLock") => Meaning::Ask,
                (Rule::GuardedField, "Unlock" | "unlock") => Meaning::Effect,
                (Rule::GuardedField, _) => return None,
                (Rule::Balanced { when: None }, called) if called == subject.gate() => Meaning::Acquire,
                (_, called) if called == subject.gate() => Meaning::Ask,
                (Rule::Balanced { .. }, called) if called == subject.effect() => Meaning::Effect,
                _ if self.is_effect(&[storage, name]) => Meaning::Effect,
                (_, called) if among(called, "clone to_owned as_ref borrow deref") => return None,
                _ => return Some((Meaning::Harmless, vec![storage])),
            };
            return Some((meaning, vec![storage, name]));
        }
        let is_java = self.program.language == Language::Java;
        let is_own = object.map_or(is_java, |object| self.is_receiver(object));
        if subject.requires_guard(name.name()) {
            let on_guard = object.is_some_and(|object| self.guard_in(object).is_some());
            let is_sibling = is_own && (self.is_in_owner() || self.graph.starts_held && self.is_in_field_owner());
            return (on_guard || is_sibling).then_some((Meaning::Guarded, vec![name]));
        }
        let names = match object {
            _ if is_own => vec![name],
            None => self.local(name).is_none().then_some(vec![name])?,
            Some(object) => {
                let is_global = object.is("identifier") && self.local(object).is_none();
                vec![self.own_field(object).or(is_global.then_some(object))?, name]
            }
        };
        self.is_effect(&names).then_some((Meaning::Effect, names))
    }

    fn is_in_field_owner(&self) -> bool {
        self.subject.field.is_some_and(|field| field.owner == self.function.owner())
    }

    fn is_effect(&self, names: &[Syntax<'a>]) -> bool {
        let is_same = names.iter().map(|name| name.name()).eq(self.subject.effect_path());
        is_same && matches!(self.subject.rule, Rule::GuardedEffect { .. })
    }

    /// Whether `name` is that of a gate in a call whose outcome matters.
    pub fn is_tested_gate(&self, name: Syntax<'a>) -> bool {
        let mut meanings = name.ancestors().take(2).filter_map(|call| self.meaning(call));
        meanings.any(|(meaning, names)| meaning == Meaning::Ask && names.contains(&name))
    }

    /// Lowers `condition` up to its outcome, if it asks the gate.
    pub fn ask_gate(&mut self, condition: Syntax<'a>) -> bool {
        let is_gate = self.meaning(condition).is_some_and(|(meaning, _)| meaning == Meaning::Ask);
        if is_gate {
            self.operands(condition);
            self.may_throw(condition);
        }
        is_gate
    }

    /// Lowers what a call evaluates first, and returns its meaning.
    pub fn operands(&mut self, call: Syntax<'a>) -> Option<Meaning> {
        let meaning = self.meaning(call);
        match (&meaning, callee(call)) {
            (Some((_, names)), _) => self.understood.extend(names.iter().map(|name| name.id())),
            // A method of the guarded value borrows a mutex's guard. One of any other guard may consume it.
            (None, Some((Some(object), name)))
                if self.guard_in(object).is_some() && self.subject.field.is_some() && name.name() != "into" =>
            {
                self.understood.insert(object.id());
            }
            (None, Some((Some(object), _))) if self.program.language != Language::Go => self.lower(object),
            (None, _) => self.lower(call.get("function")),
        }
        self.lower_all(call.get("arguments").map(Syntax::parts).unwrap_or_default());
        meaning.map(|(meaning, _)| meaning)
    }

    pub fn call(&mut self, call: Syntax<'a>) {
        let meaning = self.operands(call);
        self.invoke(call, meaning);
    }

    /// Lowers the call itself. An acquire counts once it returns, and an effect as soon as it is attempted.
    pub fn invoke(&mut self, call: Syntax<'a>, meaning: Option<Meaning>) {
        match meaning {
            Some(Meaning::Effect) => self.emit(call, Event::Effect),
            Some(Meaning::Guarded) => self.touch(call),
            Some(Meaning::Ask) => {
                self.refuse(call, "a call of the gate whose outcome is no condition or Boolean local")
            }
            _ => {}
        }
        let is_plain_lock = callee(call).is_some_and(|(_, name)| among(name.name(), "lock Lock unlock Unlock"));
        if !(self.subject.rule == Rule::GuardedField && meaning.is_some() && is_plain_lock) {
            self.may_throw(call);
        }
        if meaning == Some(Meaning::Acquire) {
            if !call.parent().is_some_and(|parent| parent.is("expression_statement defer_statement")) {
                self.refuse(call, "an acquire whose result is used, in a premise without `when`,");
            }
            self.emit(call, Event::Gate);
        }
    }

    fn touch(&mut self, at: Syntax<'a>) {
        // No other thread has the object yet.
        if !self.function.is("constructor_declaration") {
            self.emit(at, Event::Touch);
        }
    }

    /// Lowers `a.b`, or a bare field in Java.
    pub fn access(&mut self, syntax: Syntax<'a>) {
        let Some(name) = self.own_field(syntax) else {
            self.lower(member(syntax).map(|(object, _)| object));
            return self.may_throw(syntax);
        };
        let is_bound = self.subject.field.is_some_and(|field| field.name == name.name()) && self.is_in_field_owner();
        if is_bound {
            let is_address = |up: Syntax<'_>| {
                let is_deferred = up.parent().is_some_and(|statement| statement.is("defer_statement"));
                is_deferred || up.is("reference_expression slice_expression") || up.text().starts_with('&')
            };
            let paths = "field_expression selector_expression index_expression parenthesized_expression";
            if syntax.ancestors().find(|up| !up.is(paths)).is_some_and(is_address) {
                self.refuse(syntax, "an alias of the field");
            } else if !self.is_in_owner() && !self.graph.starts_held {
                self.refuse(syntax, "a method of the guarded value that is not in `requires_guard`");
            }
            self.touch(syntax);
        }
        let is_namesake = !self.is_in_owner() && self.program.declares(self.function.owner(), name.name());
        let is_set_up = self.function.is("constructor_declaration") && syntax.fills("assignment_expression", "left");
        if is_bound || is_namesake || is_set_up {
            self.understood.insert(name.id());
        }
    }
}
