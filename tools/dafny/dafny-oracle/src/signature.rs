//! A function's parameters and results, as tools/dafny/dafny/csharp describes them.

use crate::term::Term;
use serde::{Deserialize, Deserializer};

/// Generated integers stay below this in size, so that no arithmetic on them overflows.
pub const LARGEST: i128 = 1 << 125;

#[derive(Deserialize)]
pub struct Signature {
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    /// Other places name a type by its index here.
    pub types: Vec<Shape>,
    /// The numbers and characters that the function mentions.
    pub literals: Vec<String>,
}

#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub shape: usize,
    /// For a parameter: bounds on every integer within it.
    #[serde(flatten)]
    pub range: Range,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Bool,
    Char,
    Int(Range),
    Seq { item: usize },
    Tuple { constructors: Vec<Constructor> },
    Datatype { constructors: Vec<Constructor> },
}

#[derive(Deserialize)]
pub struct Constructor {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Range {
    #[serde(default, deserialize_with = "bound")]
    pub min: Option<i128>,
    #[serde(default, deserialize_with = "bound")]
    pub max: Option<i128>,
}

fn bound<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i128>, D::Error> {
    let clamped = |text: String| text.parse().unwrap_or(if text.starts_with('-') { i128::MIN } else { i128::MAX });
    Ok(Option::<String>::deserialize(deserializer)?.map(|text| clamped(text).clamp(-LARGEST, LARGEST)))
}

impl Range {
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.into_iter().chain(other.max).min() }
    }

    pub fn contains(self, number: i128) -> bool {
        self.min.unwrap_or(-LARGEST) <= number && number <= self.max.unwrap_or(LARGEST)
    }

    pub fn nearest(self, number: i128) -> i128 {
        number.max(self.min.unwrap_or(-LARGEST)).min(self.max.unwrap_or(LARGEST))
    }
}

impl Signature {
    pub fn constructors(&self, shape: usize) -> &[Constructor] {
        match &self.types[shape] {
            Shape::Tuple { constructors } | Shape::Datatype { constructors } => constructors,
            _ => &[],
        }
    }

    pub fn is_string(&self, shape: usize) -> bool {
        matches!(self.types[shape], Shape::Seq { item } if matches!(self.types[item], Shape::Char))
    }

    /// The type of each of a term's items.
    pub fn item_shapes(&self, shape: usize, term: &Term) -> Vec<usize> {
        match (&self.types[shape], self.constructors(shape).get(term.index())) {
            (Shape::Seq { item }, _) => vec![*item; term.items.len()],
            (_, Some(constructor)) => constructor.fields.iter().map(|field| field.shape).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether every integer in a term lies in `range`, and in its own type's.
    pub fn is_within(&self, shape: usize, range: Range, term: &Term) -> bool {
        if let Shape::Int(own) = self.types[shape] {
            return term.small().is_some_and(|number| own.within(range).contains(number));
        }
        self.item_shapes(shape, term)
            .into_iter()
            .zip(&term.items)
            .all(|(shape, item)| self.is_within(shape, range, item))
    }

    /// The least deep value of a type, and among those the first.
    pub fn simplest(&self, shape: usize, range: Range) -> Option<Term> {
        (0..=self.types.len()).find_map(|depth| self.simplest_within(shape, range, depth))
    }

    fn simplest_within(&self, shape: usize, range: Range, depth: usize) -> Option<Term> {
        match self.types[shape] {
            Shape::Bool | Shape::Seq { .. } => Some(Term::leaf(0)),
            Shape::Char => Some(Term::leaf(u32::from('a'))),
            Shape::Int(own) => Some(Term::leaf(own.within(range).nearest(0))),
            _ => self.constructors(shape).iter().enumerate().find_map(|(index, constructor)| {
                let field = |field: &Field| self.simplest_within(field.shape, range, depth.checked_sub(1)?);
                Some(Term::new(index, constructor.fields.iter().map(field).collect::<Option<_>>()?))
            }),
        }
    }

    /// How many inputs there are, if they are few.
    pub fn count_of_inputs(&self) -> Option<u64> {
        self.inputs.iter().try_fold(1, |all: u64, input| all.checked_mul(self.count(input.shape, input.range, &[])?))
    }

    fn count(&self, shape: usize, range: Range, enclosing: &[usize]) -> Option<u64> {
        match self.types[shape] {
            Shape::Bool => Some(2),
            Shape::Int(own) => u64::try_from((own.within(range).max? - own.within(range).min? + 1).max(0)).ok(),
            Shape::Char | Shape::Seq { .. } => None,
            _ if enclosing.contains(&shape) => None,
            _ => self.constructors(shape).iter().try_fold(0, |sum: u64, constructor| {
                let enclosing = [enclosing, &[shape]].concat();
                let times = |all: u64, field: &Field| all.checked_mul(self.count(field.shape, range, &enclosing)?);
                sum.checked_add(constructor.fields.iter().try_fold(1, times)?)
            }),
        }
    }
}
