//! Makes a Rust program the driver of a `tla_replay_check`: implement [`Driver`], and call [`run`] from `main`.
//!
//! This file needs only the standard library. Compile it as a crate, or as a module of your own.

#![allow(dead_code)]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Write as _};
use std::io::{self, BufRead, Write};
use std::ops::Index;

pub trait Driver {
    /// Starts afresh, in the model's initial state. `initial` is a record of its variables.
    fn reset(&mut self, initial: &Value);

    /// Does to the program what the action does to the model. `arguments` is a record.
    fn step(&mut self, action: &str, arguments: &Value);

    /// The program's state, as a record of the model's variables.
    fn state(&self) -> Value;
}

/// A TLA+ value. Its accessors panic on another kind, which the check reports along with the step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i128),
    /// The decimal digits of an integer that `Int` cannot hold.
    BigInt(String),
    /// A string or a model value.
    Str(String),
    /// A sequence or a tuple. TLC's functions on `1..n`, and its empty ones, arrive as this too.
    Seq(Vec<Value>),
    Set(Vec<Value>),
    /// A record, or any other function.
    Map(Vec<(Value, Value)>),
    Unserializable(String),
}

impl Value {
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::map(fields)
    }

    pub fn map<K: Into<Value>, V: Into<Value>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    pub fn seq<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Seq(items.into_iter().map(Into::into).collect())
    }

    pub fn set<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Set(items.into_iter().map(Into::into).collect())
    }

    #[track_caller]
    pub fn bool(&self) -> bool {
        let Self::Bool(value) = self else { panic!("expected a Boolean, but the model gave {self}") };
        *value
    }

    #[track_caller]
    pub fn int<T: TryFrom<i128>>(&self) -> T {
        let value = if let Self::Int(value) = self { T::try_from(*value).ok() } else { None };
        let Some(value) = value else { panic!("expected {}, but the model gave {self}", std::any::type_name::<T>()) };
        value
    }

    #[track_caller]
    pub fn str(&self) -> &str {
        let Self::Str(text) = self else { panic!("expected a string, but the model gave {self}") };
        text
    }

    /// The items of a sequence or a set.
    #[track_caller]
    pub fn items(&self) -> &[Value] {
        let (Self::Seq(items) | Self::Set(items)) = self else { panic!("expected items, but the model gave {self}") };
        items
    }

    /// The keys and values of a function, in whichever form it came.
    #[track_caller]
    pub fn entries(&self) -> Vec<(Value, &Value)> {
        match self {
            Self::Map(pairs) => pairs.iter().map(|(key, value)| (key.clone(), value)).collect(),
            Self::Seq(items) => (1..).map(Self::Int).zip(items).collect(),
            _ => panic!("expected a function, but the model gave {self}"),
        }
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        let Self::Map(pairs) = self else { return None };
        pairs.iter().find(|(key, _)| matches!(key, Self::Str(name) if name == field)).map(|(_, value)| value)
    }
}

impl Index<&str> for Value {
    type Output = Value;

    #[track_caller]
    fn index(&self, field: &str) -> &Value {
        let Some(value) = self.get(field) else { panic!("expected a field `{field}`, but the model gave {self}") };
        value
    }
}

macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $convert:expr;)*) => {$(
        impl<$($generics)*> From<$from> for Value {
            fn from(value: $from) -> Self {
                let convert: fn($from) -> Self = $convert;
                convert(value)
            }
        }
    )*};
    (integers: $($from:ty)*) => { conversions! { $([] $from => |value| Value::Int(value as i128);)* } };
}

conversions!(integers: i8 i16 i32 i64 isize u8 u16 u32 u64 usize);
conversions! {
    [] i128 => Value::Int;
    [] bool => Value::Bool;
    [] String => Value::Str;
    [] &str => |text| Value::Str(text.to_owned());
    [T: Clone + Into<Value>] &T => |value| value.clone().into();
    [T: Into<Value>] Vec<T> => Value::seq;
    [T: Into<Value>] VecDeque<T> => Value::seq;
    [T: Into<Value>] BTreeSet<T> => Value::set;
    [T: Into<Value>, S] HashSet<T, S> => Value::set;
    [K: Into<Value>, V: Into<Value>] BTreeMap<K, V> => Value::map;
    [K: Into<Value>, V: Into<Value>, S] HashMap<K, V, S> => Value::map;
    [A: Into<Value>, B: Into<Value>] (A, B) => |(first, second)| Value::Seq(vec![first.into(), second.into()]);
}

