//! JSON as ITF values.

use super::scanner::{Result, Scanner};
use crate::trace::State;
use crate::value::{MAX_DIGITS, Value};
use diagnostics::text::shortened;

const TAGS: [&str; 5] = ["#bigint", "#tup", "#set", "#map", "#unserializable"];

impl Scanner<'_> {
    /// A value as it was written, but for a record's fields, which are sorted. See [`Value::canonical`].
    pub fn value(&mut self) -> Result<Value> {
        match self.peek()? {
            Some(b'"') => self.string().map(Value::Str),
            Some(b'[') => self.array(Self::value).map(Value::Seq),
            Some(b'{') => self.tagged_or_record(),
            _ if self.takes_buffered(b"true") => Ok(Value::Bool(true)),
            _ if self.takes_buffered(b"false") => Ok(Value::Bool(false)),
            _ => self.small_natural().map_or_else(|| self.scalar(), |number| Ok(Value::Int(number))),
        }
    }

    fn scalar(&mut self) -> Result<Value> {
        let (start, word) = (self.position(), self.word()?);
        let cause = match (&*word, Value::integer(&word)) {
            (_, Some(integer)) => return Ok(integer),
            ("true" | "false", _) => return Ok(Value::Bool(word == "true")),
            ("null", _) if self.accepts_null => return Ok(Value::Unserializable(word)),
            ("null", _) => "is not an ITF value",
            _ if word.len() > MAX_DIGITS => &format!("is longer than the limit of {MAX_DIGITS} digits"),
            _ if is_number(&word) => "is not written as an integer, and ITF has no other numbers",
            _ => "is not JSON",
        };
        self.error_at(start, format!("`{}` {cause}", shortened(&word, 40)))
    }

    fn tagged_or_record(&mut self) -> Result<Value> {
        let start = self.position();
        if !self.open_object()? {
            return Ok(Value::Record(Vec::new()));
        }
        if self.takes_buffered(b"\"#bigint\"") {
            return self.colon().and_then(|()| self.tagged("#bigint", start));
        }
        let mut fields = Vec::with_capacity(2);
        loop {
            let name = self.key()?;
            if name.starts_with('#') {
                return match &*name {
                    tag if !TAGS.contains(&tag) => {
                        let (tag, known) = (shortened(tag, 40), TAGS.join(", "));
                        self.error_at(start, format!("`{tag}` is none of ITF's tags, which are {known}"))
                    }
                    tag if fields.is_empty() => self.tagged(tag, start),
                    tag => self.not_alone(tag, start),
                };
            }
            fields.push((name, self.value()?));
            if !self.next_member()? {
                return self.sorted(fields, start).map(Value::Record);
            }
        }
    }

    fn not_alone(&self, tag: &str, start: (u32, u32)) -> Result<Value> {
        self.error_at(start, format!("`{tag}` must be the only member of its object"))
    }

    fn tagged(&mut self, tag: &str, start: (u32, u32)) -> Result<Value> {
        let value = match tag {
            "#bigint" => self.big_integer()?,
            "#tup" => Value::Tuple(self.array(Self::value)?),
            "#set" => Value::Set(self.array(Self::value)?),
            "#map" => Value::Map(self.array(Self::pair)?),
            _ => Value::Unserializable(self.string()?),
        };
        if self.next_member()? { self.not_alone(tag, start) } else { Ok(value) }
    }

    fn big_integer(&mut self) -> Result<Value> {
        self.peek()?;
        let (start, text) = (self.position(), self.string()?);
        match Value::integer(&text) {
            Some(integer) => Ok(integer),
            None if text.is_empty() && self.accepts_null => Ok(Value::Unserializable("null".to_owned())),
            None => self.error_at(
                start,
                format!("`#bigint` takes decimal digits, up to {MAX_DIGITS}, not {:?}", shortened(&text, 40)),
            ),
        }
    }

    fn pair(&mut self) -> Result<(Value, Value)> {
        self.peek()?;
        let start = self.position();
        match <[Value; 2]>::try_from(self.array(Self::value)?) {
            Ok([key, value]) => Ok((key, value)),
            Err(_) => self.error_at(start, "each item of `#map` is an array of a key and a value"),
        }
    }

    fn sorted(&self, mut fields: State, start: (u32, u32)) -> Result<State> {
        if fields.is_sorted_by(|one, other| one.0 < other.0) {
            return Ok(fields);
        }
        fields.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => self.error_at(start, format!("this object has `{}` twice", shortened(&pair[0].0, 40))),
            None => Ok(fields),
        }
    }

    /// An object from variable to value. A member whose name starts with `#` goes to `other`, which must read it.
    pub fn state(&mut self, mut other: impl FnMut(&mut Self, &str) -> Result<()>) -> Result<State> {
        self.peek()?;
        let (start, mut variables) = (self.position(), State::with_capacity(8));
        self.object(|json, name| {
            if name.starts_with('#') {
                return other(json, &name);
            }
            variables.push((name, json.value()?));
            Ok(())
        })?;
        self.sorted(variables, start)
    }

    /// Passes any JSON value.
    pub fn skip(&mut self) -> Result<()> {
        match self.peek()? {
            Some(b'"') => self.string().map(drop),
            Some(b'[') => self.array(Self::skip).map(drop),
            Some(b'{') => self.object(|json, _| json.skip()),
            _ if self.small_natural().is_some() => Ok(()),
            _ => match (self.position(), self.word()?) {
                (_, word) if is_number(&word) || ["true", "false", "null"].contains(&&*word) => Ok(()),
                (start, word) => self.error_at(start, format!("`{}` is not JSON", shortened(&word, 40))),
            },
        }
    }
}

fn is_number(word: &str) -> bool {
    word.ends_with(|last: char| last.is_ascii_digit()) && word.parse::<f64>().is_ok()
}
