//! The operators that evaluate all their operands.

use super::{ABSENT, Kind, Value, Values, mark};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Operator {
    Not,
    Equal,
    Less,
    AtMost,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    /// A value, and the least and the most that it may be.
    Between,
    Cardinality,
    Domain,
    Apply,
    HasKey,
    Length,
    Head,
    Member,
    /// These are false of a model value, and fail on any other value that is not of their kind.
    IsInteger,
    IsText,
    IsFunction,
    IsRecord,
    IsSequence,
    /// These have no value, and stand only where membership is tested.
    Naturals,
    Integers,
    Strings,
    Sequences,
    Subsequence,
    /// The results of this one and all below are remembered.
    Update,
    Range,
    Subset,
    Union,
    Intersection,
    Difference,
    Flatten,
    Powerset,
    Functions,
    Permutations,
    Tail,
    Append,
    Concatenate,
    Pick,
    Single,
    Merge,
}

impl Operator {
    pub fn is_remembered(self) -> bool {
        self >= Self::Update
    }

    pub fn is_test(self) -> bool {
        use Operator::*;
        matches!(self, Not | Equal | Less | AtMost | Between | HasKey | Member | Subset)
            || (IsInteger..=IsSequence).contains(&self)
    }
}

impl Values<'_> {
    /// The operands that the operator lacks must be [`Value::NONE`].
    #[inline]
    pub fn operate(&mut self, operator: Operator, operands: [Value; 3]) -> Value {
        if !operator.is_remembered() {
            return self.compute(operator, operands);
        }
        let third = if operator == Operator::Update { operands[2] } else { mark(operator as u8) };
        self.remembered([operands[0], operands[1], third], |values| values.build(operator, operands))
    }

    fn compute(&mut self, operator: Operator, [first, second, third]: [Value; 3]) -> Value {
        use Operator::*;
        match operator {
            Not => Value::of(!self.truth(first)),
            Equal => Value::of(self.equal(first, second)),
            Less => Value::of(self.number(first) < self.number(second)),
            AtMost => Value::of(self.number(first) <= self.number(second)),
            Add | Subtract | Multiply | Divide | Remainder | Power => {
                match arithmetic(operator, self.number(first), self.number(second)) {
                    Some(number) => self.integer(number),
                    None => self.error("arithmetic that has no result"),
                }
            }
            Between => {
                let range = self.number(second)..=self.number(third);
                Value::of(!range.is_empty() && !first.is_untyped_model_value() && range.contains(&self.number(first)))
            }
            Cardinality => Value::small(self.elements(first).len() as i32),
            Domain => self.parts(first).0,
            Apply => {
                let (domain, items) = self.parts(first);
                let item = items.get(self.position(domain, second) as usize);
                item.copied().unwrap_or_else(|| self.error("a function outside its domain"))
            }
            HasKey => Value::of(self.position(self.parts(first).0, second) != ABSENT),
            Length => Value::small(self.sequence(first).len() as i32),
            Head => self.sequence(first).first().copied().unwrap_or_else(|| self.error("the head of <<>>")),
            Member => Value::of(self.position(second, first) != ABSENT),
            IsInteger => self.is_of_kind(first, first.kind() == Kind::Integer),
            IsText => self.is_of_kind(first, first.kind() == Kind::Text),
            IsFunction => self.is_of_kind(first, first.kind() == Kind::Function),
            IsRecord => self.is_of_kind(first, self.is_record(first)),
            IsSequence => self.is_of_kind(first, self.is_sequence(first)),
            Subsequence => self.subsequence(self.sequence(first), self.number(second), self.number(third)),
            _ => self.error("the elements of an infinite set"),
        }
    }

    fn is_of_kind(&self, value: Value, is_of_kind: bool) -> Value {
        if !is_of_kind && !value.is_untyped_model_value() {
            self.error("a test of whether a value is in a set of another kind");
        }
        Value::of(is_of_kind)
    }

    #[inline(never)]
    fn build(&mut self, operator: Operator, [first, second, third]: [Value; 3]) -> Value {
        use Operator::*;
        match operator {
            Update => self.updated(first, second, third),
            Range => self.range(self.number(first), self.number(second)),
            Subset => {
                let all = self.elements(second);
                Value::of(self.elements(first).iter().all(|item| self.find(all, *item).is_ok()))
            }
            Union => self.union(first, second),
            Intersection | Difference => self.restricted(first, second, operator == Intersection),
            Flatten => self.flatten(first),
            Powerset => self.powerset(first),
            Functions => self.product(first, &vec![second; self.elements(first).len()]),
            Permutations => self.permutations(first),
            Tail => match self.sequence(first) {
                [_, rest @ ..] => self.tuple(rest),
                [] => self.error("the tail of <<>>"),
            },
            Append => self.joined(self.sequence(first), &[second]),
            Concatenate => self.joined(self.sequence(first), self.sequence(second)),
            Pick => self.picked(first, second),
            Single => {
                let domain = self.sorted_set(&[first]);
                self.function(domain, &[second])
            }
            _ => self.merged(first, second),
        }
    }
}

/// The operands have 32 bits.
fn arithmetic(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => Some(left + right),
        Operator::Subtract => Some(left - right),
        Operator::Multiply => Some(left * right),
        Operator::Divide => (left * right.signum()).checked_div_euclid(right.abs()),
        Operator::Remainder => (right > 0).then(|| left.rem_euclid(right)),
        _ => left.checked_pow(u32::try_from(right).ok()?).filter(|_| (left, right) != (0, 0)),
    }
}
