//! Splits text where SANY's lexer does, as far as comments, strings and names go. TLC reads a cfg with the same one.

use crate::{Name, Position, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    Comment,
    /// A name, a keyword or a number.
    Word,
    Str,
    /// `---- MODULE`
    ModuleStart,
    /// `====`
    ModuleEnd,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub position: Position,
}

impl Token<'_> {
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Space | Kind::Comment)
    }

    pub fn name(&self) -> Name {
        Name { text: self.text.to_owned(), position: self.position }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn is_identifier(text: &str) -> bool {
    text.bytes().all(is_word_byte) && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

fn run_of(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// The length of the dashes at the start of `text`, and of the `MODULE` that follows them if one does.
fn dashes_and_keyword(text: &str) -> (usize, Option<usize>) {
    let dashes = run_of(text, |byte| byte == b'-');
    let keyword = dashes + run_of(&text[dashes..], |byte| byte == b' ');
    (dashes, (dashes >= 4 && text[keyword..].starts_with("MODULE")).then_some(keyword + "MODULE".len()))
}

fn block_comment_len(text: &str) -> Option<usize> {
    let (mut depth, mut end) = (0_usize, 0);
    loop {
        match text.as_bytes().get(end..end + 2)? {
            b"(*" => (depth, end) = (depth + 1, end + 2),
            b"*)" if depth == 1 => return Some(end + 2),
            b"*)" => (depth, end) = (depth - 1, end + 2),
            _ => end += 1,
        }
    }
}

fn string_len(text: &str) -> Result<usize, &'static str> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next() {
            Some((index, b'"')) => return Ok(index + 1),
            Some((_, b'\\')) if !bytes.next().is_some_and(|(_, byte)| b"ntrf\\\"".contains(&byte)) => {
                return Err(r#"this string has an escape that TLA+ lacks. It has \", \\, \n, \t, \r and \f."#);
            }
            None | Some((_, b'\n')) => return Err("this string does not end on its line"),
            _ => {}
        }
    }
}

pub struct Lexer<'a> {
    rest: &'a str,
    position: Position,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, position: Position { line: 1, column: 1 } }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn take(&mut self, len: usize) -> &'a str {
        let (text, rest) = self.rest.split_at(len);
        self.rest = rest;
        for character in text.chars() {
            match character {
                '\n' => self.position = Position { line: self.position.line + 1, column: 1 },
                _ => self.position.column += 1,
            }
        }
        text
    }

    /// Takes the prose that comes before the next `---- MODULE`, if there is one.
    pub fn take_until_module(&mut self) -> Option<&'a str> {
        let mut start = 0;
        loop {
            start += self.rest[start..].find("----")?;
            match dashes_and_keyword(&self.rest[start..]) {
                (_, Some(_)) => return Some(self.take(start)),
                (dashes, None) => start += dashes,
            }
        }
    }

    pub fn next_token(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        let (rest, position) = (self.rest, self.position);
        let Some(first) = rest.chars().next() else { return Ok(None) };
        let error = |message: &str| SyntaxError::new(position, message);
        let (kind, len) = match rest.as_bytes() {
            [b' ' | b'\t' | b'\n', ..] => (Kind::Space, run_of(rest, |byte| b" \t\n".contains(&byte))),
            [b'\\', b'*', ..] => (Kind::Comment, run_of(rest, |byte| byte != b'\n')),
            [b'(', b'*', ..] => {
                let unclosed = "this comment is never closed. Comments nest, so each (* inside it needs its own *).";
                (Kind::Comment, block_comment_len(rest).ok_or_else(|| error(unclosed))?)
            }
            [b'"', ..] => (Kind::Str, string_len(rest).map_err(error)?),
            [b'-', b'-', b'-', b'-', ..] => match dashes_and_keyword(rest) {
                (_, Some(len)) => (Kind::ModuleStart, len),
                (dashes, None) => (Kind::Symbol, dashes),
            },
            [b'=', b'=', b'=', b'=', ..] => (Kind::ModuleEnd, run_of(rest, |byte| byte == b'=')),
            // These decide whether a following `\*` or `*` starts a comment, as in `\/\*` and `/\*`.
            [b'/', b'\\' | b'/', ..] | [b'\\', b'/', ..] | [b'<', b'-' | b'<', ..] => (Kind::Symbol, 2),
            [b'\\', next, ..] if next.is_ascii_alphabetic() => (Kind::Symbol, 1 + run_of(&rest[1..], is_word_byte)),
            [byte, ..] if is_word_byte(*byte) => (Kind::Word, run_of(rest, is_word_byte)),
            _ => (Kind::Symbol, first.len_utf8()),
        };
        if kind != Kind::Comment && rest[..len].contains('\u{fffd}') {
            return Err(error("this is not valid UTF-8. Save the file as UTF-8."));
        }
        Ok(Some(Token { kind, text: self.take(len), position }))
    }

    /// The next token that is neither space nor comment.
    pub fn next_code(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        loop {
            match self.next_token()? {
                Some(token) if !token.is_code() => {}
                other => return Ok(other),
            }
        }
    }
}
