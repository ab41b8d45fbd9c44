//! Seeded inputs, drawn toward the places where programs go wrong.

use crate::signature::{Range, Shape, Signature};
use crate::term::Term;
use fastrand::Rng;

/// Each input draws its integers at one of these widths, so that they overflow together.
const WIDTHS: [u32; 10] = [2, 3, 4, 8, 16, 32, 32, 64, 64, 72];
const UNUSUAL_CHARACTERS: [char; 12] = [' ', '\n', '\t', '"', '\\', '0', 'A', 'z', 'é', 'İ', '語', '😀'];
/// How many inputs come before the full widths and lengths do.
const WARM_UP: usize = 20;
const KEPT_INPUTS: usize = 200;
/// The most items and constructors in one parameter, beyond `max_length`.
const SPARE_NODES: usize = 100;

pub struct Generator<'a> {
    signature: &'a Signature,
    max_length: usize,
    random: Rng,
    literals: Vec<i128>,
    /// Earlier inputs that met the precondition. Their neighbours are likely to meet it too.
    accepted: Vec<Vec<Term>>,
    drawn: usize,
    width: u32,
    room: usize,
    /// The numbers and lengths in this input so far, since parameters often have to agree.
    seen: Vec<i128>,
}

impl<'a> Generator<'a> {
    pub fn new(signature: &'a Signature, seed: u64, max_length: usize) -> Self {
        let literals = signature.literals.iter().filter_map(|text| text.parse().ok());
        let literals = literals.filter(|number| Range::default().contains(*number)).collect();
        let (random, accepted, seen) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        Self { signature, max_length, random, literals, accepted, drawn: 0, width: 0, room: 0, seen }
    }

    pub fn accept(&mut self, input: &[Term]) {
        if self.accepted.len() == KEPT_INPUTS {
            self.accepted.swap_remove(self.random.usize(..KEPT_INPUTS));
        }
        self.accepted.push(input.to_vec());
    }

    pub fn draw(&mut self) -> Vec<Term> {
        self.drawn += 1;
        self.width = WIDTHS[self.random.usize(..if self.drawn <= WARM_UP { 3 } else { WIDTHS.len() })];
        self.seen.clear();
        let inputs = &self.signature.inputs;
        if !self.accepted.is_empty() && !inputs.is_empty() && self.chance(25) {
            let mut input = self.accepted[self.random.usize(..self.accepted.len())].clone();
            let changed = self.random.usize(..inputs.len());
            input.iter().for_each(|term| self.remember(term));
            self.room = SPARE_NODES;
            self.change(inputs[changed].shape, inputs[changed].range, &mut input[changed]);
            return input;
        }
        let fresh = inputs.iter().map(|input| {
            self.room = self.random.usize(..=(self.max_length + SPARE_NODES).min(4 * self.drawn));
            self.term(input.shape, input.range)
        });
        fresh.collect()
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn remember(&mut self, term: &Term) {
        self.seen.extend(if term.items.is_empty() { term.small() } else { Some(term.items.len() as i128) });
        self.seen.retain(|number| Range::default().contains(*number));
        term.items.iter().for_each(|item| self.remember(item));
    }

    fn change(&mut self, shape: usize, range: Range, term: &mut Term) {
        let shapes = self.signature.item_shapes(shape, term);
        match self.signature.types[shape] {
            Shape::Seq { item } if term.items.len() < self.max_length && self.chance(50) => {
                let (place, item) = (self.random.usize(..=term.items.len()), self.term(item, range));
                term.items.insert(place, item);
            }
            _ if !shapes.is_empty() && self.chance(80) => {
                let place = self.random.usize(..shapes.len());
                self.change(shapes[place], range, &mut term.items[place]);
            }
            _ => *term = self.term(shape, range),
        }
    }

    fn term(&mut self, shape: usize, range: Range) -> Term {
        let signature = self.signature;
        match signature.types[shape] {
            Shape::Bool => Term::leaf(u8::from(self.random.bool())),
            Shape::Char => Term::leaf(u32::from(self.character())),
            Shape::Int(own) => {
                let number = self.integer(own.within(range));
                self.seen.push(number);
                Term::leaf(number)
            }
            Shape::Seq { item } => self.sequence(item, range),
            _ if self.room == 0
                && let Some(simplest) = signature.simplest(shape, range) =>
            {
                simplest
            }
            _ => {
                self.room = self.room.saturating_sub(1);
                let index = self.random.usize(..signature.constructors(shape).len());
                let fields = &signature.constructors(shape)[index].fields;
                Term::new(index, fields.iter().map(|field| self.term(field.shape, range)).collect())
            }
        }
    }

    fn sequence(&mut self, item: usize, range: Range) -> Term {
        let longest = self.max_length.min(self.room);
        let length = match self.known_number().and_then(|number| usize::try_from(number).ok()) {
            Some(known) if known <= longest && self.chance(30) => known,
            _ if self.chance(30) => self.random.usize(..=longest.min(3)),
            _ => self.random.usize(..=longest),
        };
        self.room -= length;
        let mut items: Vec<_> = (0..length).map(|_| self.term(item, range)).collect();
        // Few random sequences are sorted, and many preconditions want one that is.
        if self.chance(30) {
            items.sort_by_key(Term::small);
            if self.chance(50) {
                items.dedup();
            }
        }
        self.seen.push(items.len() as i128);
        Term::new(0, items)
    }

    fn known_number(&mut self) -> Option<i128> {
        let known = if self.chance(60) { &self.seen } else { &self.literals };
        self.random.choice(known).copied()
    }

    fn character(&mut self) -> char {
        let mentioned =
            self.random.choice(&self.literals).and_then(|number| char::from_u32((*number).try_into().ok()?));
        match mentioned.filter(|character| !character.is_control()) {
            Some(character) if self.chance(40) => character,
            _ if self.chance(60) => self.random.char('a'..='c'),
            _ if self.chance(50) => self.random.char(' '..='~'),
            _ => UNUSUAL_CHARACTERS[self.random.usize(..UNUSUAL_CHARACTERS.len())],
        }
    }

    fn integer(&mut self, range: Range) -> i128 {
        let half = 1_i128 << (self.width - 1);
        let nudge = [0, 0, 0, 1, -1, 2, -2][self.random.usize(..7)];
        let number = match self.random.u8(..100) {
            ..25 if let Some(known) = self.known_number() => known + nudge,
            25..40 => [half - 1, -half, 2 * half - 1][self.random.usize(..3)] + nudge,
            40..46 if let Some(edge) = self.random.choice([range.min, range.max]).flatten() => edge + nudge,
            46..70 => {
                let size = 1 << self.random.u32(..self.width);
                self.random.i128(-size..=size)
            }
            _ => self.random.i128(-half..half),
        };
        match (range.min, range.max) {
            _ if range.contains(number) => number,
            (Some(min), Some(max)) if min <= max && self.chance(70) => self.random.i128(min..=max),
            (Some(min), _) if number < min => range.nearest(min + number.abs()),
            (_, Some(max)) => range.nearest(max - number.abs()),
            _ => range.nearest(number),
        }
    }
}
