//! The simpler terms to try in place of one on which checkers disagree. Each is closed and well-typed.

use crate::form::Form;
use crate::generate::Generator;
use crate::literal::{collection, literal, smallest};
use crate::reference;
use crate::term::Term;
use model_values::value::Value;
use std::collections::HashSet;
use tla_syntax::types::Type;

/// Of a bound name, so many values are tried.
const INSTANCES: usize = 6;
const MAX_OPERATIONS: usize = 300;
const SMALL_CALLS: u64 = 150;

/// Falls with each step of shrinking, which therefore ends.
pub fn complexity(term: &Term) -> (usize, usize, u64) {
    let magnitude = |each: &Term| {
        let text = if each.form == Form::Text { each.name().len() as u64 } else { 0 };
        2 * each.number.unsigned_abs() + u64::from(each.number < 0) + text
    };
    let operators = term.subterms().filter(|each| !each.form.is_literal()).count();
    (operators, term.nodes(), term.subterms().map(magnitude).sum())
}

/// The simplest first.
pub fn candidates(term: &Term, generator: &Generator) -> Vec<Term> {
    let shrinker = Shrinker { generator };
    let mut found = shrinker.replacements(term);
    // What goes wrong within a term may show at another type.
    for inner in term.subterms().filter(|inner| is_closed(inner)) {
        found.push(inner.clone());
        for body in shrinker.instances(inner) {
            found.extend(body.subterms().filter(|each| is_closed(each) && !each.form.is_literal()).cloned());
        }
    }
    if term.form == Form::Call {
        found.extend(generator.small_calls(term.name(), SMALL_CALLS));
    }
    let (limit, mut seen) = (complexity(term), HashSet::new());
    found.retain(|each| complexity(each) < limit && seen.insert(each.clone()));
    found.sort_by_cached_key(complexity);
    found
}

/// The operations that evaluating `term` performs, each with its operands' values in their place.
pub fn operations(term: &Term, generator: &Generator) -> Vec<Term> {
    let (shrinker, mut found, mut pending) = (Shrinker { generator }, Vec::new(), vec![term.clone()]);
    while let Some(outer) = pending.pop().filter(|_| found.len() < MAX_OPERATIONS) {
        for inner in outer.subterms().filter(|inner| !inner.form.is_literal() && is_closed(inner)) {
            let as_value = |operand: &Term| shrinker.value(operand).and_then(|value| literal(&value, &operand.ty));
            let operands = inner.operands.iter().map(|each| as_value(each).unwrap_or_else(|| each.clone())).collect();
            found.push(Term { operands, ..inner.clone() });
            pending.extend(shrinker.instances(inner));
        }
    }
    found
}

fn is_closed(term: &Term) -> bool {
    term.ty.is_data() && term.free_names().is_empty()
}

fn substituted(term: &Term, name: &str, meaning: &Term) -> Term {
    if term.form == Form::Name && term.name() == name && term.operands.is_empty() {
        return meaning.clone();
    }
    let is_hidden = |index| term.bound_in(index).iter().any(|bound| **bound == *name);
    let replace = |(index, each): (usize, &Term)| match is_hidden(index) {
        true => each.clone(),
        false => substituted(each, name, meaning),
    };
    let operands = term.operands.iter().enumerate().map(replace).collect();
    Term { operands, names: term.names.clone(), ty: term.ty.clone(), ..*term }
}

/// The terms within `term` that have its type, and use nothing that it binds.
fn hoistable(term: &Term) -> Vec<Term> {
    let (mut found, mut pending) = (Vec::new(), vec![(term, Vec::new())]);
    while let Some((outer, bound)) = pending.pop() {
        for (index, inner) in outer.operands.iter().enumerate() {
            let bound: Vec<&str> = outer.bound_in(index).iter().map(|name| &**name).chain(bound.clone()).collect();
            if inner.ty == term.ty && !inner.free_names().iter().any(|name| bound.contains(name)) {
                found.push(inner.clone());
            }
            pending.push((inner, bound));
        }
    }
    found
}

