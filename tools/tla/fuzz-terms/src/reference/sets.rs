//! Sets, which need not be enumerated to tell what is in them.

use super::functions::{function, pairs};
use super::scope::Scope;
use super::{Evaluator, MAX_ELEMENTS, Outcome, Stop, weight};
use crate::form::Form;
use crate::term::Term;
use model_values::value::Value;

pub enum Set {
    /// Sorted.
    Listed(Vec<Value>),
    Naturals,
    Integers,
    Strings,
    Sequences(Box<Set>),
    Power(Box<Set>),
    Functions(Box<Set>, Box<Set>),
    /// Tuples or records: the functions whose value at each key is in that key's set. Sorted by key.
    Product(Vec<(Value, Set)>),
    /// A union, an intersection or a difference.
    Combined(Form, Box<Set>, Box<Set>),
}

pub fn is_symbolic(form: Form) -> bool {
    use Form::*;
    matches!(form, Booleans | Naturals | Integers | Strings | Sequences | PowerSet | Functions | Product | Records)
        || matches!(form, Union | Intersection | Difference | Interval | Domain)
}

fn sorted(mut items: Vec<Value>) -> Outcome<Vec<Value>> {
    items.sort_unstable();
    items.dedup();
    if items.len() > MAX_ELEMENTS { Err(Stop::TooLarge) } else { Ok(items) }
}

pub fn set_of(items: Vec<Value>) -> Outcome {
    sorted(items).map(Value::Set)
}

/// Each way to take one item of each factor.
pub fn combinations(factors: &[Vec<Value>]) -> Outcome<Vec<Vec<Value>>> {
    let mut rows = vec![Vec::new()];
    for factor in factors {
        if rows.len() * factor.len() > MAX_ELEMENTS {
            return Err(Stop::TooLarge);
        }
        let longer = |row: &Vec<Value>, item: &Value| row.iter().chain([item]).cloned().collect();
        rows = rows.iter().flat_map(|row| factor.iter().map(move |item| longer(row, item))).collect();
    }
    Ok(rows)
}

fn product(keys: &[Value], factors: &[Vec<Value>]) -> Outcome<Vec<Value>> {
    sorted(combinations(factors)?.into_iter().map(|row| function(keys.iter().cloned().zip(row).collect())).collect())
}

