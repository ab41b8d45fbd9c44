//! The one form of every value, which only its type makes sense of.

use std::fmt;

/// An integer, a Boolean or a character is a number. A sequence is its items. A datatype's value has its constructor's
/// index and its fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    /// In decimal, of any size.
    pub number: String,
    pub items: Vec<Term>,
}

impl Term {
    pub fn new(number: impl fmt::Display, items: Vec<Self>) -> Self {
        Self { number: number.to_string(), items }
    }

    pub fn leaf(number: impl fmt::Display) -> Self {
        Self::new(number, Vec::new())
    }

    /// The number, if it fits.
    pub fn small(&self) -> Option<i128> {
        self.number.parse().ok()
    }

    pub fn index(&self) -> usize {
        self.number.parse().unwrap_or(usize::MAX)
    }

    /// Reads what [`fmt::Display`] writes, which is also what the oracle speaks.
    pub fn parse(text: &str) -> Option<Self> {
        fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Term> {
            let (number, count) = (words.next()?, words.next()?.parse().ok()?);
            Some(Term::new(number, (0..count).map(|_: usize| read(words)).collect::<Option<_>>()?))
        }
        let mut words = text.split_ascii_whitespace();
        read(&mut words).filter(|_| words.next().is_none())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.number, self.items.len())?;
        self.items.iter().try_for_each(|item| write!(f, " {item}"))
    }
}
