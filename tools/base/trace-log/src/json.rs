//! Events as values, and JSON as such a value.
//!
//! What TLA+ has no value for, a fraction or `null`, is [`Value::Unserializable`]. A *word* is text from a format that
//! has no types, and is a [`Value::Model`].

use diagnostics::text::shortened;
use model_values::itf::{MAX_DEPTH, Scanner};
use model_values::value::Value;
use regex::Regex;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;
use std::sync::LazyLock;

const ITF_TAGS: [&str; 5] = ["#bigint", "#tup", "#set", "#map", "#unserializable"];
/// JSON has no such numbers, but Python writes them.
const NOT_FINITE: [&str; 2] = ["NaN", "Infinity"];
/// Loggers repeat keys, which matters only if that field is read.
const REPEATED: &str = "given twice, with different values";

pub struct Error {
    /// In bytes, from the start of the text.
    pub offset: usize,
    pub cause: String,
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub fn offset_of(part: &str, whole: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// An object's members, with each value still as text. Only so does `serde_json` leave numbers as they were written.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::with_capacity(8)))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// What `text` starts with, and its length.
pub fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Result<(T, usize), Error> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    match stream.next() {
        Some(Ok(first)) => Ok((first, stream.byte_offset())),
        Some(Err(error)) if !error.is_eof() => {
            let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let cause = error.to_string();
            Err(Error {
                offset: text.floor_char_boundary((line + error.column()).saturating_sub(1)),
                cause: format!("this is not JSON: {}", cause.rsplit_once(" at line").map_or(&*cause, |parts| parts.0)),
            })
        }
        _ => Err(Error { offset: text.len(), cause: "the JSON is cut off here".to_owned() }),
    }
}

/// The object that `text` starts with, and its length.
pub fn object(text: &str) -> Result<(Value, usize), Error> {
    match first(text) {
        Ok((members, length)) => Ok((of_members(members, &text[..length], text, 1)?, length)),
        Err(error) if NOT_FINITE.iter().any(|word| text[error.offset..].starts_with(word)) => {
            let (tagged, length) = with_tags(text);
            let ((members, _), offset) =
                (first(&tagged).map_err(|inner| moved(inner, &tagged, length, &error))?, error.offset);
            Ok((of_members(members, &tagged, &tagged, 1).map_err(|inner| Error { offset, ..inner })?, length))
        }
        Err(error) => Err(error),
    }
}

/// A fault in the tagged text has no exact place in the file. One at its end must stay there, so that more is read.
fn moved(fault: Error, tagged: &str, length: usize, first_word: &Error) -> Error {
    Error { offset: length.saturating_sub(tagged.len() - fault.offset).max(first_word.offset), ..fault }
}

/// The object that `text` starts with, with ITF's tag around each number that is not finite, and its length as written.
fn with_tags(text: &str) -> (String, usize) {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"?|[{}]|NaN|-?Infinity"#).expect("it is valid"));
    let (mut tagged, mut copied, mut depth) = (String::new(), 0, 0);
    for token in TOKEN.find_iter(text) {
        match token.as_str() {
            "{" => depth += 1,
            "}" if depth == 1 => return (tagged + &text[copied..token.end()], token.end()),
            "}" => depth -= 1,
            word if !word.starts_with('"') => {
                tagged += &format!("{}{{\"#unserializable\":\"{word}\"}}", &text[copied..token.start()]);
                copied = token.end();
            }
            _ => {}
        }
    }
    (tagged + &text[copied..], text.len())
}

/// `text` is one value, and a slice of `whole`.
pub fn value(text: &str, whole: &str) -> Result<Value, Error> {
    nested(text, whole, 0)
}

fn nested(text: &str, whole: &str, depth: usize) -> Result<Value, Error> {
    let within = |error: Error| Error { offset: offset_of(text, whole) + error.offset, ..error };
    Ok(match text.as_bytes()[0] {
        b'[' | b'{' if depth == MAX_DEPTH => {
            let cause = format!("arrays and objects nest deeper than the limit of {MAX_DEPTH}");
            return Err(within(Error { offset: 0, cause }));
        }
        b'{' => of_members(first(text).map_err(within)?.0, text, whole, depth + 1)?,
        b'[' => {
            let (items, _): (Vec<&RawValue>, _) = first(text).map_err(within)?;
            Value::Seq(items.iter().map(|item| nested(item.get(), whole, depth + 1)).collect::<Result<_, _>>()?)
        }
        b'"' if !text.contains('\\') => Value::Str(text[1..text.len() - 1].to_owned()),
        // Half of a surrogate pair is no character.
        b'"' => Value::Str(serde_json::from_str(text).unwrap_or_else(|_| char::REPLACEMENT_CHARACTER.into())),
        b't' | b'f' => Value::Bool(text == "true"),
        _ => Value::integer(text).unwrap_or_else(|| Value::Unserializable(text.to_owned())),
    })
}

fn of_members(Members(members): Members, text: &str, whole: &str, depth: usize) -> Result<Value, Error> {
    if members.iter().any(|(name, _)| name.starts_with('#') && ITF_TAGS.contains(&&**name)) {
        let tagged = Scanner::over(text.as_bytes()).accepting_null().value();
        return tagged.map_err(|error| Error { offset: offset_of(text, whole), cause: error.cause });
    }
    let mut fields = Vec::with_capacity(members.len());
    for (name, value) in members {
        fields.push((name, nested(value.get(), whole, depth)?));
    }
    Ok(record(fields))
}

pub fn record(mut fields: Vec<(String, Value)>) -> Value {
    fields.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    fields.dedup_by(|later, kept| {
        if later.0 == kept.0 && later.1 != kept.1 {
            kept.1 = Value::Unserializable(REPEATED.to_owned());
        }
        later.0 == kept.0
    });
    Value::Record(fields)
}

/// Gives an event a field, unless it has one of that name.
pub fn add_default(event: &mut Value, name: &str, value: Value) {
    if let Value::Record(fields) = event
        && let Err(index) = fields.binary_search_by(|(other, _)| other.as_str().cmp(name))
    {
        fields.insert(index, (name.to_owned(), value));
    }
}

/// None unless all of `text` is one value.
pub fn parse(text: &str) -> Option<Value> {
    value(serde_json::from_str::<&RawValue>(text).ok()?.get(), text).ok()
}

/// A value of a format that has no types. A list or an object in it is JSON.
pub fn word(text: &str) -> Value {
    text.starts_with(['[', '{']).then(|| parse(text)).flatten().unwrap_or_else(|| Value::Model(text.to_owned()))
}

pub fn null() -> Value {
    Value::Unserializable("null".to_owned())
}

pub fn is_null(value: &Value) -> bool {
    matches!(value, Value::Unserializable(text) if text == "null")
}

/// An empty cell, or a key with nothing after its `=`.
pub fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Model(text) if text.is_empty())
}

