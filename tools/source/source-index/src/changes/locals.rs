//! Follows a value into the variables and fields that are given it.

use super::walk::{Hold, Step, Walk, is_bare, place_of};
use crate::tree::{Flow, Usage};
use crate::usage::{Certainty, is_local};
use crate::{Language, Role, Symbol, Syntax};

fn is_target(syntax: &Syntax<'_>) -> bool {
    matches!(syntax.flow(), Flow::Assigned | Flow::Declared)
}

fn is_function(syntax: &Syntax<'_>) -> bool {
    syntax.declared().any(|each| !each.kind().is_state())
}

/// The code in which what `name` is given can be relied on.
fn reach(name: Syntax<'_>) -> Syntax<'_> {
    use Role::{Block, Branch, Catch, Closure, Loop, Try, Using};
    let is_scope = |each: &Syntax<'_>| {
        matches!(each.role(), Block | Branch | Catch | Closure | Loop | Try | Using)
            || is_function(each)
            || each.children().any(|child| child.kind() == "for_in_clause")
    };
    name.ancestors().find(is_scope).unwrap_or(name.file.syntax(0))
}

/// If `name` gets a new value here, the index from which it has that.
fn given_from(name: Syntax<'_>) -> Option<u32> {
    let target = name.ancestors().find(|each| !matches!(each.flow(), Flow::Name | Flow::Wrapped | Flow::Same))?;
    let target =
        if name.node().usage == Usage::Local { name.ancestors().take(6).find(is_target) } else { Some(target) };
    let mut siblings = target.filter(is_target).and_then(Syntax::parent).into_iter().flat_map(Syntax::children);
    let value = siblings.find(|each| matches!(each.flow(), Flow::Value | Flow::Iterated));
    value
        .map(|value| value.node().after.max(name.index + 1))
        .or((name.node().usage == Usage::Local).then_some(name.index + 1))
}

/// The tokens of the declaration that come before a name.
fn modifiers(name: Syntax<'_>) -> Vec<&str> {
    let is_start =
        |each: &Syntax<'_>| each.node().is_statement || each.role() == Role::Loop || each.flow() == Flow::Parameter;
    let declaration = name.ancestors().find(is_start).filter(|_| name.node().usage == Usage::Local);
    declaration.into_iter().flat_map(Syntax::tokens).take_while(|token| *token != name).map(Syntax::text).collect()
}

