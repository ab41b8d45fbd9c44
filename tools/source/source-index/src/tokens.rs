//! Compares and digests code by its tokens, so that layout and comments do not count.
//!
//! Formatters also add trailing commas, semicolons and parentheses, and change quotes. Front ends leave such tokens out
//! of the tree, and a pattern may have them.

use crate::{Role, Syntax};
use source_places::Language;
use std::borrow::Cow;

/// Written together, these are one token and not two.
const COMPOUNDS: [&str; 7] = ["++", "--", "&&", "||", "**", "<-", "//"];

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn is_script(language: Language) -> bool {
    matches!(language, Language::Python | Language::Typescript)
}

/// `text`, which may be the text of `token`, with double quotes where the language makes no difference.
fn canonical<'a>(token: Syntax<'_>, text: &'a str) -> Cow<'a, str> {
    if token.role() != Role::Literal || !is_script(token.file.language) || !text.contains('\'') {
        return text.into();
    }
    let (prefix, quoted) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(0));
    let opened = quoted.trim_start_matches('\'');
    let content = opened.trim_end_matches('\'');
    let quotes = |count| "\"".repeat(count);
    format!("{prefix}{}{content}{}", quotes(quoted.len() - opened.len()), quotes(opened.len() - content.len())).into()
}

/// The SHA-256 of a node's tokens. It covers where statements start and end, which is layout in Python and Go.
/// Of a part that did not parse, every byte counts.
pub fn digest(syntax: Syntax<'_>) -> String {
    let mut unparsed = syntax.unparsed_parts().peekable();
    let mut add_unparsed_before = |end: usize, bytes: &mut Vec<u8>| {
        while let Some(part) = unparsed.next_if(|part| part.bytes.start < end) {
            bytes.extend([&[4], syntax.file.text[part.bytes.clone()].as_bytes(), &[0]].concat());
        }
    };
    let (mut bytes, mut statement_ends) = (Vec::with_capacity(syntax.bytes().len()), Vec::new());
    for each in syntax.descendants() {
        while statement_ends.pop_if(|end| *end <= each.index).is_some() {
            bytes.push(3);
        }
        if each.node().is_statement {
            bytes.push(2);
            statement_ends.push(each.node().after);
        }
        if each.is_token() {
            add_unparsed_before(each.bytes().start, &mut bytes);
            bytes.extend_from_slice(canonical(each, each.text()).as_bytes());
            bytes.push(0);
        }
    }
    add_unparsed_before(usize::MAX, &mut bytes);
    system::files::sha256(&bytes)
}

/// A node on one line and without comments, as a selector's `tokens`.
pub fn render(syntax: Syntax<'_>) -> String {
    let (mut text, mut previous_end) = (String::new(), None);
    for token in syntax.tokens() {
        let is_tight = text.ends_with(['(', '[']) || matches!(token.text(), ")" | "]" | "," | ";" | ".");
        if previous_end.is_some_and(|end| end < token.node().start) && !is_tight {
            text.push(' ');
        }
        text += token.text();
        previous_end = Some(token.node().end);
    }
    text
}

/// `pattern` without the space and comments at its start.
pub fn skip_trivia(language: Language, mut pattern: &str) -> &str {
    let line_comment = if language == Language::Python { "#" } else { "//" };
    loop {
        pattern = pattern.trim_start();
        pattern = if pattern.starts_with(line_comment) {
            pattern.trim_start_matches(|character| character != '\n')
        } else if let Some((_, rest)) = pattern.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
            rest
        } else if let Some(rest) = pattern.strip_prefix("\\\n") {
            rest
        } else {
            return pattern;
        };
    }
}

/// Whether `pattern` is all the tokens of `syntax`, and nothing else.
pub fn matches(syntax: Syntax<'_>, pattern: &str) -> bool {
    let mut reader = Pattern { language: syntax.file.language, rest: pattern, previous: None, open_parentheses: 0 };
    syntax.tokens().all(|token| reader.take(token)) && reader.is_finished()
}

struct Pattern<'a> {
    language: Language,
    rest: &'a str,
    previous: Option<Syntax<'a>>,
    /// Those around a whole expression that the code lacks.
    open_parentheses: usize,
}

impl<'a> Pattern<'a> {
    fn take(&mut self, token: Syntax<'a>) -> bool {
        loop {
            self.rest = skip_trivia(self.language, self.rest);
            if self.starts_with(token) {
                (self.rest, self.previous) = (&self.rest[token.text().len()..], Some(token));
                return true;
            }
            if !self.skip_optional(Some(token)) {
                return false;
            }
        }
    }

    fn is_finished(&mut self) -> bool {
        loop {
            self.rest = skip_trivia(self.language, self.rest);
            if self.rest.is_empty() || !self.skip_optional(None) {
                return self.rest.is_empty() && self.open_parentheses == 0;
            }
        }
    }

    fn starts_with(&self, token: Syntax<'_>) -> bool {
        let text = token.text();
        let Some((head, tail)) = self.rest.split_at_checked(text.len()) else { return false };
        let splits_word = text.ends_with(is_word) && tail.starts_with(is_word);
        let is_compound = |rest: &str| COMPOUNDS.iter().any(|each| text.len() == 1 && rest.starts_with(each));
        let splits_operator = is_compound(self.rest) && !is_compound(&token.file.text[token.bytes().start..]);
        canonical(token, head) == canonical(token, text) && !splits_word && !splits_operator
    }

    /// Passes a token that a formatter may have removed from the code before `next`.
    fn skip_optional(&mut self, next: Option<Syntax<'_>>) -> bool {
        let next_text = next.map_or("", Syntax::text);
        let previous_text = self.previous.map_or("", Syntax::text);
        let is_optional = match self.rest.as_bytes().first() {
            Some(b',') => {
                let is_last = !matches!(previous_text, "," | "[")
                    && !skip_trivia(self.language, &self.rest[1..]).starts_with(',');
                self.language != Language::Csharp && is_last && next.is_some_and(ends_list)
            }
            Some(b';') => is_script(self.language) || self.language == Language::Go,
            Some(b'(') if is_script(self.language) && precedes_whole_expression(previous_text) => {
                self.open_parentheses += 1;
                true
            }
            Some(b')') if self.open_parentheses > 0 && (next_text.is_empty() || next_text == ":") => {
                self.open_parentheses -= 1;
                true
            }
            _ => false,
        };
        self.rest = &self.rest[usize::from(is_optional)..];
        is_optional
    }
}

fn precedes_whole_expression(token: &str) -> bool {
    let is_comparison = matches!(token, "==" | "===" | "!=" | "!==" | "<=" | ">=");
    matches!(token, "return" | "if" | "elif" | "while") || (token.ends_with('=') && !is_comparison)
}

/// A comma before any other closing bracket makes a tuple.
fn ends_list(token: Syntax<'_>) -> bool {
    let makes_tuple = |list: Syntax<'_>| {
        matches!(list.kind(), "parenthesized_expression" | "subscript")
            && list.children().all(|each| each.text() != ",")
    };
    matches!(token.text(), ")" | "]" | "}" | ">") && !token.parent().is_some_and(makes_tuple)
}

/// Words and single marks: rough tokens, for judging how alike two pieces of code are.
pub fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let len = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..len]);
        rest = rest[len..].trim_start();
    }
    words
}
