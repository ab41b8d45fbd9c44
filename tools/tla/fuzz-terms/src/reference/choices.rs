//! What the language leaves open: the witness of a `CHOOSE`, the arm of a `CASE`, and the order of a set's fold.

use super::{Evaluator, FUEL};
use crate::definitions::Definitions;
use crate::random::Random;
use crate::term::Term;
use model_values::value::Value;
use std::collections::BTreeSet;

/// For trying the choices in order, and again for trying them at random.
const SEARCH_FUEL: u64 = 5 * FUEL;

#[derive(Default)]
pub struct Choices {
    /// Each choice that is or was made, and how many there were to choose from.
    path: Vec<(usize, usize)>,
    made: usize,
    /// Makes the choices beyond `path`. Without it they are the first.
    random: Option<Random>,
    chosen: Vec<(Vec<Value>, usize)>,
}

impl Choices {
    pub fn were_met(&self) -> bool {
        self.made > 0
    }

    pub fn any(&mut self, count: usize) -> usize {
        if count == 1 {
            return 0;
        }
        if self.made == self.path.len() {
            self.path.push((self.random.as_mut().map_or(0, |random| random.below(count)), count));
        }
        self.made += 1;
        self.path[self.made - 1].0
    }

    /// The same witnesses always give the same choice.
    pub fn consistent(&mut self, mut witnesses: Vec<Value>) -> Option<Value> {
        if witnesses.len() < 2 {
            return witnesses.pop();
        }
        let earlier = self.chosen.iter().find(|(each, _)| *each == witnesses).map(|(_, index)| *index);
        let index = earlier.unwrap_or_else(|| {
            let index = self.any(witnesses.len());
            self.chosen.push((witnesses.clone(), index));
            index
        });
        Some(witnesses.swap_remove(index))
    }

    /// The choices that come after these, if any do.
    fn following(mut self) -> Option<Self> {
        while let Some((index, count)) = self.path.pop() {
            if index + 1 < count {
                self.path.push((index + 1, count));
                return Some(Self { path: self.path, ..Self::default() });
            }
        }
        None
    }
}

/// The values that a term may have.
#[derive(Debug, Default)]
pub struct Alternatives {
    pub values: BTreeSet<Value>,
    /// Whether some choices leave it without a value.
    pub may_stop: bool,
    pub is_exhaustive: bool,
}

impl Alternatives {
    pub fn of(term: &Term, definitions: &Definitions) -> Self {
        let mut found = Self::default();
        let mut attempt = |choices, fuel: &mut u64| {
            let mut evaluator = Evaluator::new(definitions, choices);
            match evaluator.whole(term) {
                Ok(value) => drop(found.values.insert(value)),
                Err(_) => found.may_stop = true,
            }
            *fuel = fuel.saturating_sub(FUEL - evaluator.fuel + 1);
            evaluator.choices
        };
        let (mut next, mut fuel) = (Some(Choices::default()), SEARCH_FUEL);
        while let Some(choices) = next.take_if(|_| fuel > 0) {
            next = attempt(choices, &mut fuel).following();
        }
        // The search in order varies only the last choices.
        let mut fuel = if next.is_some() { SEARCH_FUEL } else { 0 };
        while fuel > 0 {
            attempt(Choices { random: Some(Random::new(0, fuel)), ..Choices::default() }, &mut fuel);
        }
        found.is_exhaustive = next.is_none();
        found
    }

    /// Whether the term can have no value but these. One value from every sample counts as that.
    pub fn are_all(&self) -> bool {
        !self.may_stop && (self.is_exhaustive || self.values.len() == 1)
    }
}
