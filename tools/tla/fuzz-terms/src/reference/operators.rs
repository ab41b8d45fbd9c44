//! The operators that need only their operands' values.

use super::functions::{function, pairs};
use super::sets::set_of;
use super::{Outcome, Stop};
use crate::form::Form;
use crate::term::Term;
use model_values::value::Value;

/// TLC raises to a power by as many multiplications.
const MAX_EXPONENT: i64 = 64;

pub fn sequence(value: Value) -> Outcome<Vec<Value>> {
    if let Value::Seq(items) = value { Ok(items) } else { Err(Stop::Unknown) }
}

pub fn apply(term: &Term, mut values: Vec<Value>) -> Outcome {
    use Form::*;
    use Value::{Bool, Int, Seq, Set, Str};
    Ok(match (term.form, &mut *values) {
        (Boolean, _) => Bool(term.number != 0),
        (Integer, _) => Int(term.number),
        (Text | ModelValue | ParsedModelValue, _) => Str(term.name().to_owned()),
        (EmptySet | EnumSet, _) => set_of(values)?,
        (EmptySequence | Sequence | Tuple | Path, _) => Seq(values),
        (Record, _) => function(term.names.iter().map(|name| Str(name.to_string())).zip(values).collect()),
        (FunctionLiteral | Variant, _) => {
            function(values.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
        }
        (Equal | Equivalent, [one, other]) => Bool(one == other),
        (NotEqual, [one, other]) => Bool(one != other),
        (Not, [Bool(truth)]) => Bool(!*truth),
        (Negate, [Int(number)]) => Int(number.checked_neg().ok_or(Stop::TooLarge)?),
        (form, [Int(one), Int(other)]) => arithmetic(form, *one, *other)?,
        (Cardinality, [Set(items)]) | (Length, [Seq(items)]) => Int(items.len() as i64),
        (UnionAll, [Set(sets)]) => {
            let items = |set| if let Set(items) = set { Ok(items) } else { Err(Stop::Unknown) };
            set_of(sets.drain(..).map(items).collect::<Outcome<Vec<_>>>()?.concat())?
        }
        (Head | Tail, [Seq(items)]) if items.is_empty() => {
            return Err(Stop::Undefined("it takes the Head or Tail of an empty sequence"));
        }
        (Head, [Seq(items)]) => items.swap_remove(0),
        (Tail, [Seq(items)]) => Seq(items.split_off(1)),
        (Append, [Seq(items), item]) => Seq(items.drain(..).chain([item.clone()]).collect()),
        (Concatenate, [Seq(one), Seq(other)]) => Seq(one.drain(..).chain(other.drain(..)).collect()),
        (Subsequence, [Seq(_), Int(first), Int(last)]) if *first > *last => Seq(Vec::new()),
        (Subsequence, [Seq(items), Int(first), Int(last)]) if *first >= 1 && *last <= items.len() as i64 => {
            Seq(items[*first as usize - 1..*last as usize].to_vec())
        }
        (Subsequence, [Seq(_), ..]) => return Err(Stop::Undefined("a SubSeq reaches beyond its sequence")),
        (VariantTag, [variant]) => pairs(variant.clone())?.pop().ok_or(Stop::Unknown)?.0,
        (VariantGetOrElse, [Str(tag), variant, default]) => tagged(tag, variant).unwrap_or(default).clone(),
        (VariantGetUnsafe, [Str(tag), variant]) => {
            tagged(tag, variant).ok_or(Stop::Undefined("a VariantGetUnsafe meets another tag"))?.clone()
        }
        (VariantFilter, [Str(tag), Set(variants)]) => {
            Set(variants.iter().filter_map(|variant| tagged(tag, variant)).cloned().collect())
        }
        _ => return Err(Stop::Unknown),
    })
}

fn tagged<'a>(tag: &str, variant: &'a Value) -> Option<&'a Value> {
    let Value::Record(fields) = variant else { return None };
    fields.iter().find(|(name, _)| name == tag).map(|(_, value)| value)
}

fn arithmetic(form: Form, one: i64, other: i64) -> Outcome {
    let number = match form {
        Form::Less => return Ok(Value::Bool(one < other)),
        Form::Greater => return Ok(Value::Bool(one > other)),
        Form::LessEqual => return Ok(Value::Bool(one <= other)),
        Form::GreaterEqual => return Ok(Value::Bool(one >= other)),
        Form::Plus => one.checked_add(other),
        Form::Minus => one.checked_sub(other),
        Form::Multiply => one.checked_mul(other),
        Form::Divide if other == 0 => return Err(Stop::Undefined("it divides by zero")),
        // The Integers module defines only a positive divisor. For a negative one this follows TLC, and rounds down.
        Form::Divide => one.checked_div(other).map(|q| q - i64::from(one % other != 0 && (one < 0) != (other < 0))),
        Form::Modulo if other <= 0 => return Err(Stop::Undefined("a modulus is not positive")),
        Form::Modulo => Some(one.rem_euclid(other)),
        Form::Exponent if other < 0 || (one, other) == (0, 0) => {
            return Err(Stop::Undefined("it has a negative exponent, or is 0^0"));
        }
        Form::Exponent => one.checked_pow(other as u32).filter(|_| other <= MAX_EXPONENT),
        _ => return Err(Stop::Unknown),
    };
    number.map(Value::Int).ok_or(Stop::TooLarge)
}
