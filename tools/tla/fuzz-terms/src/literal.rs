//! Values as terms.

use crate::form::Form;
use crate::reference::functions::pairs;
use crate::term::Term;
use model_values::value::Value;
use tla_syntax::types::Type;

/// The uninterpreted type whose values are model values to TLC. Those of the others are strings.
pub const MODEL: &str = "MODEL";
pub const UNIT: &str = "U_OF_UNIT";
/// Each uninterpreted type has a value for each of these, as in `m1_OF_USER`. TLC takes one letter before `_` for a type.
pub const MODEL_NAMES: [&str; 3] = ["m1", "m2", "m3"];
/// TLC refuses a whole module for one larger numeral.
pub const MAX_NUMERAL: i64 = i32::MAX as i64;

pub fn uninterpreted(ty: &Type, name: &str, index: usize) -> Term {
    let form = if name == MODEL { Form::ModelValue } else { Form::ParsedModelValue };
    let text = if name == "UNIT" { UNIT.to_owned() } else { format!("{}_OF_{name}", MODEL_NAMES[index]) };
    Term::named(form, ty, &text, Vec::new())
}

/// A set or a sequence of `items`.
pub fn collection(ty: &Type, items: Vec<Term>) -> Term {
    let form = match (ty, items.is_empty()) {
        (Type::Set(_), true) => Form::EmptySet,
        (Type::Set(_), false) => Form::EnumSet,
        (_, true) => Form::EmptySequence,
        (_, false) => Form::Sequence,
    };
    Term::new(form, ty, items)
}

/// A tuple or a record of `items`.
pub fn structure(ty: &Type, items: Vec<Term>) -> Term {
    let Type::Record(row) = ty else { return Term::new(Form::Tuple, ty, items) };
    Term { names: row.entries.iter().map(|(name, _)| name.clone()).collect(), ..Term::new(Form::Record, ty, items) }
}

pub fn variant(ty: &Type, tag: &str, value: Term) -> Term {
    Term::new(Form::Variant, ty, vec![Term::text(tag).fixed(), value])
}

/// The simplest term of a type.
pub fn smallest(ty: &Type) -> Term {
    match ty {
        Type::Int => Term::integer(0),
        Type::Str => Term::text(""),
        Type::Uninterpreted(name) => uninterpreted(ty, name, 0),
        Type::Set(_) | Type::Seq(_) => collection(ty, Vec::new()),
        Type::Function(..) => Term::new(Form::FunctionLiteral, ty, Vec::new()),
        Type::Tuple(_) | Type::Record(_) => structure(ty, ty.parts().into_iter().map(smallest).collect()),
        Type::Variant(row) => variant(ty, &row.entries[0].0, smallest(&row.entries[0].1)),
        Type::Temporal => Term { ty: ty.clone(), ..Term::boolean(true) },
        _ => Term::boolean(false),
    }
}

/// The term for a canonical value. None if the value is not of the type, or holds too large an integer.
pub fn literal(value: &Value, ty: &Type) -> Option<Term> {
    Some(match (value, ty) {
        (Value::Bool(value), Type::Bool) => Term::boolean(*value),
        (Value::Int(number @ -2_147_483_647..=MAX_NUMERAL), Type::Int) => Term::integer(*number),
        (Value::Str(text), Type::Str) => Term::text(text),
        (Value::Str(text), Type::Uninterpreted(name)) => {
            Term { names: vec![text.as_str().into()], ..uninterpreted(ty, name, 0) }
        }
        (Value::Set(items), Type::Set(element)) | (Value::Seq(items), Type::Seq(element)) => {
            collection(ty, items.iter().map(|item| literal(item, element)).collect::<Option<_>>()?)
        }
        (_, Type::Function(key_type, value_type)) => {
            let both = |(key, value): &(Value, Value)| [literal(key, key_type), literal(value, value_type)];
            let operands = pairs(value.clone()).ok()?.iter().flat_map(both).collect::<Option<_>>()?;
            Term::new(Form::FunctionLiteral, ty, operands)
        }
        (Value::Seq(items), Type::Tuple(types)) if items.len() == types.len() => {
            structure(ty, items.iter().zip(types.iter()).map(|(item, ty)| literal(item, ty)).collect::<Option<_>>()?)
        }
        (Value::Record(fields), Type::Record(row)) if fields.len() == row.entries.len() => {
            structure(ty, fields.iter().map(|(name, value)| literal(value, row.get(name)?)).collect::<Option<_>>()?)
        }
        (Value::Record(fields), Type::Variant(row)) => {
            let [(tag, value)] = &**fields else { return None };
            variant(ty, tag, literal(value, row.get(tag)?)?)
        }
        _ => return None,
    })
}
