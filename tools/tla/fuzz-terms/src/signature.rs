//! The generator's types, from `@type` annotations and from Apalache's type checker.

use crate::types::{Row, Type};
use std::rc::Rc;
use tla_syntax::types::{self as written, Type as Written};

pub use written::Aliases;

/// The type of a first-order operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Signature {
    /// An error is a clause that says what is wrong with the type.
    pub fn parse(text: &str, aliases: &Aliases) -> Result<Self, String> {
        let signature = match parse_type(text, aliases)? {
            Type::Operator(parameters, result) => Self { parameters: parameters.to_vec(), result: (*result).clone() },
            result => Self { parameters: Vec::new(), result },
        };
        let mut pending: Vec<_> = signature.parameters.iter().chain([&signature.result]).collect();
        while let Some(ty) = pending.pop() {
            if !ty.is_data() {
                return Err(format!("it is not first-order: `{ty}` is an operator"));
            }
            pending.extend(ty.parts());
        }
        Ok(signature)
    }

    pub fn as_type(&self) -> Type {
        Type::Operator(self.parameters.clone().into(), self.result.clone().into())
    }
}

pub fn parse_type(text: &str, aliases: &Aliases) -> Result<Type, String> {
    supported(&written::parse(text, aliases)?)
}

fn supported(ty: &Written) -> Result<Type, String> {
    let refused = |what: &str| Err(format!("{what} are not supported"));
    let all = |items: &[Written]| items.iter().map(supported).collect::<Result<Rc<[Type]>, _>>();
    Ok(match ty {
        Written::Real => return refused("real numbers"),
        Written::OldRecord(_) => return refused("records in the old style, with square brackets,"),
        Written::Tuple(items) if items.is_empty() => return refused("empty tuples"),
        Written::Record(row) if row.members.is_empty() => return refused("empty records"),
        Written::Variant(row) if row.members.is_empty() => return refused("variants without a tag"),
        Written::Bool => Type::Bool,
        Written::Int => Type::Int,
        Written::Str => Type::Str,
        Written::Uninterpreted(name) => Type::Uninterpreted(name.as_str().into()),
        Written::Variable(name) => Type::Variable(name.as_str().into()),
        Written::Set(element) => supported(element)?.set(),
        Written::Seq(element) => supported(element)?.seq(),
        Written::Function(from, to) => supported(from)?.to(&supported(to)?),
        Written::Tuple(items) => Type::Tuple(all(items)?),
        Written::Record(row) => Type::Record(supported_row(row)?),
        Written::Variant(row) => Type::Variant(supported_row(row)?),
        Written::Operator(parameters, result) => Type::Operator(all(parameters)?, supported(result)?.into()),
    })
}

fn supported_row(row: &written::Row) -> Result<Rc<Row>, String> {
    let entries = row.members.iter().map(|(name, ty)| Ok((name.as_str().into(), supported(ty)?)));
    Ok(Row::new(entries.collect::<Result<_, String>>()?, row.rest.as_deref().map(Into::into)))
}
