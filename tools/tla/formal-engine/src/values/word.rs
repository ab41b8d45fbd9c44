//! A value is one word. Compound values are interned, so two values are equal exactly when their words are.

/// The low bit marks an integer of 31 bits. Otherwise the low three give the kind. An atom has its token in the high
/// bits, and any other value its place in the store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub u32);

pub const TAG_MASK: u32 = 7;
pub const SET: u32 = 0;
pub const FUNCTION: u32 = 2;
pub const ATOM: u32 = 4;
pub const WIDE_INTEGER: u32 = 6;

/// The bits that tell an atom's kind and, for a typed model value, its type.
pub const SORT_MASK: u32 = (1 << TOKEN_SHIFT) - 1;
pub const UNTYPED_MODEL_VALUE: u32 = ATOM | 2 << 3;
const TEXT: u32 = ATOM | 1 << 3;
const TYPE_SHIFT: u32 = 5;
const TOKEN_SHIFT: u32 = 12;
pub const MAX_TOKEN: u32 = u32::MAX >> TOKEN_SHIFT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// TLC puts these before all else.
    ModelValue,
    Boolean,
    Integer,
    Text,
    Set,
    Function,
}

impl Value {
    /// No value has this word, so a zeroed cache is empty.
    pub const NONE: Self = Self(0);
    pub const FALSE: Self = Self(ATOM);
    pub const TRUE: Self = Self(ATOM | 1 << TOKEN_SHIFT);

    pub const fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    /// It must fit 31 bits.
    pub const fn small(number: i32) -> Self {
        Self((number << 1 | 1) as u32)
    }

    /// TLC orders strings and model values by their tokens, which it hands out as it meets them.
    pub fn text(token: u32) -> Self {
        Self(TEXT | token << TOKEN_SHIFT)
    }

    /// `letter` is 0 for one with no type.
    pub fn model_value(token: u32, letter: u32) -> Self {
        Self(UNTYPED_MODEL_VALUE | (letter & 0x7f) << TYPE_SHIFT | token << TOKEN_SHIFT)
    }

    pub fn token(self) -> u32 {
        self.0 >> TOKEN_SHIFT
    }

    pub fn letter(self) -> u32 {
        (self.0 & SORT_MASK) >> TYPE_SHIFT
    }

    pub fn is_small(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_compound(self) -> bool {
        self.0 & (TAG_MASK & !FUNCTION) == SET
    }

    pub fn tag(self) -> u32 {
        self.0 & TAG_MASK
    }

    pub fn is_untyped_model_value(self) -> bool {
        self.0 & SORT_MASK == UNTYPED_MODEL_VALUE
    }

    pub fn kind(self) -> Kind {
        match self.tag() {
            SET => Kind::Set,
            FUNCTION => Kind::Function,
            ATOM => [Kind::Boolean, Kind::Text, Kind::ModelValue, Kind::ModelValue][(self.0 >> 3 & 3) as usize],
            _ => Kind::Integer,
        }
    }
}

/// An odd number with no pattern in its bits, for hashing by multiplication.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A bijection that scatters its input: the finaliser of SplitMix64.
pub const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// An odd multiplier for the word at `index` of a key. The high bits of the sum of the products are a good hash.
pub const fn weight(index: usize) -> u64 {
    mix(index as u64 + 1) | 1
}

pub fn pair(low: Value, high: Value) -> u64 {
    u64::from(low.0) | u64::from(high.0) << 32
}

/// Its terms are independent of each other, so a processor computes several at once.
pub fn fingerprint(words: &[Value]) -> u64 {
    let (pairs, rest) = words.as_chunks::<2>();
    let mut salt = GOLDEN;
    let mut sum = rest.first().map_or(0, |last| mix(u64::from(last.0) ^ salt));
    for [low, high] in pairs {
        salt = salt.wrapping_add(GOLDEN);
        sum = sum.wrapping_add(mix(pair(*low, *high) ^ salt));
    }
    sum
}
