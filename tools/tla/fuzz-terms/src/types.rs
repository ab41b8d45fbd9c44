//! Apalache's types, and their instances.

use crate::term::Name;
use std::fmt;
use std::rc::Rc;

/// The uninterpreted type whose values are model values to TLC. Those of the others are strings.
pub const MODEL: &str = "MODEL";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Str,
    Uninterpreted(Name),
    Set(Rc<Type>),
    Seq(Rc<Type>),
    Function(Rc<Type>, Rc<Type>),
    Tuple(Rc<[Type]>),
    Record(Rc<Row>),
    Variant(Rc<Row>),
    Variable(Name),
    Operator(Rc<[Type]>, Rc<Type>),
    Action,
    Temporal,
    /// Of a part of a generated term that is no expression of its own.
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

/// What each type variable stands for. A row's variable stands for a record of the further entries.
pub type Bindings = Vec<(Name, Type)>;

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

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Set(element) | Self::Seq(element) => vec![element],
            Self::Function(key, value) => vec![key, value],
            Self::Tuple(items) => items.iter().collect(),
            Self::Record(row) | Self::Variant(row) => row.entries.iter().map(|(_, ty)| ty).collect(),
            Self::Operator(parameters, result) => parameters.iter().chain([&**result]).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `concrete` is an instance of this type. If so, `bindings` gains what makes it one.
    pub fn matches(&self, concrete: &Self, bindings: &mut Bindings) -> bool {
        match (self, concrete) {
            (Self::Variable(name), _) => match bindings.iter().find(|(each, _)| each == name) {
                Some((_, bound)) => bound == concrete,
                None => {
                    bindings.push((name.clone(), concrete.clone()));
                    true
                }
            },
            (Self::Record(row), Self::Record(other)) | (Self::Variant(row), Self::Variant(other)) => {
                let further: Vec<_> =
                    other.entries.iter().filter(|(name, _)| row.get(name).is_none()).cloned().collect();
                row.entries.iter().all(|(name, ty)| other.get(name).is_some_and(|each| ty.matches(each, bindings)))
                    && match &row.rest {
                        Some(rest) => {
                            Self::Variable(rest.clone()).matches(&Self::Record(Row::new(further, None)), bindings)
                        }
                        None => further.is_empty(),
                    }
            }
            (Self::Set(one), Self::Set(other)) | (Self::Seq(one), Self::Seq(other)) => one.matches(other, bindings),
            (Self::Function(..), Self::Function(..)) | (Self::Tuple(_), Self::Tuple(_)) => {
                let (ours, theirs) = (self.parts(), concrete.parts());
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(one, other)| one.matches(other, bindings))
            }
            _ => self == concrete,
        }
    }

    /// Replaces each variable. `fresh` makes a type for one that is not yet bound, and is told whether it is a row's.
    pub fn instance(&self, bindings: &mut Bindings, fresh: &mut dyn FnMut(bool) -> Self) -> Self {
        let mut variable = |name: &Name, is_row| {
            let known = bindings.iter().find(|(each, _)| each == name).map(|(_, bound)| bound.clone());
            known.unwrap_or_else(|| {
                let made = fresh(is_row);
                bindings.push((name.clone(), made.clone()));
                made
            })
        };
        let further = match self {
            Self::Variable(name) => return variable(name, false),
            Self::Record(row) | Self::Variant(row) => row.rest.as_ref().map(|rest| variable(rest, true)),
            _ => None,
        };
        let mut parts: Vec<_> = self.parts().into_iter().map(|part| part.instance(bindings, fresh)).collect();
        match self {
            Self::Set(_) => parts[0].set(),
            Self::Seq(_) => parts[0].seq(),
            Self::Function(..) => parts[0].to(&parts[1]),
            Self::Tuple(_) => Self::Tuple(parts.into()),
            Self::Operator(..) => {
                let result = parts.remove(parts.len() - 1);
                Self::Operator(parts.into(), result.into())
            }
            Self::Record(row) | Self::Variant(row) => {
                let mut entries: Vec<_> = row.entries.iter().map(|(name, _)| name.clone()).zip(parts).collect();
                if let Some(Self::Record(further)) = further {
                    entries.extend(further.entries.iter().filter(|(name, _)| row.get(name).is_none()).cloned());
                }
                let closed = Row::new(entries, None);
                if matches!(self, Self::Record(_)) { Self::Record(closed) } else { Self::Variant(closed) }
            }
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |types: &[Self]| types.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        let entries = |row: &Row, [open, close, separator]: [&str; 3]| {
            let named = row.entries.iter().map(|(name, ty)| format!("{name}{open}{ty}{close}"));
            named.chain(row.rest.iter().map(Name::to_string)).collect::<Vec<_>>().join(separator)
        };
        match self {
            Self::Uninterpreted(name) | Self::Variable(name) => f.write_str(name),
            Self::Set(element) => write!(f, "Set({element})"),
            Self::Seq(element) => write!(f, "Seq({element})"),
            Self::Function(key, value) => write!(f, "({key} -> {value})"),
            Self::Tuple(items) => write!(f, "<<{}>>", list(items)),
            Self::Record(row) => write!(f, "{{ {} }}", entries(row, [": ", "", ", "])),
            Self::Variant(row) if row.entries.is_empty() => write!(f, "Variant({})", entries(row, ["", "", ""])),
            Self::Variant(row) => write!(f, "({})", entries(row, ["(", ")", " | "])),
            Self::Operator(parameters, result) => write!(f, "({}) => {result}", list(parameters)),
            _ => write!(f, "{self:?}"),
        }
    }
}
