//! The reference evaluator: what TLA+ says that a term's value is.
//!
//! It is as strict as any checker may be, so a term that has a value here gives no checker a reason to fail. Only
//! `/\`, `\/`, `=>`, `IF` and `CASE` leave operands unevaluated, and a definition is evaluated when it is used.

mod choices;
pub mod functions;
mod machine;
mod operators;
mod scope;
mod sets;

use crate::definitions::Definitions;
use crate::form::Form;
use crate::term::{Name, Term};
use choices::Choices;
use model_values::value::Value;
use scope::Scope;
use tla_syntax::types::Type;

pub use choices::Alternatives;
pub use machine::{holds_in, states_of, with_states};

/// Limits of work, not of time, so that every run skips the same cases.
const FUEL: u64 = 60_000;
const MAX_DEPTH: usize = 160;
const MAX_ELEMENTS: usize = 1100;

/// Why a term has no value here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The language gives it none.
    Undefined(&'static str),
    /// It would take enumerating an infinite set.
    Infinite,
    TooLarge,
    /// It uses what this evaluator does not know, such as a string as a sequence.
    Unknown,
}

pub type Outcome<T = Value> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub struct Evaluation {
    /// Canonical. Where the language leaves a choice, this follows the first.
    pub outcome: Outcome,
    pub has_choices: bool,
    pub exceeds_32_bits: bool,
    /// The library operators that the term itself called, as opposed to those in a branch that was not taken.
    pub called: Vec<Name>,
}

pub fn evaluate(term: &Term, definitions: &Definitions) -> Evaluation {
    let mut evaluator = Evaluator::new(definitions, Choices::default());
    let outcome = evaluator.whole(term);
    let Evaluator { choices, exceeds_32_bits, called, .. } = evaluator;
    Evaluation { outcome, has_choices: choices.were_met(), exceeds_32_bits, called }
}

struct Evaluator<'a> {
    definitions: &'a Definitions,
    choices: Choices,
    fuel: u64,
    depth: usize,
    /// In an action, TLC explores each disjunct, even after a true one.
    explores_disjuncts: bool,
    max_steps: i64,
    exceeds_32_bits: bool,
    called: Vec<Name>,
}

impl<'a> Evaluator<'a> {
    fn new(definitions: &'a Definitions, choices: Choices) -> Self {
        let (explores_disjuncts, exceeds_32_bits, called) = (false, false, Vec::new());
        Self { definitions, choices, fuel: FUEL, depth: 0, explores_disjuncts, max_steps: 0, exceeds_32_bits, called }
    }

    fn whole(&mut self, term: &'a Term) -> Outcome {
        if term.form == Form::Machine { self.machine(term) } else { self.value(term, &Scope::default()) }
    }

    fn spend(&mut self, fuel: usize) -> Outcome<()> {
        self.fuel = self.fuel.checked_sub(fuel as u64).ok_or(Stop::TooLarge)?;
        Ok(())
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth == MAX_DEPTH {
            return Err(Stop::TooLarge);
        }
        self.depth += 1;
        let outcome = inner(self);
        self.depth -= 1;
        outcome
    }

    fn value(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        let value = self.nested(|this| {
            if let Some(value) = this.remembered(term, scope)? {
                return Ok(value);
            }
            let (term, scope) = this.unfolded(term, scope)?;
            this.remembered(term, &scope)?.map_or_else(|| this.compute(term, &scope), Ok)
        })?;
        self.spend(weight(&value).div_ceil(4))?;
        Ok(value)
    }

    fn values(&mut self, terms: &'a [Term], scope: &Scope<'a>) -> Outcome<Vec<Value>> {
        terms.iter().map(|term| self.value(term, scope)).collect()
    }

