//! TLA+ text that knows which Quint each part of it came from.

use quint::tree::{Place, TypeIndex};
use std::ops::Range;

#[derive(Clone)]
pub struct Mark<'a> {
    pub bytes: Range<usize>,
    pub place: &'a Place,
    pub of_type: TypeIndex,
}

#[derive(Clone, Default)]
pub struct Code<'a> {
    pub text: String,
    pub marks: Vec<Mark<'a>>,
    /// Whether it needs parentheses to be an operand. With them, no precedence and no indentation can matter.
    pub is_loose: bool,
}

impl<'a> Code<'a> {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn string(text: &str) -> Self {
        let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\t", "\\t"), ("\r", "\\r"), ("\x0c", "\\f")];
        Self::plain(format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))))
    }

    pub fn push(&mut self, part: &Self) {
        self.text += if part.is_loose { "(" } else { "" };
        let offset = self.text.len();
        let moved = |mark: &Mark<'a>| Mark { bytes: mark.bytes.start + offset..mark.bytes.end + offset, ..*mark };
        self.marks.extend(part.marks.iter().map(moved));
        self.text += &part.text;
        self.text += if part.is_loose { ")" } else { "" };
    }

    /// `$0` to `$9` stand for the parts. A template never holds a user's string, which is always a part.
    pub fn filled(template: &str, parts: &[Self]) -> Self {
        let mut pieces = template.split('$');
        let mut code = Self::plain(pieces.next().unwrap_or_default());
        for piece in pieces {
            code.push(&parts[usize::from(piece.as_bytes()[0] - b'0')]);
            code.text += &piece[1..];
        }
        code
    }

    pub fn joined(parts: &[Self], separator: &str) -> Self {
        let mut code = Self::default();
        for (index, part) in parts.iter().enumerate() {
            code.text += if index == 0 { "" } else { separator };
            code.push(part);
        }
        code
    }

    pub fn call(name: &str, arguments: &[Self]) -> Self {
        match arguments {
            [] => Self::plain(name),
            _ => Self::filled("$0($1)", &[Self::plain(name), Self::joined(arguments, ", ")]),
        }
    }

    pub fn loose(self) -> Self {
        Self { is_loose: true, ..self }
    }

    pub fn marked(mut self, place: Option<&'a Place>, of_type: TypeIndex) -> Self {
        self.marks.extend(place.map(|place| Mark { bytes: 0..self.text.len(), place, of_type }));
        self
    }
}
