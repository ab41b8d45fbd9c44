//! Apalache's types, as it prints them and as annotations give them.

mod instances;
mod reader;
mod values;

use std::fmt;
use std::rc::Rc;

pub use instances::Bindings;
pub use reader::{Aliases, parse};

pub type Name = Rc<str>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Real,
    Str,
    /// A name in capitals.
    Uninterpreted(Name),
    Set(Rc<Type>),
    Seq(Rc<Type>),
    Function(Rc<Type>, Rc<Type>),
    Tuple(Rc<[Type]>),
    Record(Rc<Row>),
    /// In square brackets. A value may lack some of its fields.
    OldRecord(Rc<Row>),
    Variant(Rc<Row>),
    Variable(Name),
    Operator(Rc<[Type]>, Rc<Type>),
    /// This and the rest are in no annotation. The fuzzer gives them to parts of its terms.
    Action,
    Temporal,
    /// Of a part that is no expression of its own.
    Fixed,
    /// Of each term in a library's definitions.
    Unknown,
}

/// Fields or tags, sorted by name. If there is a `rest`, that variable stands for further ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub entries: Vec<(Name, Type)>,
    pub rest: Option<Name>,
}

impl Row {
    pub fn new(mut entries: Vec<(Name, Type)>, rest: Option<Name>) -> Rc<Self> {
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        Rc::new(Self { entries, rest })
    }

    pub fn get(&self, name: &str) -> Option<&Type> {
        self.entries.iter().find(|(each, _)| **each == *name).map(|(_, ty)| ty)
    }
}

impl Type {
    pub fn set(&self) -> Self {
        Self::Set(Rc::new(self.clone()))
    }

    pub fn seq(&self) -> Self {
        Self::Seq(Rc::new(self.clone()))
    }

    pub fn to(&self, result: &Self) -> Self {
        Self::Function(Rc::new(self.clone()), Rc::new(result.clone()))
    }

    /// Whether a variable could hold a value of it.
    pub fn is_data(&self) -> bool {
        !matches!(self, Self::Operator(..) | Self::Action | Self::Temporal | Self::Fixed | Self::Unknown)
    }

    /// The element of a set or a sequence.
    pub fn element(&self) -> Option<&Self> {
        if let Self::Set(element) | Self::Seq(element) = self { Some(element) } else { None }
    }

    /// This type and all that are in it.
    pub fn all_parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|ty| pending.extend(ty.parts())))
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Set(element) | Self::Seq(element) => vec![element],
            Self::Function(key, value) => vec![key, value],
            Self::Tuple(items) => items.iter().collect(),
            Self::Record(row) | Self::OldRecord(row) | Self::Variant(row) => {
                row.entries.iter().map(|(_, ty)| ty).collect()
            }
            Self::Operator(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }
}

/// As an annotation takes it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Self]| types.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        let operand = |ty: &Self| if matches!(ty, Self::Operator(..)) { format!("({ty})") } else { ty.to_string() };
        let entries = |row: &Row, [open, close, separator]: [&str; 3]| {
            let named = row.entries.iter().map(|(name, ty)| format!("{name}{open}{ty}{close}"));
            named.chain(row.rest.iter().map(Name::to_string)).collect::<Vec<_>>().join(separator)
        };
        match self {
            Self::Uninterpreted(name) | Self::Variable(name) => f.write_str(name),
            Self::Set(element) => write!(f, "Set({element})"),
            Self::Seq(element) => write!(f, "Seq({element})"),
            Self::Function(key, value) => write!(f, "({} -> {})", operand(key), operand(value)),
            Self::Tuple(items) => write!(f, "<<{}>>", list(items)),
            Self::Record(row) => write!(f, "{{ {} }}", entries(row, [": ", "", ", "])),
            Self::OldRecord(row) => write!(f, "[{}]", entries(row, [": ", "", ", "])),
            Self::Variant(row) if row.entries.is_empty() => write!(f, "Variant({})", entries(row, ["", "", ""])),
            Self::Variant(row) => write!(f, "({})", entries(row, ["(", ")", " | "])),
            Self::Operator(parameters, result) => write!(f, "({}) => {result}", list(parameters)),
            _ => write!(f, "{self:?}"),
        }
    }
}