impl Set {
    pub fn contains_all<'a>(&self, mut values: impl Iterator<Item = &'a Value>) -> Outcome<bool> {
        values.try_fold(true, |all, value| Ok(self.contains(value)? && all))
    }

    pub fn contains(&self, value: &Value) -> Outcome<bool> {
        Ok(match (self, value) {
            (Self::Listed(items), _) => items.binary_search(value).is_ok(),
            (Self::Naturals, Value::Int(number)) => *number >= 0,
            (Self::Integers, Value::Int(_)) | (Self::Strings, Value::Str(_)) => true,
            (Self::Sequences(set), Value::Seq(items)) | (Self::Power(set), Value::Set(items)) => {
                set.contains_all(items.iter())?
            }
            (Self::Sequences(_), Value::Map(_)) => false,
            (Self::Functions(domain, range), _) => {
                let (keys, values): (Vec<_>, Vec<_>) = pairs(value.clone())?.into_iter().unzip();
                domain.elements()? == keys && range.contains_all(values.iter())?
            }
            (Self::Product(factors), _) => {
                let pairs = pairs(value.clone())?;
                let mut all = pairs.iter().map(|pair| &pair.0).eq(factors.iter().map(|factor| &factor.0));
                for ((_, value), (_, set)) in pairs.iter().zip(factors) {
                    all = all && set.contains(value)?;
                }
                all
            }
            (Self::Combined(form, one, other), _) => match (form, one.contains(value)?, other.contains(value)?) {
                (Form::Union, one, other) => one || other,
                (Form::Intersection, one, other) => one && other,
                (_, one, other) => one && !other,
            },
            _ => return Err(Stop::Unknown),
        })
    }

    pub fn elements(&self) -> Outcome<Vec<Value>> {
        match self {
            Self::Listed(items) => Ok(items.clone()),
            Self::Naturals | Self::Integers | Self::Strings | Self::Sequences(_) => Err(Stop::Infinite),
            Self::Power(set) => {
                let items = set.elements()?;
                let rows = combinations(&vec![vec![Value::Bool(false), Value::Bool(true)]; items.len()])?;
                let chosen = |row: Vec<Value>| {
                    let kept = items.iter().zip(row).filter(|(_, is_in)| *is_in == Value::Bool(true));
                    Value::Set(kept.map(|(item, _)| item.clone()).collect())
                };
                sorted(rows.into_iter().map(chosen).collect())
            }
            Self::Functions(domain, range) => {
                let (keys, values) = (domain.elements()?, range.elements()?);
                if keys.len() * values.len() > MAX_ELEMENTS {
                    return Err(Stop::TooLarge);
                }
                product(&keys, &vec![values; keys.len()])
            }
            Self::Product(factors) => {
                let keys: Vec<_> = factors.iter().map(|(key, _)| key.clone()).collect();
                product(&keys, &factors.iter().map(|(_, set)| set.elements()).collect::<Outcome<Vec<_>>>()?)
            }
            Self::Combined(Form::Union, one, other) => sorted([one.elements()?, other.elements()?].concat()),
            Self::Combined(form, one, other) => {
                let either = |stop| if *form == Form::Intersection { other.elements() } else { Err(stop) };
                let mut kept = Vec::new();
                for item in one.elements().or_else(either)? {
                    if self.contains(&item)? {
                        kept.push(item);
                    }
                }
                Ok(kept)
            }
        }
    }

    /// Stops where it takes more than a glance to tell.
    pub fn is_finite(&self) -> Outcome<bool> {
        match self {
            Self::Listed(_) => Ok(true),
            Self::Naturals | Self::Integers | Self::Strings => Ok(false),
            Self::Sequences(set) => Ok(set.is_finite()? && set.elements()?.is_empty()),
            Self::Power(set) => set.is_finite(),
            Self::Combined(Form::Union, one, other) => Ok(one.is_finite()? & other.is_finite()?),
            Self::Combined(Form::Difference, one, other) if other.is_finite()? => one.is_finite(),
            _ => self.elements().map(|_| true),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn elements(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<Vec<Value>> {
        let elements = self.set(term, scope)?.elements()?;
        self.spend(elements.iter().map(weight).sum())?;
        Ok(elements)
    }

    pub(super) fn set(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<Set> {
        self.nested(|this| {
            let (term, scope) = this.unfolded(term, scope)?;
            this.unfolded_set(term, &scope)
        })
    }

    fn product(&mut self, keys: Vec<Value>, sets: &'a [Term], scope: &Scope<'a>) -> Outcome<Set> {
        let sets = sets.iter().map(|set| self.set(set, scope)).collect::<Outcome<Vec<_>>>()?;
        let mut factors: Vec<_> = keys.into_iter().zip(sets).collect();
        factors.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(Set::Product(factors))
    }

    fn unfolded_set(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome<Set> {
        let operands = &term.operands;
        let mut inner = |index: usize| self.set(&operands[index], scope).map(Box::new);
        Ok(match term.form {
            Form::Booleans => Set::Listed(vec![Value::Bool(false), Value::Bool(true)]),
            Form::Naturals => Set::Naturals,
            Form::Integers => Set::Integers,
            Form::Strings => Set::Strings,
            Form::Sequences => Set::Sequences(inner(0)?),
            Form::PowerSet => Set::Power(inner(0)?),
            Form::Functions => Set::Functions(inner(0)?, inner(1)?),
            Form::Union | Form::Intersection | Form::Difference => Set::Combined(term.form, inner(0)?, inner(1)?),
            Form::Product => self.product((1..=operands.len() as i64).map(Value::Int).collect(), operands, scope)?,
            Form::Records => {
                self.product(term.names.iter().map(|name| Value::Str(name.to_string())).collect(), operands, scope)?
            }
            Form::Interval => match self.values(operands, scope)?[..] {
                [Value::Int(low), Value::Int(high)] if high.saturating_sub(low) < MAX_ELEMENTS as i64 => {
                    Set::Listed((low..=high).map(Value::Int).collect())
                }
                [Value::Int(_), Value::Int(_)] => return Err(Stop::TooLarge),
                _ => return Err(Stop::Unknown),
            },
            Form::Domain => {
                let (function, scope) = self.unfolded(&operands[0], scope)?;
                if function.names.len() == 1 && self.is_lazy(function, &scope)? {
                    let domain = self.set(&function.operands[0], &scope)?;
                    // A checker may evaluate a finite function whole, to find its domain.
                    if domain.is_finite() == Ok(true)
                        && let Err(undefined @ Stop::Undefined(_)) = self.value(function, &scope)
                    {
                        return Err(undefined);
                    }
                    return Ok(domain);
                }
                Set::Listed(pairs(self.value(function, &scope)?)?.into_iter().map(|(key, _)| key).collect())
            }
            _ => match self.value(term, scope)? {
                Value::Set(items) => Set::Listed(items),
                _ => return Err(Stop::Unknown),
            },
        })
    }
}
