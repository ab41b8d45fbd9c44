//! Names, and the terms that stand for other terms.

use super::{Evaluator, Outcome, Stop, is_generated};
use crate::form::Form;
use crate::term::Term;
use model_values::value::Value;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Scope<'a>(Option<Rc<Binding<'a>>>);

struct Binding<'a> {
    name: &'a str,
    value: OnceCell<Value>,
    /// What the name stands for, and in which scope. A `LET` has none, since it sees itself.
    meaning: Option<(&'a Term, Option<Scope<'a>>)>,
    outer: Scope<'a>,
}

impl<'a> Scope<'a> {
    pub fn with_value(&self, name: &'a str, value: Value) -> Self {
        Self(Some(Rc::new(Binding { name, value: value.into(), meaning: None, outer: self.clone() })))
    }

    fn with_term(&self, name: &'a str, term: &'a Term, scope: Option<Self>) -> Self {
        Self(Some(Rc::new(Binding { name, value: OnceCell::new(), meaning: Some((term, scope)), outer: self.clone() })))
    }

    fn find(&self, name: &str) -> Outcome<&Rc<Binding<'a>>> {
        let mut bindings = std::iter::successors(self.0.as_ref(), |binding| binding.outer.0.as_ref());
        bindings.find(|binding| binding.name == name).ok_or(Stop::Unknown)
    }

    pub fn value_of(&self, name: &str) -> Outcome {
        self.find(name)?.value.get().cloned().ok_or(Stop::Unknown)
    }

    /// None if its value is known.
    fn meaning(&self, name: &str) -> Outcome<Option<(&'a Term, Self)>> {
        let binding = self.find(name)?;
        let meaning = binding.meaning.as_ref().filter(|_| binding.value.get().is_none());
        Ok(meaning.map(|(term, scope)| (*term, scope.clone().unwrap_or_else(|| Self(Some(binding.clone()))))))
    }
}

impl<'a> Evaluator<'a> {
    /// The value of a name without arguments, which is computed once.
    pub(super) fn remembered(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<Option<Value>> {
        if !matches!(term.form, Form::Name | Form::Prime) || !term.operands.is_empty() {
            return Ok(None);
        }
        if let Some((meaning, its_scope)) = scope.meaning(term.name())? {
            let value = self.value(meaning, &its_scope)?;
            let _ = scope.find(term.name())?.value.set(value);
        }
        scope.value_of(term.name()).map(Some)
    }

    /// Follows definitions and conditions to the term that gives the value, or to a name whose value is known.
    pub(super) fn unfolded(&mut self, mut term: &'a Term, scope: &Scope<'a>) -> Outcome<(&'a Term, Scope<'a>)> {
        let mut scope = scope.clone();
        loop {
            self.spend(1)?;
            let operands = &term.operands;
            (term, scope) = match term.form {
                Form::Label => (&operands[0], scope),
                Form::Let | Form::LetOperator => (&operands[1], scope.with_term(term.name(), &operands[0], None)),
                Form::If => (&operands[if self.truth(&operands[0], &scope)? { 1 } else { 2 }], scope),
                Form::Case => (self.arm(operands, &scope)?, scope),
                Form::Name => match scope.meaning(term.name())? {
                    None => return Ok((term, scope)),
                    Some(meaning) if operands.is_empty() => meaning,
                    Some((operator, its_scope)) => {
                        let (lambda, its_scope) = self.nested(|this| this.unfolded(operator, &its_scope))?;
                        enter(lambda, its_scope, operands, &scope)?
                    }
                },
                Form::Call => {
                    let lambda = self.definitions.get(term.name()).ok_or(Stop::Unknown)?;
                    if is_generated(term) {
                        // A Java override gets every argument's value, whether or not the definition uses it.
                        let arguments = self.values(operands, &scope)?;
                        if !self.called.contains(&term.names[0]) {
                            self.called.push(term.names[0].clone());
                        }
                        enter_with_values(lambda, Scope::default(), arguments)?
                    } else {
                        enter(lambda, Scope::default(), operands, &scope)?
                    }
                }
                _ => return Ok((term, scope)),
            };
        }
    }

    /// Applies an operator that is an argument.
    pub(super) fn call(&mut self, operator: &'a Term, scope: &Scope<'a>, arguments: Vec<Value>) -> Outcome {
        let (lambda, scope) = self.unfolded(operator, scope)?;
        let (body, scope) = enter_with_values(lambda, scope, arguments)?;
        self.value(body, &scope)
    }

    fn arm(&mut self, operands: &'a [Term], scope: &Scope<'a>) -> Outcome<&'a Term> {
        let (arms, other) = operands.as_chunks::<2>();
        let mut open = Vec::new();
        for [guard, value] in arms {
            if self.truth(guard, scope)? {
                open.push(value);
            }
        }
        match open.len() {
            0 => other.first().ok_or(Stop::Undefined("a CASE has no true guard")),
            count => Ok(open[self.choices.any(count)]),
        }
    }
}

fn body_of(lambda: &Term, arity: usize) -> Outcome<&Term> {
    if lambda.form == Form::Lambda && lambda.names.len() == arity {
        Ok(&lambda.operands[0])
    } else {
        Err(Stop::Unknown)
    }
}

fn enter<'a>(
    lambda: &'a Term,
    scope: Scope<'a>,
    arguments: &'a [Term],
    caller: &Scope<'a>,
) -> Outcome<(&'a Term, Scope<'a>)> {
    let bound = lambda.names.iter().zip(arguments);
    let scope = bound.fold(scope, |scope, (name, term)| scope.with_term(name, term, Some(caller.clone())));
    Ok((body_of(lambda, arguments.len())?, scope))
}

fn enter_with_values<'a>(lambda: &'a Term, scope: Scope<'a>, arguments: Vec<Value>) -> Outcome<(&'a Term, Scope<'a>)> {
    let body = body_of(lambda, arguments.len())?;
    Ok((body, lambda.names.iter().zip(arguments).fold(scope, |scope, (name, value)| scope.with_value(name, value))))
}