    fn truth(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<bool> {
        if let Value::Bool(truth) = self.value(term, scope)? { Ok(truth) } else { Err(Stop::Unknown) }
    }

    /// Each combination of a binder's elements, with the value of its body there.
    fn table(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<Vec<(Value, Value)>> {
        let (sets, body) = term.operands.split_at(term.names.len());
        let factors = sets.iter().map(|set| self.elements(set, scope)).collect::<Outcome<Vec<_>>>()?;
        let mut rows = Vec::new();
        for mut combination in sets::combinations(&factors)? {
            let bind = |scope: Scope<'a>, (name, value): (&'a Name, &Value)| scope.with_value(name, value.clone());
            let value = self.value(&body[0], &term.names.iter().zip(&combination).fold(scope.clone(), bind))?;
            rows.push((if combination.len() == 1 { combination.remove(0) } else { Value::Seq(combination) }, value));
        }
        Ok(rows)
    }

    fn witnesses(&mut self, term: &'a Term, scope: &Scope<'a>, truth: bool) -> Outcome<Vec<Value>> {
        let rows = self.table(term, scope)?.into_iter();
        Ok(rows.filter(|(_, value)| *value == Value::Bool(truth)).map(|(element, _)| element).collect())
    }

    fn connective(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        let (decisive, mut is_decided) = (term.form != Form::And, false);
        for (index, operand) in term.operands.iter().enumerate() {
            is_decided |= self.truth(operand, scope)? == (decisive ^ (term.form == Form::Implies && index == 0));
            if is_decided && !(self.explores_disjuncts && term.form == Form::Or) {
                break;
            }
        }
        Ok(Value::Bool(is_decided == decisive))
    }

    fn fold(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        let mut result = self.value(&term.operands[1], scope)?;
        let (Value::Set(mut items) | Value::Seq(mut items)) = self.value(&term.operands[2], scope)? else {
            return Err(Stop::Unknown);
        };
        while !items.is_empty() {
            let next = if term.form == Form::FoldSet { self.choices.any(items.len()) } else { 0 };
            result = self.call(&term.operands[0], scope, vec![result, items.remove(next)])?;
        }
        Ok(result)
    }

    fn compute(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        use Form::*;
        let operands = &term.operands;
        Ok(match term.form {
            And | Or | Implies => self.connective(term, scope)?,
            Forall => Value::Bool(self.witnesses(term, scope, false)?.is_empty()),
            Exists => Value::Bool(!self.witnesses(term, scope, true)?.is_empty()),
            Filter => Value::Set(self.witnesses(term, scope, true)?),
            Choose => {
                let witnesses = self.witnesses(term, scope, true)?;
                self.choices.consistent(witnesses).ok_or(Stop::Undefined("a CHOOSE has no witness"))?
            }
            Map => sets::set_of(self.table(term, scope)?.into_iter().map(|(_, value)| value).collect())?,
            Function => functions::function(self.table(term, scope)?),
            Apply => self.application(term, scope)?,
            Except | ExceptMany => self.except(term, scope)?,
            FoldSet | FoldSequence => self.fold(term, scope)?,
            SelectSequence => {
                let mut kept = Vec::new();
                for item in operators::sequence(self.value(&operands[0], scope)?)? {
                    if self.call(&operands[1], scope, vec![item.clone()])? == Value::Bool(true) {
                        kept.push(item);
                    }
                }
                Value::Seq(kept)
            }
            In | NotIn => {
                let element = self.value(&operands[0], scope)?;
                Value::Bool(self.set(&operands[1], scope)?.contains(&element)? == (term.form == In))
            }
            SubsetEqual => {
                let elements = self.elements(&operands[0], scope)?;
                Value::Bool(self.set(&operands[1], scope)?.contains_all(elements.iter())?)
            }
            IsFiniteSet => Value::Bool(self.set(&operands[0], scope)?.is_finite()?),
            Enabled => Value::Bool(!self.successors(&operands[0], scope)?.is_empty()),
            form if sets::is_symbolic(form) => Value::Set(self.elements(term, scope)?),
            Opaque | Lambda => return Err(Stop::Unknown),
            _ => {
                let value = operators::apply(term, self.values(operands, scope)?)?;
                self.exceeds_32_bits |= matches!(value, Value::Int(number) if i32::try_from(number).is_err());
                value
            }
        })
    }
}

fn is_generated(term: &Term) -> bool {
    term.ty != Type::Unknown
}

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::Set(items) | Value::Seq(items) => items.iter().map(weight).sum(),
        Value::Record(fields) => fields.iter().map(|(_, value)| weight(value)).sum(),
        Value::Map(pairs) => pairs.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
        _ => 0,
    }
}
