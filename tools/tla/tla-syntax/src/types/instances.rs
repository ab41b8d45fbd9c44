//! The instances of a type that has variables.

use super::{Name, Row, Type};

/// What each type variable stands for. A row's variable stands for a record of the further entries.
pub type Bindings = Vec<(Name, Type)>;

impl Type {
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