impl<'a> Walk<'_, 'a> {
    pub fn stored(&mut self, step: Step<'a>, statement: Syntax<'a>) {
        let targets: Vec<_> = statement.children().filter(is_target).collect();
        targets.iter().for_each(|target| self.give(step, *target));
        if targets.is_empty() {
            // The patterns of a `match` or a `switch` lie deeper.
            let arms = statement
                .children()
                .flat_map(Syntax::children)
                .flat_map(|each| [each].into_iter().chain(each.children()));
            let is_pattern = |each: &Syntax<'_>| is_target(each) && each.kind().to_lowercase().ends_with("pattern");
            arms.filter(is_pattern).for_each(|pattern| self.give(step, pattern));
            statement.declared().for_each(|property| self.give_field(step, property));
        } else if targets[0].flow() == Flow::Assigned && self.language != Language::Rust {
            self.go(step.to(statement, step.hold.value()));
        }
    }

    pub fn iterated(&mut self, step: Step<'a>, statement: Syntax<'a>) {
        let Some(target) = statement.children().find(is_target) else { return };
        // In Go, the first name gets the key.
        let target = if self.language == Language::Go { target.children().nth(2) } else { Some(target) };
        target.into_iter().for_each(|target| self.give(step.to(step.node, self.element(step.hold)), target));
    }

    /// `target` is a place, a pattern or a parameter.
    pub fn give(&mut self, step: Step<'a>, target: Syntax<'a>) {
        let (hold, target) = (step.hold, target.child(Flow::Declared).unwrap_or(target));
        let items: Vec<_> = target.children().filter(|each| each.flow() == Flow::Wrapped).collect();
        let is_by_position = !target.kind().starts_with("object");
        match (&items[..], hold.slot.and_then(|slot| items.get(slot)).filter(|_| is_by_position)) {
            // A pattern that names the field is followed from that name.
            _ if hold.is_whole && target.descendants().any(|each| each.flow() == Flow::Key) => return,
            ([], _) => {}
            ([only], _) if only.bytes() == target.bytes() => return self.give(step, *only),
            (_, Some(item)) => return self.give(step.to(step.node, hold.unwrapped()), *item),
            ([first, ..], _) if self.language == Language::Go && hold.wraps == 0 => return self.give(step, *first),
            _ if hold.is_whole => return,
            _ => return items.iter().for_each(|item| self.give(step.to(step.node, self.element(hold)), *item)),
        }
        if target.children().any(|each| matches!(each.flow(), Flow::Owner | Flow::Indexed | Flow::Dereferenced)) {
            return self.give_place(step, target.tokens().last().filter(|name| place_of(*name) == target));
        }
        let is_declared = |token: &Syntax<'_>| token.node().usage == Usage::Local;
        let is_variant =
            |token: &Syntax<'_>| self.language == Language::Rust && token.text().starts_with(char::is_uppercase);
        let names: Vec<_> = target.tokens().filter(|each| is_declared(each) && !is_variant(each)).collect();
        let step = if hold.is_whole && names.len() > 1 { step.to(step.node, hold.unsure()) } else { step };
        names.iter().for_each(|name| self.give_local(step, *name));
        target.declared().filter(|each| each.kind().is_state()).for_each(|field| self.give_field(step, field));
        if let ([], [name]) = (&names[..], &Vec::from_iter(target.tokens().take(2))[..]) {
            let is_declared = target.flow() == Flow::Declared;
            let declaration =
                name.ancestors().skip(1).take(if is_declared || name.node().usage == Usage::None { 3 } else { 0 });
            match declaration
                .flat_map(Syntax::declared)
                .find(|each| each.name() == name.text() && each.kind().is_state())
            {
                Some(field) => self.give_field(step, field),
                None if is_declared
                    || is_local(*name)
                    || self.sources.referents(*name).is_empty() && name.target().is_none() =>
                {
                    self.give_local(step, *name);
                }
                None => self.give_place(step, Some(*name)),
            }
        }
    }

    fn give_place(&mut self, step: Step<'a>, name: Option<Syntax<'a>>) {
        let fields = name.map(|name| self.sources.referents(name)).unwrap_or_default();
        if fields.is_empty()
            && step.hold.is_reference
            && !name.is_some_and(|name| name.parent().is_some_and(is_initializer))
        {
            self.lose(step, "it is stored where it cannot be followed");
        }
        let step = if fields.len() > 1 { step.to(step.node, step.hold.unsure()) } else { step };
        fields.into_iter().for_each(|field| self.give_field(step, field));
    }

    fn give_field(&mut self, step: Step<'a>, field: Symbol<'a>) {
        if field != self.field && step.hold.is_reference && !step.hold.is_whole {
            let has_rival =
                self.sources.named(field.name()).iter().any(|each| *each != field && each.kind().is_state());
            for (token, certainty) in self.spread(step.to(step.node, step.hold.value()), field) {
                let hold = if certainty == Certainty::ByName && has_rival { step.hold.unsure() } else { step.hold };
                self.go(Step { call: None, ..step.at_name(token, hold.value()) });
            }
        }
    }

    pub fn give_local(&mut self, step: Step<'a>, name: Syntax<'a>) {
        let (modifiers, hold) = (modifiers(name), step.hold);
        let has = |wanted: &[&str]| modifiers.iter().any(|each| wanted.contains(each));
        let hold = match self.language {
            Language::Cpp if has(&["const"]) && has(&["&", "*"]) => return self.repay(hold),
            Language::Cpp if has(&["&", "&&"]) => Hold { is_place: hold.is_place || hold.wraps == 0, ..hold },
            Language::Csharp if has(&["ref"]) => hold,
            Language::Rust if modifiers.ends_with(&["ref", "mut"]) => hold.reference(),
            _ => hold.value(),
        };
        if !hold.is_place && !hold.is_reference {
            return;
        }
        let is_comprehension = name.ancestors().take(3).any(|each| each.kind() == "for_in_clause");
        let is_declared = is_comprehension || (name.node().usage == Usage::Local && self.language != Language::Python);
        // A name that a pattern in a condition declares can outlive that statement.
        let scope = match is_declared && !(self.language == Language::Csharp && reach(name).role() == Role::Branch) {
            true => reach(name),
            false => name.ancestors().find(is_function).unwrap_or(name.file.syntax(0)),
        };
        let in_loop = name.ancestors().filter(|each| each.role() == Role::Loop && !is_declared).last();
        let (from, mut hidden) = (given_from(name).unwrap_or(name.index + 1), Vec::new());
        for token in scope.tokens().filter(|each| each.text() == name.text() && *each != name) {
            let is_early = token.index < from && !is_comprehension;
            if !is_bare(token)
                || token.target().is_some()
                || (is_early && !in_loop.is_some_and(|each| each.holds(token)))
            {
                continue;
            }
            match given_from(token).filter(|_| !hold.is_place || token.node().usage == Usage::Local) {
                Some(start) => hidden.push(start..if is_early { from } else { reach(token).node().after }),
                None if hidden.iter().any(|range| range.contains(&token.index)) => {}
                None => self.go(step.at_name(token, hold)),
            }
        }
    }
}

/// In C#, a member that an initializer sets. The new object is followed instead.
fn is_initializer(member: Syntax<'_>) -> bool {
    member.parent().is_some_and(|assignment| assignment.flow() == Flow::Wrapped)
}