pub fn fields(value: &Value) -> Option<&[(String, Value)]> {
    if let Value::Record(fields) = value { Some(fields) } else { None }
}

pub fn items(value: &Value) -> Option<&[Value]> {
    if let Value::Seq(items) | Value::Tuple(items) = value { Some(items) } else { None }
}

/// A string or a word.
pub fn text(value: &Value) -> Option<&str> {
    if let Value::Str(text) | Value::Model(text) = value { Some(text) } else { None }
}

/// What is left of `path` below `above`, if it starts with that.
pub fn below<'a>(path: &'a str, above: &str) -> Option<&'a str> {
    // Each field of each event comes here, and most are ruled out by their length alone.
    match path.as_bytes().get(above.len()) {
        None => (path == above).then_some(""),
        Some(b'.') => path.starts_with(above).then(|| &path[above.len() + 1..]),
        Some(_) => None,
    }
}

/// A path has keys and indexes, with dots between. A key may have dots of its own.
pub fn find<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    if path.is_empty() {
        return Some(value);
    }
    if let Some(items) = items(value) {
        let (index, rest) = path.split_once('.').unwrap_or((path, ""));
        return find(items.get(index.parse::<usize>().ok()?)?, rest);
    }
    fields(value)?.iter().find_map(|(name, field)| find(field, below(path, name)?))
}

/// Like [`find`], but a field that is `null` or blank counts as absent.
pub fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    find(value, path).filter(|value| !is_null(value) && !is_blank(value))
}

/// A string as it is, and anything else as TLA+ writes it. So the actors `1`, `1.0` and `"1"` are one.
pub fn label(value: &Value) -> String {
    match value {
        Value::Str(text) | Value::Model(text) => text.clone(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Unserializable(text) if let Some(whole) = crate::number::whole(text) => whole.to_string(),
        other => other.to_string(),
    }
}

/// Like [`label`], where two different values must never be taken for one. The error follows the field's name.
pub fn exact_label(value: &Value) -> Result<String, String> {
    match label(value) {
        label if label.contains(char::REPLACEMENT_CHARACTER) => Err(NOT_TEXT.to_owned()),
        label if label.contains(REPEATED) => Err(format!("is {REPEATED}")),
        label => Ok(label),
    }
}

pub const NOT_TEXT: &str = "has bytes that are not UTF-8. Save the file as UTF-8.";

pub fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 60)
}
