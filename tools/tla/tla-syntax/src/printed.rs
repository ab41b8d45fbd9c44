//! Reads the states and values that TLC prints.

use diagnostics::text::shortened;
use model_values::trace::State;
use model_values::value::Value;

/// A value that is nested deeper, or whose intervals hold more, is kept as text.
const MAX_NESTING: usize = 200;
const MAX_INTERVAL_ELEMENTS: i64 = 100_000;
const MAX_UNREAD_CHARS: usize = 10_000;

/// Reads `/\ x = 1` lines, or a lone `x = 1`. A variable that has no value yet is left out.
pub fn state(text: &str) -> State {
    let text = text.trim();
    let mut interval_budget = MAX_INTERVAL_ELEMENTS;
    let mut state: State = (text.strip_prefix("/\\ ").unwrap_or(text).split("\n/\\ "))
        .filter_map(|conjunct| conjunct.split_once(" = "))
        .filter(|(_, printed)| printed.trim() != "null")
        .map(|(name, printed)| (name.to_owned(), value(printed, &mut interval_budget)))
        .collect();
    state.sort_by(|(a, _), (b, _)| a.cmp(b));
    state
}

/// Reads one value alone.
pub fn lone_value(text: &str) -> Value {
    let mut interval_budget = MAX_INTERVAL_ELEMENTS;
    value(text, &mut interval_budget)
}

/// What has no finite form, or cannot be read, becomes [`Value::Unserializable`].
fn value(text: &str, interval_budget: &mut i64) -> Value {
    let mut reader = Reader { rest: text, interval_budget };
    match reader.value(0) {
        Some(value) if reader.rest.trim().is_empty() => value.normalized(),
        _ => Value::Unserializable(shortened(text.trim(), MAX_UNREAD_CHARS)),
    }
}

struct Reader<'a> {
    rest: &'a str,
    interval_budget: &'a mut i64,
}

impl<'a> Reader<'a> {
    fn accept(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let sign = usize::from(text.starts_with('-'));
        let len = text[sign..].find(|c: char| !c.is_alphanumeric() && c != '_').map_or(text.len(), |len| sign + len);
        self.rest = &text[len..];
        Some(&text[..len]).filter(|_| len > sign)
    }

    fn list<T>(&mut self, separator: &str, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() && !self.accept(separator) {
                return None;
            }
            items.push(item(self)?);
        }
        items.shrink_to_fit();
        Some(items)
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let inner = |reader: &mut Self| reader.value(depth + 1);
        if depth > MAX_NESTING {
            None
        } else if self.accept("\"") {
            self.string().map(Value::Str)
        } else if self.accept("<<") {
            self.list(",", ">>", inner).map(Value::Seq)
        } else if self.accept("{") {
            self.list(",", "}", inner).map(Value::Set)
        } else if self.accept("[") {
            let field =
                |reader: &mut Self| Some((reader.word().filter(|_| reader.accept("|->"))?.to_owned(), inner(reader)?));
            self.list(",", "]", field).map(Value::Record)
        } else if self.accept("(") {
            let pair = |reader: &mut Self| Some((inner(reader).filter(|_| reader.accept(":>"))?, inner(reader)?));
            self.list("@@", ")", pair).map(Value::Map)
        } else {
            self.atom()
        }
    }

    fn atom(&mut self) -> Option<Value> {
        let word = self.word()?;
        Some(match (word, word.parse::<i32>()) {
            (_, Ok(low)) if self.accept("..") => {
                let (low, high) = (i64::from(low), i64::from(self.word()?.parse::<i32>().ok()?));
                let left = *self.interval_budget - (high - low + 1).max(0);
                if left < 0 {
                    return Some(Value::Unserializable(format!("{low}..{high}")));
                }
                *self.interval_budget = left;
                Value::Set((low..=high).map(Value::Int).collect())
            }
            (_, Ok(number)) => Value::Int(number.into()),
            ("TRUE" | "FALSE", _) => Value::Bool(word == "TRUE"),
            ("BOOLEAN", _) => Value::Set(vec![Value::Bool(false), Value::Bool(true)]),
            ("Nat" | "Int" | "Real" | "STRING" | "ANY", _) => Value::Unserializable(word.to_owned()),
            _ if crate::is_identifier(word) => Value::Model(word.to_owned()),
            _ => return None,
        })
    }

    fn string(&mut self) -> Option<String> {
        let mut text = String::new();
        let mut characters = self.rest.chars();
        loop {
            text.push(match characters.next()? {
                '"' => break,
                '\\' => match characters.next()? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'f' => '\x0c',
                    other => other,
                },
                other => other,
            });
        }
        self.rest = characters.as_str();
        Some(text)
    }
}
