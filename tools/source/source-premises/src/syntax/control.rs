//! Locals, conditions, loops and jumps, which the three languages share.

use super::flow::{Ends, Flow, Frame};
use super::program::Syntax;
use crate::graph::Event;

impl<'a> Flow<'a, '_> {
    /// The declaration that a name refers to, and whether it holds a Rust guard.
    pub fn local(&self, name: Syntax<'a>) -> Option<(Syntax<'a>, bool)> {
        self.frames.iter().rev().find_map(|frame| match *frame {
            Frame::Local { name: declared, is_guard } if declared.name() == name.name() => Some((declared, is_guard)),
            _ => None,
        })
    }

    fn flag(&self, name: Syntax<'a>) -> Option<usize> {
        let is_tracked = name.is("identifier") && !self.escaped.contains(name.name());
        self.local(name).filter(|(_, is_guard)| is_tracked && !is_guard).map(|(declared, _)| declared.id())
    }

    pub fn declare(&mut self, name: Syntax<'a>) {
        // A shorthand in a struct pattern also reads the field of that name.
        if name.is("identifier") {
            self.understood.insert(name.id());
        }
        self.frames.push(Frame::Local { name, is_guard: false });
        self.emit(name, Event::Set(name.id(), None));
    }

    /// Lowers a use of a local that is no test of it, and so may change it. Returns whether it is a local.
    pub fn mention(&mut self, name: Syntax<'a>) -> bool {
        let Some((declared, is_guard)) = self.local(name) else { return false };
        self.understood.insert(name.id());
        match is_guard {
            true => self.borrow_guard(name),
            false => self.emit(name, Event::Set(declared.id(), None)),
        }
        true
    }

    /// Lowers code that runs at another time or that is not parsed. Any name of the premise in it stays unexplained.
    pub fn opaque(&mut self, syntax: Syntax<'a>) {
        for name in syntax.names().filter(|name| name.is("identifier")) {
            let follows_dot = name.node.prev_sibling().is_some_and(|before| matches!(before.kind(), "." | "::"));
            if !follows_dot && !name.fills("method_invocation", "name") {
                self.mention(name);
            }
        }
    }

    /// Evaluates `value`, then calls `bind`, then gives the value to the local `name`.
    pub fn assign(&mut self, name: Syntax<'a>, value: Syntax<'a>, bind: impl FnOnce(&mut Self)) {
        let is_known = value.is("true false boolean_literal") || value.names().any(|each| self.is_tested_gate(each));
        if !is_known {
            self.lower(value);
            bind(self);
            self.mention(name);
            return;
        }
        let (yes, no) = self.test(value);
        bind(self);
        self.understood.insert(name.id());
        let (flag, mut all) = (self.flag(name), Vec::new());
        if flag.is_none() && !value.is("true false boolean_literal") {
            self.refuse(name, "keeping the gate's outcome in a local that a closure, a macro or a pointer can reach");
        }
        for (ends, value) in [(yes, true), (no, false)] {
            self.ends = ends;
            self.emit(name, flag.map_or(Event::Join, |flag| Event::Set(flag, Some(value))));
            all.append(&mut self.ends);
        }
        self.ends = all;
    }

    /// Parts the paths by `event`, and returns the ends for true and for false. None are left to go on from.
    pub fn fork(&mut self, at: Syntax<'a>, event: impl Fn(bool) -> Event) -> (Ends, Ends) {
        let [yes, no] = [true, false].map(|value| self.aside(|flow| flow.emit(at, event(value))));
        self.ends.clear();
        (yes, no)
    }

    pub fn either(&mut self, at: Syntax<'a>) -> (Ends, Ends) {
        self.fork(at, |value| Event::Note(format!("the condition is {value}")))
    }

    /// Lowers a condition, like [`Self::fork`].
    pub fn test(&mut self, condition: Syntax<'a>) -> (Ends, Ends) {
        self.nested(condition, |flow| flow.test_unchecked(condition))
    }

    fn test_unchecked(&mut self, condition: Syntax<'a>) -> (Ends, Ends) {
        let (parts, text) = (condition.parts(), condition.text());
        match (condition.kind(), condition.text_of("operator"), &parts[..]) {
            ("parenthesized_expression", _, [inner]) => self.test(*inner),
            ("unary_expression", _, [inner]) if text.starts_with('!') => {
                let (yes, no) = self.test(*inner);
                (no, yes)
            }
            ("binary_expression", "&&", _) | ("let_chain", ..) => self.short_circuit(&parts, true),
            ("binary_expression", "||", _) => self.short_circuit(&parts, false),
            ("true" | "false" | "boolean_literal", ..) if self.local(condition).is_none() => {
                let ends = std::mem::take(&mut self.ends);
                if text == "true" { (ends, Vec::new()) } else { (Vec::new(), ends) }
            }
            _ if self.ask_gate(condition) => self.fork(condition, Event::Outcome),
            _ => {
                let Some(flag) = self.flag(condition) else {
                    self.lower(condition);
                    return self.either(condition);
                };
                self.understood.insert(condition.id());
                let (yes, no) = self.either(condition);
                let [yes, no] = [(yes, true), (no, false)].map(|(ends, value)| {
                    self.ends = ends;
                    self.emit(condition, Event::Assume(flag, value));
                    std::mem::take(&mut self.ends)
                });
                (yes, no)
            }
        }
    }

    fn short_circuit(&mut self, operands: &[Syntax<'a>], goes_on_when: bool) -> (Ends, Ends) {
        let ordered = |(yes, no)| if goes_on_when { (yes, no) } else { (no, yes) };
        let mut cut_short = Vec::new();
        for operand in operands {
            let (on, off): (Ends, Ends) = ordered(self.test(*operand));
            self.ends = on;
            cut_short.extend(off);
        }
        ordered((std::mem::take(&mut self.ends), cut_short))
    }

    /// Lowers a binary operator whose value is no condition. `quiet` lists the operators that cannot fail.
    pub fn binary(&mut self, syntax: Syntax<'a>, quiet: &str) {
        match (syntax.text_of("operator"), &syntax.parts()[..]) {
            (operator @ ("&&" | "||"), &[left, right]) => {
                let (yes, no) = self.test(left);
                let (on, off) = if operator == "&&" { (yes, no) } else { (no, yes) };
                self.ends = on;
                self.lower(right);
                self.ends.extend(off);
            }
            (operator, parts) if super::program::among(operator, quiet) => self.lower_all(parts.to_vec()),
            _ => self.fallible(syntax),
        }
    }

    pub fn conditional(&mut self, syntax: Syntax<'a>) {
        let mut otherwise = Vec::new();
        self.scoped(|flow| {
            (flow.ends, otherwise) = syntax.get("condition").map(|each| flow.test(each)).unwrap_or_default();
            flow.lower(syntax.get("consequence"));
        });
        let done = std::mem::replace(&mut self.ends, otherwise);
        self.lower(syntax.get("alternative"));
        self.ends.extend(done);
    }

    /// Lowers what `break` can leave. `lower` gets the node after it.
    pub fn breakable(
        &mut self,
        label: &'a str,
        again: Option<usize>,
        is_implicit: bool,
        lower: impl FnOnce(&mut Self, usize),
    ) {
        let after = self.join();
        self.scoped(|flow| {
            flow.frames.push(Frame::Target { label, after, again, is_implicit });
            lower(flow, after);
        });
        self.arrive(after);
    }

    /// Lowers a loop. `head` and `tail` stand around the body, and each returns the ends that leave the loop.
    pub fn repeat(
        &mut self,
        syntax: Syntax<'a>,
        head: impl FnOnce(&mut Self) -> Ends,
        tail: impl FnOnce(&mut Self) -> Ends,
    ) {
        let (top, again) = (self.join(), self.join());
        self.arrive(top);
        self.breakable(label_of(syntax), Some(again), true, |flow, _| {
            let mut done = head(flow);
            flow.lower(syntax.get("body"));
            flow.arrive(again);
            done.extend(tail(flow));
            flow.go_to(top);
            flow.ends = done;
        });
    }

    /// Goes on where `condition` holds, which no condition always does, and returns the other ends.
    pub fn only_if(&mut self, condition: Option<Syntax<'a>>) -> Ends {
        let Some(condition) = condition else { return Vec::new() };
        let (yes, no) = self.test(condition);
        self.ends = yes;
        no
    }

    /// Goes on with a loop's next element, and returns the ends on which there is none.
    pub fn next_element(&mut self, at: Syntax<'a>) -> Ends {
        self.may_throw(at);
        let note = |more| Event::Note(if more { "the loop goes on" } else { "the loop ends" }.to_owned());
        let (more, done) = self.fork(at, note);
        self.ends = more;
        done
    }

    pub fn jump(&mut self, syntax: Syntax<'a>, label: Option<Syntax<'a>>) {
        let continues = syntax.kind().starts_with("continue");
        let found = self.frames.iter().enumerate().rev().find_map(|(depth, frame)| match *frame {
            Frame::Target { label: own, after, again, is_implicit }
                if label.map_or(is_implicit, |label| label.text() == own) =>
            {
                Some((depth + 1, if continues { again? } else { after }))
            }
            _ => None,
        });
        let Some((depth, target)) = found else { return self.refuse(syntax, "a jump to this target") };
        self.note(syntax, if continues { "continues" } else { "breaks" });
        self.leave(depth, target);
    }
}

pub fn label_of(syntax: Syntax<'_>) -> &str {
    let outer = syntax.parent().filter(|parent| parent.is("labeled_statement")).and_then(Syntax::first);
    outer.or_else(|| syntax.part("label")).map_or("", Syntax::text)
}
