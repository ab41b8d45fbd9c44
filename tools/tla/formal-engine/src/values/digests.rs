//! Digests of what a state holds, whatever its words. `Wire.java` computes the same of TLC's states.
//!
//! Under a symmetry there is one for each permutation, and no permuted value is ever built.

use super::word::{GOLDEN, mix, weight};
use super::{Kind, Value, Values, wire};

const MAX_CACHED_DIGESTS: usize = 1 << 18;

pub struct Digests {
    /// [`Value::NONE`] stands for the identity.
    permutations: Vec<Value>,
    /// The value whose digests are in each row.
    cached: Vec<Value>,
    rows: Vec<u64>,
    /// The last state, which the next is likely to resemble, and its digest under each permutation.
    last: Vec<Value>,
    totals: Vec<u64>,
}

fn tagged(kind: i32, bits: u64) -> u64 {
    mix(bits.wrapping_add((kind as u64 + 1).wrapping_mul(GOLDEN)))
}

impl Digests {
    /// With the identity, `permutations` must be a group.
    pub fn new(variables: usize, permutations: &[Value]) -> Self {
        let permutations = [&[Value::NONE], permutations].concat();
        let rows = (MAX_CACHED_DIGESTS / permutations.len()).clamp(1024, 1 << 14);
        Self {
            cached: vec![Value::NONE; rows],
            rows: vec![0; rows * permutations.len()],
            last: vec![Value::NONE; variables],
            totals: vec![0; permutations.len()],
            permutations,
        }
    }

    /// The same for all states that the permutations take to each other.
    pub fn of(&mut self, values: &mut Values<'_>, state: &[Value]) -> u64 {
        for (variable, value) in state.iter().enumerate() {
            let old = std::mem::replace(&mut self.last[variable], *value);
            if old != *value {
                let weight = weight(variable);
                self.add(values, *value, weight);
                if old != Value::NONE {
                    self.add(values, old, weight.wrapping_neg());
                }
            }
        }
        self.totals.iter().fold(0, |sum, total| sum.wrapping_add(mix(*total)))
    }

    fn add(&mut self, values: &mut Values<'_>, value: Value, weight: u64) {
        let row = self.row(values, value);
        for (total, digest) in self.totals.iter_mut().zip(&self.rows[row..]) {
            *total = total.wrapping_add(digest.wrapping_mul(weight));
        }
    }

    /// Where the value's digests start. They stay there only until the next call.
    #[inline]
    fn row(&mut self, values: &mut Values<'_>, value: Value) -> usize {
        let place = (((u64::from(value.0).wrapping_mul(GOLDEN) >> 32) * self.cached.len() as u64) >> 32) as usize;
        let start = place * self.permutations.len();
        if self.cached[place] != value {
            let digests = self.compute(values, value);
            self.rows[start..][..digests.len()].copy_from_slice(&digests);
            self.cached[place] = value;
        }
        start
    }

    fn compute(&mut self, values: &mut Values<'_>, value: Value) -> Vec<u64> {
        let mut sums = vec![0u64; self.permutations.len()];
        let kind = match value.kind() {
            Kind::Integer => return vec![tagged(wire::INTEGER, values.number(value) as u64); sums.len()],
            Kind::Boolean => return vec![tagged(wire::BOOLEAN, value.token().into()); sums.len()],
            Kind::Text => return vec![tagged(wire::TEXT, value.token().into()); sums.len()],
            Kind::ModelValue => {
                for (sum, permutation) in sums.iter_mut().zip(&self.permutations) {
                    let image = if *permutation == Value::NONE { value } else { values.permuted(value, *permutation) };
                    *sum = image.token().into();
                }
                wire::MODEL_VALUE
            }
            Kind::Set => {
                for item in values.elements(value) {
                    let row = self.row(values, *item);
                    sums.iter_mut().zip(&self.rows[row..]).for_each(|(sum, item)| *sum = sum.wrapping_add(*item));
                }
                wire::SET
            }
            Kind::Function => {
                let ((domain, items), mut keys) = (values.parts(value), sums.clone());
                for (key, item) in values.elements(domain).iter().zip(items) {
                    let row = self.row(values, *key);
                    keys.copy_from_slice(&self.rows[row..][..sums.len()]);
                    let row = self.row(values, *item);
                    for ((sum, key), item) in sums.iter_mut().zip(&keys).zip(&self.rows[row..]) {
                        *sum = sum.wrapping_add(mix(key.wrapping_mul(GOLDEN).wrapping_add(*item)));
                    }
                }
                wire::FUNCTION
            }
        };
        sums.iter_mut().for_each(|sum| *sum = tagged(kind, *sum));
        sums
    }
}