/// As ITF, in which the check takes a bare integer of any size.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { "," };
        let list = |f: &mut fmt::Formatter<'_>, open: &str, items: &[Value], close: &str| {
            f.write_str(open)?;
            items
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| f.write_str(comma(index)).and_then(|()| item.fmt(f)))?;
            f.write_str(close)
        };
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::BigInt(digits) => f.write_str(digits),
            Self::Str(text) if !text.contains(needs_escape) => write!(f, "\"{text}\""),
            Self::Str(text) => {
                let escaped = |c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
                write!(f, "\"{}\"", text.chars().map(escaped).collect::<String>())
            }
            Self::Seq(items) => list(f, "[", items, "]"),
            Self::Set(items) => list(f, "{\"#set\":[", items, "]}"),
            Self::Map(pairs) => {
                let is_record = pairs.iter().all(|(key, _)| matches!(key, Self::Str(name) if !name.starts_with('#')));
                f.write_str(if is_record { "{" } else { "{\"#map\":[" })?;
                for (index, (key, value)) in pairs.iter().enumerate() {
                    match is_record {
                        true => write!(f, "{}{key}:{value}", comma(index)),
                        false => write!(f, "{}[{key},{value}]", comma(index)),
                    }?;
                }
                f.write_str(if is_record { "}" } else { "]}" })
            }
            Self::Unserializable(text) => write!(f, "{{\"#unserializable\":{}}}", Self::Str(text.clone())),
        }
    }
}

fn needs_escape(character: char) -> bool {
    character < ' ' || character == '"' || character == '\\'
}

/// Reads the JSON that the check writes, and no more than that: it has no spaces, and escapes only ASCII.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn takes(&mut self, token: &str) -> bool {
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn up_to<T>(&mut self, close: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.takes(close) {
            self.takes(",");
            items.push(item(self)?);
        }
        Some(items)
    }

    /// The rest of a string.
    fn text(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            let (plain, rest) = self.0.split_at(self.0.find(['"', '\\'])?);
            text.push_str(plain);
            self.0 = rest;
            if self.takes("\"") {
                return Some(text);
            }
            let (character, length) = match *rest.as_bytes().get(1)? {
                b'u' => (char::from_u32(u32::from_str_radix(rest.get(2..6)?, 16).ok()?)?, 6),
                letter => (b"\"\\/\x08\x0c\n\r\t"[b"\"\\/bfnrt".iter().position(|each| *each == letter)?] as char, 2),
            };
            text.push(character);
            self.0 = &rest[length..];
        }
    }

    fn pair(&mut self, between: &str) -> Option<(Value, Value)> {
        let key = self.value()?;
        self.takes(between).then_some(())?;
        Some((key, self.value()?))
    }

    fn value(&mut self) -> Option<Value> {
        let tagged = if self.takes("{\"#bigint\":\"") {
            let digits = self.text()?;
            digits.parse().map_or(Value::BigInt(digits), Value::Int)
        } else if self.takes("{\"#tup\":[") {
            Value::Seq(self.up_to("]", Self::value)?)
        } else if self.takes("{\"#set\":[") {
            Value::Set(self.up_to("]", Self::value)?)
        } else if self.takes("{\"#map\":[") {
            Value::Map(self.up_to("]", |json| json.takes("[").then(|| json.pair(","))?.filter(|_| json.takes("]")))?)
        } else if self.takes("{\"#unserializable\":\"") {
            Value::Unserializable(self.text()?)
        } else {
            return self.untagged();
        };
        self.takes("}").then_some(tagged)
    }

    fn untagged(&mut self) -> Option<Value> {
        if self.takes("\"") {
            self.text().map(Value::Str)
        } else if self.takes("[") {
            self.up_to("]", Self::value).map(Value::Seq)
        } else if self.takes("{") {
            self.up_to("}", |json| json.pair(":")).map(Value::Map)
        } else {
            [true, false].into_iter().find(|value| self.takes(&value.to_string())).map(Value::Bool)
        }
    }
}

/// Keeps stdout for the replies, and sends what the program prints to stderr.
#[cfg(unix)]
fn private_stdout() -> io::Result<impl Write> {
    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let replies = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    // SAFETY: both descriptors stay open, so nothing that owns one is left dangling.
    unsafe { dup2(2, 1) };
    Ok(std::fs::File::from(replies))
}

#[cfg(not(unix))]
fn private_stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}

/// Serves the check until it is done.
pub fn run(mut driver: impl Driver) -> io::Result<()> {
    let (mut requests, mut replies) = (io::stdin().lock(), private_stdout()?);
    let (mut line, mut reply) = (String::new(), String::new());
    loop {
        line.clear();
        if requests.read_line(&mut line)? == 0 {
            return Ok(());
        }
        let message = || Reader(&line).value().ok_or_else(|| io::Error::other(format!("cannot read {line}")));
        if line.starts_with("{\"proto_step\":\"next_step\"") {
            let message = message()?;
            driver.step(message["action"].str(), &message["parameters"]);
        } else if line.starts_with("{\"proto_step\":\"initial_state\"") {
            let message = message()?;
            let variables = message["state"].entries().into_iter().filter(|(name, _)| name.str() != "action_taken");
            driver.reset(&Value::map(variables));
        } else {
            continue;
        }
        reply.clear();
        let _ = writeln!(reply, "{{\"proto_step\":\"report_state\",\"state\":{}}}", driver.state());
        replies.write_all(reply.as_bytes())?;
    }
}
