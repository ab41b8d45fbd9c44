//! JSON's tokens, from memory or from a stream, with their positions.

use super::{MAX_DEPTH, MAX_STATE_BYTES};
use diagnostics::{Diagnostic, Location};
use std::borrow::Cow;
use std::io::Read;

const BUFFER_BYTES: u64 = 64 << 10;

/// Lines and columns count from 1. A column is a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub line: u32,
    pub column: u32,
    pub cause: String,
}

impl Error {
    pub fn in_file(self, shown_path: &str) -> Diagnostic {
        Diagnostic::error(self.cause).at(Location::new(shown_path, self.line, self.column))
    }
}

pub(super) type Result<T> = std::result::Result<T, Box<Error>>;

pub struct Scanner<'a> {
    source: Option<Box<dyn Read + Send + 'a>>,
    buffer: Cow<'a, [u8]>,
    at: usize,
    /// The bytes that came before `buffer`.
    passed: u64,
    line: u32,
    /// Where the line starts, plus the bytes in it that start no character.
    column_origin: u64,
    depth: usize,
    /// Where the piece that is subject to the size limit began.
    piece_start: u64,
    pub(super) accepts_null: bool,
}

impl<'a> Scanner<'a> {
    pub fn over(text: &'a [u8]) -> Self {
        let (passed, column_origin, piece_start) = (0, 0, 0);
        let buffer = Cow::Borrowed(text);
        Self { source: None, buffer, at: 0, passed, line: 1, column_origin, depth: 0, piece_start, accepts_null: false }
    }

    pub fn reading(source: impl Read + Send + 'a) -> Self {
        Self { source: Some(Box::new(source)), ..Self::over(&[]) }
    }

    /// Reads `null`, which ITF lacks, as the unserializable value `null`.
    pub fn accepting_null(self) -> Self {
        Self { accepts_null: true, ..self }
    }

    /// The bytes read so far.
    pub fn offset(&self) -> u64 {
        self.passed + self.at as u64
    }

    /// The line and the column of the next byte.
    pub fn position(&self) -> (u32, u32) {
        (self.line, u32::try_from(self.offset() - self.column_origin + 1).unwrap_or(u32::MAX))
    }

    pub fn error_at<T>(&self, (line, column): (u32, u32), cause: impl Into<String>) -> Result<T> {
        Err(Box::new(Error { line, column, cause: cause.into() }))
    }

    pub fn error<T>(&self, cause: impl Into<String>) -> Result<T> {
        self.error_at(self.position(), cause)
    }

    pub(super) fn unexpected<T>(&mut self, wanted: &str) -> Result<T> {
        let found = match self.byte()? {
            None => "the text ends".to_owned(),
            Some(byte @ b' '..=b'~') => format!("found `{}`", byte as char),
            Some(byte) => format!("found the byte {byte:#04x}"),
        };
        self.error(format!("expected {wanted}, but {found}"))
    }

    pub(super) fn start_piece(&mut self) {
        self.piece_start = self.offset();
    }

    #[cold]
    fn refill(&mut self) -> Result<Option<u8>> {
        if self.source.is_some() && self.offset() - self.piece_start > MAX_STATE_BYTES {
            return self
                .error(format!("this state or value is larger than the limit of {} MiB", MAX_STATE_BYTES >> 20));
        }
        let Some(source) = &mut self.source else { return Ok(None) };
        let buffer = self.buffer.to_mut();
        (self.passed, self.at) = (self.passed + buffer.len() as u64, 0);
        buffer.clear();
        match source.take(BUFFER_BYTES).read_to_end(buffer) {
            Ok(_) => Ok(buffer.first().copied()),
            Err(error) => self.error(format!("cannot read on: {error}")),
        }
    }

