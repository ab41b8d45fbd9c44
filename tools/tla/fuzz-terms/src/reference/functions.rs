//! Functions, of which sequences, tuples and records are kinds.

use super::scope::Scope;
use super::{Evaluator, Outcome, Stop, is_generated};
use crate::form::Form;
use crate::term::Term;
use model_values::value::Value;

const OUTSIDE: Stop = Stop::Undefined("a function is applied outside its domain");

/// The canonical function of canonical pairs. Of two with one key, the first counts.
pub fn function(mut pairs: Vec<(Value, Value)>) -> Value {
    pairs.sort_by(|one, other| one.0.cmp(&other.0));
    pairs.dedup_by(|later, earlier| later.0 == earlier.0);
    Value::Map(pairs).canonical()
}

/// Sorted by key.
pub fn pairs(function: Value) -> Outcome<Vec<(Value, Value)>> {
    match function {
        Value::Seq(items) => Ok((1..).map(Value::Int).zip(items).collect()),
        Value::Record(fields) => Ok(fields.into_iter().map(|(name, value)| (Value::Str(name), value)).collect()),
        Value::Map(pairs) => Ok(pairs),
        _ => Err(Stop::Unknown),
    }
}

fn entry<'a>(function: &'a mut Value, key: &Value) -> Outcome<Option<&'a mut Value>> {
    Ok(match (function, key) {
        (Value::Seq(items), Value::Int(index @ 1..)) => items.get_mut(*index as usize - 1),
        (Value::Record(fields), Value::Str(key)) => fields.iter_mut().find(|(name, _)| name == key).map(|it| &mut it.1),
        (Value::Map(pairs), _) => pairs.iter_mut().find(|(each, _)| each == key).map(|pair| &mut pair.1),
        (Value::Seq(_) | Value::Record(_), _) => None,
        _ => return Err(Stop::Unknown),
    })
}

impl<'a> Evaluator<'a> {
    /// Whether `function` is written as `[x \in S |-> e]`, and is to be evaluated only where it is applied. A library's
    /// may be recursive, and a generated one may have an infinite domain.
    pub(super) fn is_lazy(&mut self, function: &'a Term, scope: &Scope<'a>) -> Outcome<bool> {
        if function.form != Form::Function {
            return Ok(false);
        }
        Ok(!is_generated(function) || self.set(&function.operands[0], scope)?.is_finite() != Ok(true))
    }

    pub(super) fn application(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        let key = self.value(&term.operands[1], scope)?;
        let (function, outer) = self.unfolded(&term.operands[0], scope)?;
        if !self.is_lazy(function, &outer)? {
            return entry(&mut self.value(function, &outer)?, &key)?.cloned().ok_or(OUTSIDE);
        }
        let keys = match key {
            _ if function.names.len() == 1 => vec![key],
            Value::Seq(keys) if keys.len() == function.names.len() => keys,
            _ => return Err(OUTSIDE),
        };
        let mut inner = outer.clone();
        for ((name, set), key) in function.names.iter().zip(&function.operands).zip(keys) {
            if !self.set(set, &outer)?.contains(&key)? {
                return Err(OUTSIDE);
            }
            inner = inner.with_value(name, key);
        }
        self.value(&function.operands[function.names.len()], &inner)
    }

    pub(super) fn except(&mut self, term: &'a Term, scope: &Scope<'a>) -> Outcome {
        let mut function = self.value(&term.operands[0], scope)?;
        for [path, value] in term.operands[1..].as_chunks::<2>().0 {
            let mut place = Some(&mut function);
            for key in self.values(&path.operands, scope)? {
                place = place.map(|function| entry(function, &key)).transpose()?.flatten();
            }
            // Outside the domain, nothing changes. A checker may evaluate the new value all the same.
            match place {
                Some(place) => *place = self.value(value, &scope.with_value("@", place.clone()))?,
                None if value.free_names().contains(&"@") => return Err(OUTSIDE),
                None => drop(self.value(value, scope)?),
            }
        }
        Ok(function)
    }
}