/// The term without one of its elements, arms, updates or conjuncts.
fn shortened(term: &Term) -> Vec<Term> {
    let (start, width, least) = match term.form {
        Form::EnumSet | Form::Sequence => (0, 1, 0),
        Form::FunctionLiteral => (0, 2, 0),
        Form::And | Form::Or => (0, 1, 2),
        Form::Case => (0, 2, 2),
        Form::ExceptMany => (1, 2, 3),
        _ => return Vec::new(),
    };
    let without = |at: usize| {
        let operands = [&term.operands[..at], term.operands.get(at + width..)?].concat();
        (operands.len() >= least).then(|| match term.form {
            Form::EnumSet | Form::Sequence => collection(&term.ty, operands),
            Form::ExceptMany if operands.len() == least => Term { form: Form::Except, operands, ..term.clone() },
            _ => Term { operands, ..term.clone() },
        })
    };
    (start..term.operands.len()).step_by(width).filter_map(without).collect()
}

struct Shrinker<'a> {
    generator: &'a Generator,
}

impl Shrinker<'_> {
    fn value(&self, term: &Term) -> Option<Value> {
        is_closed(term).then(|| reference::evaluate(term, &self.generator.definitions).outcome.ok())?
    }

    fn items(&self, collection: &Term) -> Vec<Term> {
        match (self.value(collection), collection.ty.element()) {
            (Some(Value::Set(items) | Value::Seq(items)), Some(ty)) => {
                items.iter().take(INSTANCES).filter_map(|item| literal(item, ty)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The body of a binder, with values in place of its names.
    fn instances(&self, term: &Term) -> Vec<Term> {
        use Form::*;
        let (binder, choices) = match (term.form, &*term.operands) {
            (Forall | Exists | Choose | Filter | Map | Function, [sets @ .., _]) => {
                (term, sets.iter().map(|set| self.items(set)).collect())
            }
            (FoldSet | FoldSequence, [lambda, start, items]) => (lambda, vec![vec![start.clone()], self.items(items)]),
            (SelectSequence, [items, lambda]) => (lambda, vec![self.items(items)]),
            (Let, [meaning, _]) if !meaning.free_names().contains(&"@") => (term, vec![vec![meaning.clone()]]),
            _ => return Vec::new(),
        };
        let mut bodies: Vec<_> = binder.operands.last().into_iter().cloned().collect();
        for (name, values) in binder.names.iter().zip(choices) {
            let each_value = |body| values.iter().map(move |value| substituted(body, name, value));
            bodies = bodies.iter().flat_map(each_value).collect();
        }
        bodies
    }

    /// Terms of the same type, which differ from `term` in one place.
    fn replacements(&self, term: &Term) -> Vec<Term> {
        let mut found = shortened(term);
        if term.ty.is_data() || matches!(term.ty, Type::Action | Type::Temporal) {
            found.extend(hoistable(term));
            found.extend((term.ty != Type::Action).then(|| smallest(&term.ty)));
            found.extend(self.value(term).and_then(|value| literal(&value, &term.ty)));
            found.extend((term.ty == Type::Bool).then(|| Term::boolean(true)));
        }
        match term.form {
            Form::Integer if term.ty == Type::Int => {
                let number = term.number;
                found.extend([1, number.saturating_neg(), number / 2, number - number.signum()].map(Term::integer));
            }
            Form::Let => found.extend(self.instances(term)),
            Form::PrimeEqual | Form::PrimeIn => found.push(Term::named(Form::Unchanged, &term.ty, term.name(), vec![])),
            Form::Machine if term.number > 1 => found.push(Term { number: term.number - 1, ..term.clone() }),
            _ => {}
        }
        for (index, operand) in term.operands.iter().enumerate() {
            for replacement in self.replacements(operand).into_iter().filter(|each| each != operand) {
                let mut changed = term.clone();
                changed.operands[index] = replacement;
                found.push(changed);
            }
        }
        found
    }
}
