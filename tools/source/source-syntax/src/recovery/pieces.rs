//! Cuts the inside of a file, namespace or class into pieces, by brackets and semicolons alone.
//!
//! A piece is a declaration, or several where it is not clear that one has ended.

use super::lexer::{Class, Token};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub tokens: &'a [Token<'a>],
    depth: usize,
}

fn is_type_key(token: &Token<'_>) -> bool {
    matches!(token.text, "class" | "struct" | "union" | "enum")
}

/// Whether `tokens` may define a type, whose members are then declarations.
pub fn defines_type(tokens: &[Token<'_>]) -> bool {
    let has_body =
        |at: usize| tokens[at..].iter().find(|each| matches!(each.text, ";" | "{")).is_some_and(|it| it.text == "{");
    (0..tokens.len()).any(|at| is_type_key(&tokens[at]) && has_body(at))
}

impl<'a> Piece<'a> {
    /// The tokens that are in none of its brackets, with their indexes.
    pub fn outer(self) -> impl DoubleEndedIterator<Item = (usize, &'a Token<'a>)> {
        self.tokens.iter().enumerate().filter(move |(_, token)| token.depth == self.depth)
    }

    fn has_type_key(self) -> bool {
        let is_parameter = |at: usize| at > 0 && matches!(self.tokens[at - 1].text, "<" | ",");
        self.outer().any(|(at, token)| is_type_key(token) && !is_parameter(at))
    }

    pub fn may_be_scope(self) -> bool {
        self.has_type_key() || self.outer().any(|(_, token)| matches!(token.text, "namespace" | "extern"))
    }

    /// The indexes of the tokens inside its last braces.
    pub fn body(self) -> Option<Range<usize>> {
        let last = |text| self.outer().rfind(|(_, token)| token.text == text).map(|(at, _)| at);
        Some(last("{")? + 1..last("}")?).filter(|body| body.start <= body.end)
    }

    /// Its body, if that is a function's. The braces after a macro's arguments could be a class's.
    pub fn function_body(self) -> Option<Range<usize>> {
        let body = self.body().filter(|_| !self.may_be_scope())?;
        let head = || self.outer().take_while(|(at, _)| *at < body.start);
        let names_function = |(at, token): (usize, &Token<'_>)| {
            let is_name = token.class == Class::Word && !token.is_macro();
            token.text == "operator" || (is_name && self.tokens[at + 1].text == "(")
        };
        (head().any(names_function) && head().all(|(_, token)| token.text != ";")).then_some(body)
    }

    pub fn is_cut_short(self) -> bool {
        self.tokens.last().is_some_and(|last| last.is_code() && !matches!(last.text, ";" | "}"))
    }

    /// Whether its last token ends a declaration, given the code that follows.
    fn is_complete(self, next: Option<&Token<'_>>) -> bool {
        let starts_another = |next: &Token<'_>| {
            (next.class == Class::Word && next.text != "catch") || matches!(next.text, "~" | "::" | "[")
        };
        // The braces of `requires requires { ... }` are no body.
        let is_constraint = || {
            let count = |text| self.outer().filter(|(_, token)| token.text == text).count();
            count("requires") > count("{")
        };
        match self.tokens.iter().rfind(|token| token.is_code()).filter(|last| last.depth == self.depth) {
            Some(last) if last.text == ";" => true,
            Some(last) if last.text == "}" => {
                next.is_none_or(starts_another) && !self.has_type_key() && !is_constraint()
            }
            _ => false,
        }
    }
}

/// `tokens` lie at `depth` or deeper. Access labels, and each `#if` around whole pieces, are in no piece.
/// None if an `#if` reaches outside `tokens`.
pub fn split<'a>(tokens: &'a [Token<'a>], depth: usize) -> Option<Vec<Piece<'a>>> {
    // For each `#if` around the piece: its index, and how many pieces came before it.
    let (mut pieces, mut around) = (Vec::new(), Vec::new());
    let (mut start, mut open_inside) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let is_first = at == start;
        match token.class {
            Class::If if is_first => around.push((at, pieces.len())),
            Class::Else if is_first => around.last().map(drop)?,
            Class::Endif if is_first => around.pop().map(drop)?,
            Class::If => open_inside += 1,
            Class::Else | Class::Endif if open_inside == 0 => {
                // The piece began in a branch and goes on, so it takes in the whole `#if`.
                let (opening, count) = around.pop()?;
                pieces.truncate(count);
                (start, open_inside) = (opening, usize::from(token.class == Class::Else));
            }
            Class::Endif => open_inside -= 1,
            _ => {}
        }
        let piece = Piece { tokens: &tokens[start..=at], depth };
        let is_label = matches!(piece.tokens, [word, colon]
            if matches!(word.text, "public" | "protected" | "private") && colon.text == ":");
        let is_between = is_label || (is_first && matches!(token.class, Class::If | Class::Else | Class::Endif));
        let is_directive = is_first && token.class == Class::OtherDirective;
        if is_between {
            start = at + 1;
        } else if is_directive
            || (open_inside == 0 && piece.is_complete(tokens[at + 1..].iter().find(|it| it.is_code())))
        {
            pieces.push(piece);
            start = at + 1;
        }
    }
    pieces.extend((start < tokens.len()).then(|| Piece { tokens: &tokens[start..], depth }));
    (around.is_empty() && open_inside == 0).then_some(pieces)
}
