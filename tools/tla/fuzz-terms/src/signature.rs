//! The generator's types, from `@type` annotations and from Apalache's type checker.

use tla_syntax::types::{self, Type};

pub use types::Aliases;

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
        let mut parts = signature.parameters.iter().chain([&signature.result]).flat_map(Type::all_parts);
        match parts.find(|ty| !ty.is_data()).map(Type::to_string) {
            Some(ty) => Err(format!("it is not first-order: `{ty}` is an operator")),
            None => Ok(signature.clone()),
        }
    }

    pub fn as_type(&self) -> Type {
        Type::Operator(self.parameters.clone().into(), self.result.clone().into())
    }
}

pub fn parse_type(text: &str, aliases: &Aliases) -> Result<Type, String> {
    let whole = types::parse(text, aliases)?;
    let refused = whole.all_parts().find_map(|ty| match ty {
        Type::Real => Some("real numbers"),
        Type::OldRecord(_) => Some("records in the old style, with square brackets,"),
        Type::Tuple(items) if items.is_empty() => Some("empty tuples"),
        Type::Record(row) if row.entries.is_empty() => Some("empty records"),
        Type::Variant(row) if row.entries.is_empty() => Some("variants without a tag"),
        _ => None,
    });
    refused.map_or(Ok(whole), |what| Err(format!("{what} are not supported")))
}
