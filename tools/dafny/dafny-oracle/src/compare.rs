//! Puts the same inputs to the oracle and to the program.

use crate::generate::Generator;
use crate::notation::Notation;
use crate::shrink::shrink;
use crate::signature::Signature;
use crate::term::Term;
use anyhow::{Context, Result, bail};
use diagnostics::text::{counted, grouped, shortened};
use std::collections::HashSet;

/// How many draws each sample may take before the generator gives up.
const DRAWS_PER_SAMPLE: u64 = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Results(Vec<Term>),
    /// It threw or panicked.
    Error(String),
    /// Its types cannot hold the input.
    Skip(String),
}

pub trait Sides {
    /// The verified results, or `None` for an input that does not meet the precondition.
    fn oracle(&mut self, input: &[Term]) -> Result<Option<Vec<Term>>>;
    fn program(&mut self, input: &[Term]) -> Result<Answer>;
}

pub struct Plan {
    pub cases: Vec<Vec<Term>>,
    pub samples: u64,
    pub seed: u64,
    pub max_length: usize,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub input: Vec<Term>,
    pub expected: Vec<Term>,
    pub actual: Answer,
}

/// How far a comparison got.
#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    /// Distinct generated inputs on which the two agreed.
    pub samples: u64,
    pub outside_precondition: u64,
    pub skipped: u64,
    pub first_skip: Option<String>,
    /// Whether the inputs were few, and each was tried.
    pub is_exhaustive: bool,
    /// The input at which they first differed, before shrinking.
    pub first_failure: Option<Vec<Term>>,
}

enum Trial {
    Agreed,
    OutsidePrecondition,
    Skipped(String),
    Differed(Mismatch),
}

pub struct Comparison<'a> {
    pub signature: &'a Signature,
    pub sides: &'a mut dyn Sides,
    pub tally: Tally,
}

impl Comparison<'_> {
    /// Fails if the plan could not be carried out.
    pub fn run(&mut self, plan: &Plan) -> Result<Option<Mismatch>> {
        let mut seen: HashSet<_> = HashSet::new();
        let mut generator = Generator::new(self.signature, plan.seed, plan.max_length);
        for (case, number) in plan.cases.iter().zip(1..) {
            let named = format!("case {number} ({})", self.shown(case));
            match self.trial(case)? {
                Trial::Agreed => self.tally.cases += 1,
                Trial::OutsidePrecondition => {
                    bail!("{named} does not meet the precondition, or the types' constraints")
                }
                Trial::Skipped(reason) => bail!("the program cannot take {named}: {reason}"),
                Trial::Differed(mismatch) => return Ok(Some(self.shrunk(mismatch))),
            }
            generator.accept(case);
        }
        let mut draws = 0..plan.samples.max(25) * DRAWS_PER_SAMPLE;
        let count_of_inputs = self.signature.count_of_inputs();
        while self.tally.samples < plan.samples && !self.tally.is_exhaustive && draws.next().is_some() {
            let input = generator.draw();
            if !self.is_in_range(&input) || !seen.insert(input.clone()) {
                continue;
            }
            match self.trial(&input)? {
                Trial::Agreed => {
                    self.tally.samples += 1;
                    generator.accept(&input);
                }
                Trial::OutsidePrecondition => self.tally.outside_precondition += 1,
                Trial::Skipped(reason) => {
                    self.tally.skipped += 1;
                    self.tally.first_skip.get_or_insert(reason);
                }
                Trial::Differed(mismatch) => return Ok(Some(self.shrunk(mismatch))),
            }
            self.tally.is_exhaustive = count_of_inputs == Some(seen.len() as u64);
        }
        let tally = &self.tally;
        if tally.samples < plan.samples && !(tally.is_exhaustive && tally.samples > 0) {
            bail!(
                "only {} of the {} could be found. {} did not meet the precondition, and the program could not take {}. \
                 Narrow `ranges`, list `cases` for the generator to vary, or lower `samples`.",
                grouped(tally.samples),
                counted(plan.samples, "sample"),
                counted(tally.outside_precondition, "other input"),
                grouped(tally.skipped),
            );
        }
        Ok(None)
    }

    /// A variation of a listed case may lie outside `ranges`, as the case may.
    fn is_in_range(&self, input: &[Term]) -> bool {
        let mut parameters = self.signature.inputs.iter().zip(input);
        parameters.all(|(field, term)| self.signature.is_within(field.shape, field.range, term))
    }

    fn shown(&self, input: &[Term]) -> String {
        shortened(&self.signature.write_fields(Notation::Dafny, &self.signature.inputs, input), 400)
    }

    fn trial(&mut self, input: &[Term]) -> Result<Trial> {
        let expected = self.sides.oracle(input).with_context(|| format!("on {}", self.shown(input)))?;
        let Some(expected) = expected else { return Ok(Trial::OutsidePrecondition) };
        Ok(match self.sides.program(input).with_context(|| format!("on {}", self.shown(input)))? {
            Answer::Results(results) if results == expected => Trial::Agreed,
            Answer::Skip(reason) => Trial::Skipped(reason),
            actual => Trial::Differed(Mismatch { input: input.to_vec(), expected, actual }),
        })
    }

    fn shrunk(&mut self, mut mismatch: Mismatch) -> Mismatch {
        self.tally.first_failure = Some(mismatch.input.clone());
        shrink(self.signature, mismatch.input.clone(), |input| {
            let Trial::Differed(simpler) = self.trial(input).ok()? else { return Some(false) };
            mismatch = simpler;
            Some(true)
        });
        mismatch
    }
}

impl Mismatch {
    /// The width of a wrap-around that would explain the first integers that differ.
    pub fn overflow_width(&self) -> Option<u32> {
        fn first_gap(expected: &[Term], actual: &[Term]) -> Option<i128> {
            let (one, other) = expected.iter().zip(actual).find(|(one, other)| one != other)?;
            match one.number == other.number {
                true => first_gap(&one.items, &other.items),
                false => one.small()?.checked_sub(other.small()?),
            }
        }
        let Answer::Results(actual) = &self.actual else { return None };
        let zeros = first_gap(&self.expected, actual)?.trailing_zeros();
        // A sum that wraps and is then halved is off by one bit less.
        [64, 32, 16].into_iter().find(|width| (width - 1..=*width).contains(&zeros) || (*width > 16 && zeros > *width))
    }
}
