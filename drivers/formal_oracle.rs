//! Makes a Rust function the driver of a `dafny_oracle_check`:
//!
//! ```ignore
//! fn main() -> std::io::Result<()> {
//!     formal_oracle::run(|inputs| Ok(midpoint(inputs["low"].int()?, inputs["high"].int()?).into()))
//! }
//! ```
//!
//! This file needs only the standard library. Compile it as a crate, or as a module of your own.

#![allow(dead_code)]

use std::fmt;
use std::io::{self, BufRead, Write};
use std::ops::Index;
use std::panic::{self, AssertUnwindSafe};
use std::str::FromStr;

/// A Dafny value, in the shape of its JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bool(bool),
    /// In decimal, of any size.
    Int(String),
    /// A string, a character, or a constructor that has no fields.
    Str(String),
    /// A sequence or a tuple.
    Seq(Vec<Value>),
    /// Named values, or a constructor's name and its fields.
    Fields(Vec<(String, Value)>),
}

/// An input that the function's types cannot hold. The check counts it, and tries another.
pub struct Skip(pub String);

/// Reading a value as another kind is a fault of the driver. A panic would be blamed on the function.
fn misread(wanted: &str, found: &Value) -> ! {
    eprintln!("the driver asks for {wanted}, but Dafny gave {found}");
    std::process::exit(2)
}

impl Value {
    pub fn constructor<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::fields([(name, Self::fields(fields))])
    }

    /// Also for a method with several results.
    pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Fields(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn bool(&self) -> bool {
        if let Self::Bool(truth) = self { *truth } else { misread("a Boolean", self) }
    }

    pub fn int<T: FromStr>(&self) -> Result<T, Skip> {
        let Self::Int(digits) = self else { misread("an integer", self) };
        digits.parse().map_err(|_| Skip(format!("{digits} does not fit {}", std::any::type_name::<T>())))
    }

    pub fn ints<T: FromStr>(&self) -> Result<Vec<T>, Skip> {
        self.items().iter().map(Self::int).collect()
    }

    pub fn str(&self) -> &str {
        if let Self::Str(text) = self { text } else { misread("a string", self) }
    }

    pub fn items(&self) -> &[Value] {
        if let Self::Seq(items) = self { items } else { misread("a sequence", self) }
    }

    /// The name of a datatype's constructor. Its fields are `value["Name"]["field"]`.
    pub fn tag(&self) -> &str {
        match self {
            Self::Str(name) => name,
            Self::Fields(fields) if fields.len() == 1 => &fields[0].0,
            _ => misread("a datatype", self),
        }
    }
}

impl Index<&str> for Value {
    type Output = Value;

    fn index(&self, wanted: &str) -> &Value {
        let fields = if let Self::Fields(fields) = self { &fields[..] } else { &[] };
        let found = fields.iter().find(|(name, _)| name == wanted);
        found.map_or_else(|| misread(&format!("`{wanted}`"), self), |(_, value)| value)
    }
}

macro_rules! from_text {
    ($kind:ident: $($from:ty),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$kind(value.to_string())
            }
        }
    )*};
}

from_text!(Int: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
from_text!(Str: char, &str, String);

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::Seq(items.into_iter().map(Into::into).collect())
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((first, second): (A, B)) -> Self {
        Self::Seq(vec![first.into(), second.into()])
    }
}

/// For a datatype with the constructors `None` and `Some`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or("None".into(), |value| Self::fields([("Some", Self::Seq(vec![value.into()]))]))
    }
}

/// As JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(digits) => f.write_str(digits),
            Self::Str(text) => {
                let escaped =
                    |c: char| if c < ' ' || c == '"' || c == '\\' { format!("\\u{:04x}", c as u32) } else { c.into() };
                write!(f, "\"{}\"", text.chars().map(escaped).collect::<String>())
            }
            Self::Seq(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(",")),
            Self::Fields(fields) => {
                let members = fields.iter().map(|(name, value)| format!("{}:{value}", Self::from(&**name)));
                write!(f, "{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Reads the JSON that the check writes, and no more than that: it escapes only ASCII.
fn read(rest: &mut std::str::Chars<'_>) -> Option<Value> {
    let ends_at = |rest: &mut std::str::Chars<'_>, close| {
        *rest = rest.as_str().trim_start_matches([' ', ',']).chars();
        rest.as_str().starts_with(close) && rest.next().is_some()
    };
    let text = rest.as_str().trim_start_matches([' ', ':']);
    *rest = text.chars();
    match rest.next()? {
        '[' => {
            let items = std::iter::from_fn(|| (!ends_at(rest, ']')).then(|| read(rest)));
            items.collect::<Option<_>>().map(Value::Seq)
        }
        '{' => {
            let member = |rest: &mut _| Some((read(rest)?.str().to_owned(), read(rest)?));
            std::iter::from_fn(|| (!ends_at(rest, '}')).then(|| member(rest))).collect::<Option<_>>().map(Value::Fields)
        }
        '"' => {
            let character = || match rest.next() {
                Some('"') => None,
                Some('\\') => Some(unescaped(rest)),
                other => Some(other),
            };
            std::iter::from_fn(character).collect::<Option<_>>().map(Value::Str)
        }
        _ => {
            let (word, after) = text.split_at(text.find([',', ']', '}'])?);
            *rest = after.chars();
            Some(word.parse().map_or_else(|_| Value::Int(word.to_owned()), Value::Bool))
        }
    }
}

fn unescaped(rest: &mut std::str::Chars<'_>) -> Option<char> {
    match rest.next()? {
        'u' => char::from_u32(u32::from_str_radix(&rest.take(4).collect::<String>(), 16).ok()?),
        letter => Some("bfnrt".find(letter).map_or(letter, |index| b"\x08\x0c\n\r\t"[index] as char)),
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

/// Serves the check until it is done. A panic in `function` is a wrong result, and is shrunk like any other.
pub fn run(mut function: impl FnMut(&Value) -> Result<Value, Skip>) -> io::Result<()> {
    let mut replies = private_stdout()?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        let request = read(&mut line.chars()).ok_or_else(|| io::Error::other(format!("cannot read {line}")))?;
        let answer = match panic::catch_unwind(AssertUnwindSafe(|| function(&request["inputs"]))) {
            Ok(Ok(result)) => ("result", result),
            Ok(Err(Skip(reason))) => ("skip", reason.into()),
            Err(panic) => {
                let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                ("error", message.unwrap_or("it panicked").into())
            }
        };
        replies.write_all(format!("{}\n", Value::fields([answer])).as_bytes())?;
    }
    Ok(())
}
