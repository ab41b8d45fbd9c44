//! The types that Apalache prints, and that annotations give.

mod reader;
mod values;

use std::collections::BTreeMap;
use std::fmt;

pub use reader::{Aliases, parse};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Int,
    Real,
    Str,
    /// A name in capitals.
    Uninterpreted(String),
    Variable(String),
    Set(Box<Type>),
    Seq(Box<Type>),
    Function(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Record(Row),
    /// In square brackets. A value may lack some of its fields.
    OldRecord(Row),
    Variant(Row),
    Operator(Vec<Type>, Box<Type>),
}

/// A record's fields, or a variant's tags.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub members: BTreeMap<String, Type>,
    /// The variable that stands for any further members.
    pub rest: Option<String>,
}

impl Row {
    fn joined(&self, separator: &str, member: fn((&String, &Type)) -> String) -> String {
        self.members.iter().map(member).chain(self.rest.clone()).collect::<Vec<_>>().join(separator)
    }
}

/// As an annotation takes it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Self]| items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        let fields = |row: &Row| row.joined(", ", |(name, of)| format!("{name}: {of}"));
        match self {
            Self::Bool | Self::Int | Self::Real | Self::Str => write!(f, "{self:?}"),
            Self::Uninterpreted(name) | Self::Variable(name) => f.write_str(name),
            Self::Set(element) => write!(f, "Set({element})"),
            Self::Seq(element) => write!(f, "Seq({element})"),
            Self::Function(from, to) => write!(f, "({from} -> {to})"),
            Self::Tuple(items) => write!(f, "<<{}>>", list(items)),
            Self::Record(row) => write!(f, "{{ {} }}", fields(row)),
            Self::OldRecord(row) => write!(f, "[{}]", fields(row)),
            Self::Variant(row) if row.members.is_empty() => write!(f, "Variant({})", row.rest.as_deref().unwrap_or("")),
            Self::Variant(row) => f.write_str(&row.joined(" | ", |(tag, of)| format!("{tag}({of})"))),
            Self::Operator(parameters, result) => write!(f, "(({}) => {result})", list(parameters)),
        }
    }
}
