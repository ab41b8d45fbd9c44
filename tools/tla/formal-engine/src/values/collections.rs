//! The operations that build sets, functions and sequences.

use super::{ABSENT, Failure, Kind, Value, Values};

/// TLC goes through a larger set without building it. One that is only tested for membership is never built.
const MAX_ELEMENTS: usize = 5_000_000;

impl Values<'_> {
    fn can_build(&self, elements: Option<usize>) -> bool {
        let can_build = elements.is_some_and(|count| count <= MAX_ELEMENTS);
        if !can_build {
            self.fail(Failure::Unsupported("a set of more than five million elements"));
        }
        can_build
    }

    pub(super) fn range(&mut self, low: i64, high: i64) -> Value {
        if !self.can_build(Some((high - low + 1).max(0) as usize)) {
            return self.empty_set;
        }
        let items = Vec::from_iter((low..=high).map(|number| self.integer(number)));
        self.sorted_set(&items)
    }

    pub(super) fn union(&mut self, one: Value, other: Value) -> Value {
        let (mut long, mut short) = (self.elements(one), self.elements(other));
        if long.len() < short.len() {
            (long, short) = (short, long);
        }
        self.with_scratch(|values, merged| {
            for item in short {
                let (before, after) = match values.find(long, *item) {
                    Ok(index) => (index, index + 1),
                    Err(index) => (index, index),
                };
                merged.extend_from_slice(&long[..before]);
                merged.push(*item);
                long = &long[after..];
            }
            merged.extend_from_slice(long);
            values.sorted_set(merged)
        })
    }

    /// The elements of `set` that are in `other`, or those that are not.
    pub(super) fn restricted(&mut self, set: Value, other: Value, keeps_members: bool) -> Value {
        let (items, other) = (self.elements(set), self.elements(other));
        self.with_scratch(|values, kept| {
            if let ([only], false) = (other, keeps_members) {
                let Ok(index) = values.find(items, *only) else { return set };
                kept.extend(items[..index].iter().chain(&items[index + 1..]));
            } else {
                kept.extend(items.iter().filter(|item| values.find(other, **item).is_ok() == keeps_members));
            }
            values.sorted_set(kept)
        })
    }

    pub(super) fn flatten(&mut self, sets: Value) -> Value {
        self.with_scratch(|values, all| {
            values.elements(sets).iter().for_each(|set| all.extend(values.elements(*set)));
            values.set(all)
        })
    }

    pub(super) fn powerset(&mut self, set: Value) -> Value {
        let items = self.elements(set);
        if !self.can_build(1usize.checked_shl(items.len() as u32)) {
            return self.empty_set;
        }
        let subset =
            |bits: usize| Vec::from_iter((0..items.len()).filter(|at| bits >> at & 1 == 1).map(|at| items[at]));
        let mut subsets = Vec::from_iter((0..1 << items.len()).map(|bits| self.sorted_set(&subset(bits))));
        self.set(&mut subsets)
    }

    /// All functions on `domain` that take each key to an element of its own set.
    pub fn product(&mut self, domain: Value, sets: &[Value]) -> Value {
        let sets = Vec::from_iter(sets.iter().map(|set| self.elements(*set)));
        let count = sets.iter().try_fold(1usize, |count, set| count.checked_mul(set.len()));
        if sets.iter().any(|set| set.is_empty()) || !self.can_build(count) {
            return self.empty_set;
        }
        let mut items = vec![Value::NONE; sets.len()];
        let functions = Vec::from_iter((0..count.unwrap_or(0)).map(|mut number| {
            for (item, set) in items.iter_mut().zip(&sets).rev() {
                (*item, number) = (set[number % set.len()], number / set.len());
            }
            self.function(domain, &items)
        }));
        self.sorted_set(&functions)
    }

    pub(super) fn permutations(&mut self, set: Value) -> Value {
        let items = self.elements(set);
        let Some(count) = (1..=items.len()).try_fold(1usize, usize::checked_mul).filter(|it| *it <= MAX_ELEMENTS)
        else {
            self.can_build(None);
            return self.empty_set;
        };
        let mut functions = Vec::from_iter((0..count).map(|mut number| {
            let mut order = items.to_vec();
            for last in 1..order.len() {
                order.swap(last, number % (last + 1));
                number /= last + 1;
            }
            self.function(set, &order)
        }));
        self.set(&mut functions)
    }

    /// A key outside the domain changes nothing.
    pub(super) fn updated(&mut self, function: Value, key: Value, item: Value) -> Value {
        let (domain, items) = self.parts(function);
        let index = self.position(domain, key);
        if index == ABSENT || items[index as usize] == item {
            return function;
        }
        self.with_scratch(|values, copy| {
            copy.extend_from_slice(items);
            copy[index as usize] = item;
            values.function(domain, copy)
        })
    }

    /// `first @@ second`
    pub(super) fn merged(&mut self, first: Value, second: Value) -> Value {
        let [(own, own_items), (other, other_items)] = [first, second].map(|function| self.parts(function));
        let domain = self.operate(super::operators::Operator::Union, [own, other, Value::NONE]);
        self.with_scratch(|values, items| {
            let mut sides = [(own, own_items), (other, other_items)]
                .map(|(keys, items)| values.elements(keys).iter().zip(items).peekable());
            for key in values.elements(domain) {
                let [own, other] = sides.each_mut().map(|side| side.next_if(|(each, _)| *each == key));
                items.extend(own.or(other).map(|(_, item)| *item));
            }
            values.function(domain, items)
        })
    }

    pub(super) fn joined(&mut self, first: &[Value], second: &[Value]) -> Value {
        self.with_scratch(|values, items| {
            items.extend(first.iter().chain(second));
            values.tuple(items)
        })
    }

    pub(super) fn subsequence(&mut self, items: &[Value], first: i64, last: i64) -> Value {
        match (first > last, first >= 1 && last <= items.len() as i64) {
            (true, _) => self.tuple(&[]),
            (_, true) => self.tuple(&items[first as usize - 1..last as usize]),
            _ => self.error("a part beyond the end of a sequence"),
        }
    }

    /// The items of a sequence at a set of its indices.
    pub(super) fn picked(&mut self, sequence: Value, indices: Value) -> Value {
        let items = self.sequence(sequence);
        let at = |index: &Value| items.get(self.number(*index) as usize - 1).copied();
        let picked = Vec::from_iter(self.elements(indices).iter().filter_map(at));
        self.tuple(&picked)
    }

    /// `value` with each model value replaced by its image under the function `permutation`, if it has one.
    pub fn permuted(&mut self, value: Value, permutation: Value) -> Value {
        let all = |values: &mut Self, items: &[Value]| {
            Vec::from_iter(items.iter().map(|item| values.permuted(*item, permutation)))
        };
        match value.kind() {
            Kind::ModelValue => {
                let (domain, images) = self.parts(permutation);
                let index = self.elements(domain).iter().position(|each| *each == value);
                index.map_or(value, |index| images[index])
            }
            Kind::Set => self.remembered([value, permutation, super::mark(u8::MAX)], |values| {
                let mut items = all(values, values.elements(value));
                values.set(&mut items)
            }),
            Kind::Function => self.remembered([value, permutation, super::mark(u8::MAX)], |values| {
                let (domain, items) = values.parts(value);
                let (keys, items) = (all(values, values.elements(domain)), all(values, items));
                if keys == values.elements(domain) {
                    return values.function(domain, &items);
                }
                values.function_of_pairs(keys.into_iter().zip(items).collect())
            }),
            _ => value,
        }
    }
}
