//! TLC's order of values. To compare unlike values is an error, as it is in TLC.

use super::word::{GOLDEN, pair};
use super::{Kind, ORDER_BITS, Value, Values};
use std::cmp::Ordering;

const UNLIKE: &str = "a comparison of unlike values";
/// Up to here, looking for an equal word is quicker than ordering.
const SHORT: usize = 32;

impl Values<'_> {
    /// Even where it fails this is a total order, so that sorting stays safe.
    #[inline]
    pub fn compare(&self, one: Value, other: Value) -> Ordering {
        if one == other || (one.is_small() && other.is_small()) {
            return (one.0 as i32).cmp(&(other.0 as i32));
        }
        if !(one.is_compound() && other.is_compound()) {
            return self.compare_distinct(one, other);
        }
        let (ascending, descending) = (pair(one, other), pair(other, one));
        let known = &self.orders[(ascending.min(descending).wrapping_mul(GOLDEN) >> (64 - ORDER_BITS)) as usize];
        if known.get() == ascending || known.get() == descending {
            return if known.get() == ascending { Ordering::Less } else { Ordering::Greater };
        }
        let order = self.compare_distinct(one, other);
        // That a record may be compared with a sequence depends on which comes first.
        if !self.has_failed() && self.is_sequence(one) == self.is_sequence(other) {
            known.set(if order.is_lt() { ascending } else { descending });
        }
        order
    }

    fn compare_distinct(&self, one: Value, other: Value) -> Ordering {
        match (one.kind(), other.kind()) {
            (Kind::Function, Kind::Function) => self.compare_functions(one, other),
            (Kind::Set, Kind::Set) => {
                let (one, other) = (self.store.items(one), self.store.items(other));
                one.len().cmp(&other.len()).then_with(|| self.compare_items(one, other))
            }
            (Kind::Integer, Kind::Integer) => self.number(one).cmp(&self.number(other)),
            (left, right) => {
                let has_same_sort = left == right && one.letter() == other.letter();
                if !(has_same_sort || one.is_untyped_model_value() || other.is_untyped_model_value()) {
                    self.error(UNLIKE);
                }
                left.cmp(&right).then(one.0.cmp(&other.0))
            }
        }
    }

    pub fn compare_items(&self, one: &[Value], other: &[Value]) -> Ordering {
        let difference = one.iter().zip(other).find(|(one, other)| one != other);
        difference.map_or(Ordering::Equal, |(one, other)| self.compare(*one, *other))
    }

    fn compare_functions(&self, one: Value, other: Value) -> Ordering {
        let ((domain, items), (other_domain, other_items)) = (self.parts(one), self.parts(other));
        if domain == other_domain {
            return self.compare_items(items, other_items);
        }
        if !items.is_empty() && !other_items.is_empty() && self.is_sequence(other) && self.is_record(one) {
            self.error(UNLIKE);
        }
        items.len().cmp(&other_items.len()).then_with(|| {
            let (keys, other_keys) = (self.elements(domain), self.elements(other_domain));
            let shared = keys.iter().zip(other_keys).take_while(|(one, other)| one == other).count();
            let before = if self.orders_by_domain { 0 } else { shared };
            self.compare_items(&items[..before], &other_items[..before])
                .then_with(|| self.compare(keys[shared], other_keys[shared]))
        })
    }

    pub fn is_record(&self, value: Value) -> bool {
        value.kind() == Kind::Function
            && self.elements(self.parts(value).0).first().is_none_or(|key| key.kind() == Kind::Text)
    }

    pub fn equal(&self, one: Value, other: Value) -> bool {
        self.compare(one, other).is_eq()
    }

    /// Where `item` is among sorted `items`, or where it would go.
    pub fn find(&self, items: &[Value], item: Value) -> Result<usize, usize> {
        let found = (items.len() <= SHORT).then(|| items.iter().position(|each| *each == item)).flatten();
        found.map_or_else(|| items.binary_search_by(|each| self.compare(item, *each).reverse()), Ok)
    }
}