    #[inline]
    fn byte(&mut self) -> Result<Option<u8>> {
        match self.buffer.get(self.at) {
            Some(&byte) => Ok(Some(byte)),
            None => self.refill(),
        }
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.byte()? {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') => {
                    self.at += 1;
                    (self.line, self.column_origin) = (self.line.saturating_add(1), self.offset());
                }
                other => return Ok(other),
            }
        }
    }

    #[inline]
    fn takes(&mut self, token: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(token);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    /// Call this first.
    pub fn skip_byte_order_mark(&mut self) -> Result<()> {
        self.byte()?;
        match self.buffer[..] {
            [0xef, 0xbb, 0xbf, ..] => (self.at, self.column_origin) = (3, 3),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return self.error("the text is in UTF-16. Save it as UTF-8."),
            _ => {}
        }
        Ok(())
    }

    pub fn end(&mut self) -> Result<()> {
        if self.peek()?.is_some() { self.unexpected("nothing more") } else { Ok(()) }
    }

    /// Enters an array or an object, and tells whether it holds anything. If not, it has been left again.
    #[inline]
    fn open(&mut self, [open, close]: [u8; 2], wanted: &str) -> Result<bool> {
        if !self.takes(open)? {
            return self.unexpected(wanted);
        }
        if self.depth == MAX_DEPTH {
            return self.error(format!("arrays and objects nest deeper than the limit of {MAX_DEPTH}"));
        }
        let has_more = !self.takes(close)?;
        self.depth += usize::from(has_more);
        Ok(has_more)
    }

    #[inline]
    fn proceed(&mut self, close: u8, wanted: &str) -> Result<bool> {
        if self.takes(b',')? {
            Ok(true)
        } else if self.takes(close)? {
            self.depth -= 1;
            Ok(false)
        } else {
            self.unexpected(wanted)
        }
    }

    /// Whether the array has a first item.
    pub fn open_array(&mut self) -> Result<bool> {
        self.open(*b"[]", "an array")
    }

    /// Whether another item follows the one just read.
    pub fn next_item(&mut self) -> Result<bool> {
        self.proceed(b']', "`,` or `]`")
    }

    pub fn open_object(&mut self) -> Result<bool> {
        self.open(*b"{}", "an object")
    }

    pub fn next_member(&mut self) -> Result<bool> {
        self.proceed(b'}', "`,` or `}`")
    }

    /// A member's name, and the colon after it.
    pub fn key(&mut self) -> Result<String> {
        let key = self.string()?;
        self.colon().map(|()| key)
    }

    pub(super) fn colon(&mut self) -> Result<()> {
        if self.takes(b':')? { Ok(()) } else { self.unexpected("`:`") }
    }

    /// Passes `text`, which is ASCII, if it comes next and is already in the buffer. Only for shortcuts.
    #[inline]
    pub(super) fn takes_buffered(&mut self, text: &[u8]) -> bool {
        let is_next = self.buffer[self.at..].starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    pub fn array<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (mut items, mut has_more) = (Vec::new(), self.open_array()?);
        while has_more {
            items.push(item(self)?);
            has_more = self.next_item()?;
        }
        Ok(items)
    }

    /// Gives each name to `member`, which must read the value.
    pub fn object(&mut self, mut member: impl FnMut(&mut Self, String) -> Result<()>) -> Result<()> {
        let mut has_more = self.open_object()?;
        while has_more {
            let key = self.key()?;
            member(self, key)?;
            has_more = self.next_member()?;
        }
        Ok(())
    }

    /// Passes the usual string, which is ASCII with no escapes, if it comes next and is whole in the buffer.
    #[inline]
    fn plain_string(&mut self) -> Option<&str> {
        let rest = self.buffer[self.at..].strip_prefix(b"\"")?;
        let (text, after) =
            rest.split_at(rest.iter().position(|&byte| matches!(byte, b'"' | b'\\' | ..b' ' | 0x80..))?);
        after.starts_with(b"\"").then(|| {
            self.at += text.len() + 2;
            // SAFETY: the search stopped at the first byte that is not ASCII, if not before.
            unsafe { str::from_utf8_unchecked(text) }
        })
    }

    /// Likewise for a number that is a few digits and nothing else.
    #[inline]
    pub(super) fn small_natural(&mut self) -> Option<i64> {
        let rest = &self.buffer[self.at..];
        let length = rest.iter().position(|byte| !byte.is_ascii_digit())?;
        ((1..=18).contains(&length) && b",]}".contains(&rest[length])).then(|| {
            self.at += length;
            rest[..length].iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))
        })
    }

    #[inline]
    pub fn string(&mut self) -> Result<String> {
        self.peek()?;
        match self.plain_string() {
            Some(text) => Ok(text.to_owned()),
            None => self.any_string(),
        }
    }

    fn any_string(&mut self) -> Result<String> {
        let start = self.position();
        if !self.takes(b'"')? {
            return self.unexpected("a string");
        }
        let (mut bytes, mut has_escapes) = (Vec::new(), false);
        loop {
            let rest = &self.buffer[self.at..];
            let plain = rest.iter().position(|&byte| matches!(byte, b'"' | b'\\' | ..b' ')).unwrap_or(rest.len());
            bytes.extend_from_slice(&rest[..plain]);
            self.at += plain;
            match self.byte()? {
                Some(b'"') => break,
                Some(b'\\') => {
                    self.at += 1;
                    let Some(escaped) = self.byte()? else { continue };
                    bytes.extend([b'\\', escaped]);
                    (self.at, has_escapes) = (self.at + 1, true);
                }
                None | Some(..b' ') => return self.error_at(start, "this string does not end on its line"),
                Some(_) => {}
            }
        }
        self.at += 1;
        let Ok(text) = String::from_utf8(bytes) else { return self.error_at(start, "this string is not UTF-8") };
        if !text.is_ascii() {
            self.column_origin += (text.len() - text.chars().count()) as u64;
        }
        if !has_escapes {
            return Ok(text);
        }
        serde_json::from_str(&format!("\"{text}\""))
            .or_else(|_| self.error_at(start, "this string has a faulty escape"))
    }

    /// A number, `true`, `false` or `null`, or else something that resembles one.
    pub(super) fn word(&mut self) -> Result<String> {
        let mut word = String::new();
        while let Some(byte) = self.byte()?.filter(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)) {
            word.push(byte as char);
            self.at += 1;
        }
        if word.is_empty() { self.unexpected("a value") } else { Ok(word) }
    }
}
