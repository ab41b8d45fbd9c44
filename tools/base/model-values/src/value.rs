//! The one value type of counterexamples, in TLA+ notation and in ITF.

use num_bigint::Sign;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::cmp::Ordering;
use std::fmt;
use std::mem::take;

pub use num_bigint::BigInt;

/// Reading and printing an integer take time that grows with the square of this.
pub const MAX_DIGITS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// An integer that does not fit in `Int`. [`Value::integer`] and `From` pick between the two.
    BigInt(BigInt),
    Str(String),
    /// A model value: a name that equals only itself.
    Model(String),
    Seq(Vec<Value>),
    /// ITF's `#tup`. In TLA+ it is a sequence, but typed checkers and their clients tell the two apart.
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Record(Vec<(String, Value)>),
    Map(Vec<(Value, Value)>),
    /// What the checker printed for a value that has no finite form, such as `Nat`.
    Unserializable(String),
}

impl Value {
    /// Orders sets, fields and keys, so that equal values look the same however the checker listed them.
    pub fn normalized(mut self) -> Self {
        self.normalize();
        self
    }

    fn normalize(&mut self) {
        match self {
            Self::Seq(items) | Self::Tuple(items) => items.iter_mut().for_each(Self::normalize),
            Self::Set(items) => {
                items.iter_mut().for_each(Self::normalize);
                items.sort_unstable();
                items.dedup();
            }
            Self::Record(fields) => {
                fields.iter_mut().for_each(|(_, value)| value.normalize());
                fields.sort_unstable();
            }
            Self::Map(pairs) => {
                pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(Self::normalize);
                pairs.sort_unstable();
            }
            _ => {}
        }
    }

    /// The one form of all values that TLA+ holds equal, so that `==` is its equality.
    ///
    /// A tuple, a function on `1..n` and every empty function become a sequence, and a function on strings a record.
    /// A model value becomes a string, as in ITF.
    pub fn canonical(mut self) -> Self {
        self.canonicalize();
        self
    }

    pub fn canonicalize(&mut self) {
        match self {
            Self::Model(name) => *self = Self::Str(take(name)),
            Self::Seq(items) => items.iter_mut().for_each(Self::canonicalize),
            Self::Tuple(items) => *self = Self::Seq(take(items)).canonical(),
            Self::Set(items) => {
                items.iter_mut().for_each(Self::canonicalize);
                items.sort_unstable();
                items.dedup();
            }
            Self::Record(fields) if fields.is_empty() => *self = Self::Seq(Vec::new()),
            Self::Record(fields) => {
                fields.iter_mut().for_each(|(_, value)| value.canonicalize());
                fields.sort_unstable();
            }
            Self::Map(pairs) => {
                pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(Self::canonicalize);
                pairs.sort_unstable();
                pairs.dedup();
                *self = Self::function(take(pairs));
            }
            _ => {}
        }
    }

    fn function(sorted: Vec<(Self, Self)>) -> Self {
        if sorted.iter().zip(1..).all(|((key, _), index)| *key == Self::Int(index)) {
            return Self::Seq(sorted.into_iter().map(|(_, value)| value).collect());
        }
        if !sorted.iter().all(|(key, _)| matches!(key, Self::Str(_))) {
            return Self::Map(sorted);
        }
        let field = |(key, value)| if let Self::Str(name) = key { Some((name, value)) } else { None };
        Self::Record(sorted.into_iter().filter_map(field).collect())
    }

    /// Reads an optional `-` and up to [`MAX_DIGITS`] decimal digits.
    pub fn integer(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        (digits.len() <= MAX_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
        text.parse().map(Self::Int).or_else(|_| text.parse().map(Self::BigInt)).ok()
    }

    /// The order of values of different kinds.
    fn rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::BigInt(number) if number.sign() == Sign::Minus => 1,
            Self::Int(_) => 2,
            Self::BigInt(_) => 3,
            Self::Str(_) => 4,
            Self::Model(_) => 5,
            Self::Seq(_) => 6,
            Self::Tuple(_) => 7,
            Self::Set(_) => 8,
            Self::Record(_) => 9,
            Self::Map(_) => 10,
            Self::Unserializable(_) => 11,
        }
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        i64::try_from(&number).map_or(Self::BigInt(number), Self::Int)
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        use Value::*;
        match (self, other) {
            (Bool(one), Bool(other)) => one.cmp(other),
            (Int(one), Int(other)) => one.cmp(other),
            (BigInt(one), BigInt(other)) => one.cmp(other),
            (Str(one), Str(other)) | (Model(one), Model(other)) | (Unserializable(one), Unserializable(other)) => {
                one.cmp(other)
            }
            (Seq(one), Seq(other)) | (Tuple(one), Tuple(other)) | (Set(one), Set(other)) => one.cmp(other),
            (Record(one), Record(other)) => one.cmp(other),
            (Map(one), Map(other)) => one.cmp(other),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn write_list<T>(
    f: &mut fmt::Formatter<'_>,
    [open, separator, close]: [&str; 3],
    items: &[T],
    write_item: impl Fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { separator })?;
        write_item(item, f)?;
    }
    f.write_str(close)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => f.write_str(if *value { "TRUE" } else { "FALSE" }),
            Self::Int(value) => write!(f, "{value}"),
            Self::Str(text) => {
                let escapes =
                    [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r"), ("\x0c", "\\f")];
                write!(f, "\"{}\"", escapes.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to)))
            }
            Self::BigInt(value) => write!(f, "{value}"),
            Self::Model(text) | Self::Unserializable(text) => f.write_str(text),
            Self::Seq(items) | Self::Tuple(items) => write_list(f, ["<<", ", ", ">>"], items, fmt::Display::fmt),
            Self::Set(items) => write_list(f, ["{", ", ", "}"], items, fmt::Display::fmt),
            Self::Record(fields) => write_list(f, ["[", ", ", "]"], fields, |(k, v), f| write!(f, "{k} |-> {v}")),
            Self::Map(pairs) => write_list(f, ["(", " @@ ", ")"], pairs, |(k, v), f| write!(f, "{k} :> {v}")),
        }
    }
}

/// How model values are written. ITF has no form for them.
#[derive(Clone, Copy)]
pub enum ModelValues {
    /// As strings, which every ITF reader understands.
    AsStrings,
    /// As `{"#model": name}`, for our own pages.
    Tagged,
}

/// Serializes a value as ITF.
pub struct Itf<'a>(pub &'a Value, pub ModelValues);

/// Serializes what a closure iterates over, without collecting it.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn tagged<S: Serializer>(serializer: S, tag: &str, content: impl Serialize) -> Result<S::Ok, S::Error> {
    let mut object = serializer.serialize_map(Some(1))?;
    object.serialize_entry(tag, &content)?;
    object.end()
}

impl Serialize for Itf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let itf = |value| Itf(value, self.1);
        match self.0 {
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(value) => tagged(serializer, "#bigint", value.to_string()),
            Value::BigInt(value) => tagged(serializer, "#bigint", value.to_string()),
            Value::Model(name) if matches!(self.1, ModelValues::Tagged) => tagged(serializer, "#model", name),
            Value::Str(text) | Value::Model(text) => serializer.serialize_str(text),
            Value::Seq(items) => serializer.collect_seq(items.iter().map(itf)),
            Value::Tuple(items) => tagged(serializer, "#tup", Each(|| items.iter().map(itf))),
            Value::Set(items) => tagged(serializer, "#set", Each(|| items.iter().map(itf))),
            // ITF reserves field names that start with `#`.
            Value::Record(fields) if fields.iter().any(|(name, _)| name.starts_with('#')) => {
                tagged(serializer, "#map", Each(|| fields.iter().map(|(name, value)| (name, itf(value)))))
            }
            Value::Record(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, itf(value)))),
            Value::Map(pairs) => tagged(serializer, "#map", Each(|| pairs.iter().map(|(k, v)| (itf(k), itf(v))))),
            Value::Unserializable(text) => tagged(serializer, "#unserializable", text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Value::*, *};
    use serde_json::json;

    fn itf(value: &Value) -> serde_json::Value {
        serde_json::to_value(Itf(value, ModelValues::AsStrings)).unwrap()
    }

    #[test]
    fn every_kind_has_its_itf_form() {
        let value = Record(vec![
            ("a".into(), Seq(vec![Bool(true), Int(-3), Str("s".into())])),
            ("b".into(), Map(vec![(Model("w1".into()), Set(vec![Unserializable("Nat".into())]))])),
        ]);
        let expected = json!({
            "a": [true, {"#bigint": "-3"}, "s"],
            "b": {"#map": [["w1", {"#set": [{"#unserializable": "Nat"}]}]]},
        });
        assert_eq!(itf(&value), expected);
    }

    #[test]
    fn a_field_cannot_pose_as_a_tag() {
        assert_eq!(itf(&Record(vec![("#set".into(), Bool(true))])), json!({"#map": [["#set", true]]}));
    }

    #[test]
    fn the_forms_of_one_function_are_equal_and_no_others() {
        let (a, b) = (|| Str("a".into()), || Model("b".into()));
        let groups = [
            vec![Seq(vec![]), Tuple(vec![]), Record(vec![]), Map(vec![])],
            vec![Set(vec![])],
            vec![Seq(vec![a(), b()]), Tuple(vec![a(), b()]), Map(vec![(Int(2), b()), (Int(1), a()), (Int(1), a())])],
            vec![Map(vec![(Int(0), a()), (Int(1), b())])],
            vec![Record(vec![("b".into(), a())]), Map(vec![(b(), a())])],
            vec![Map(vec![(b(), a()), (b(), b())])],
        ];
        let all = || groups.iter().enumerate().flat_map(|(group, values)| values.iter().map(move |each| (group, each)));
        for ((one_group, one), (other_group, other)) in all().flat_map(|one| all().map(move |other| (one, other))) {
            assert_eq!(one.clone().canonical() == other.clone().canonical(), one_group == other_group, "{one} {other}");
        }
    }

    #[test]
    fn an_integer_has_one_form() {
        assert_eq!(["-0", "007", "+1", "-", "1 "].map(Value::integer), [Some(Int(0)), Some(Int(7)), None, None, None]);
        assert_eq!(Value::integer("-009223372036854775809"), Some(Value::from(num_bigint::BigInt::from(i64::MIN) - 1)));
        assert_eq!(Value::from(num_bigint::BigInt::from(i64::MAX)), Int(i64::MAX));
    }

    #[test]
    fn integers_sort_by_size() {
        let sorted =
            "{-100000000000000000000, -99999999999999999999, -1, 7, 99999999999999999999, 100000000000000000000}";
        let items = sorted.trim_matches(['{', '}']).rsplit(", ").filter_map(Value::integer);
        assert_eq!(Set(items.collect()).normalized().to_string(), sorted);
    }

    #[test]
    fn order_within_sets_does_not_count() {
        let nested = |a, b| Seq(vec![Set(vec![Int(a), Int(b)])]).normalized();
        assert_eq!(nested(2, 1), nested(1, 2));
    }
}
