//! S-expressions that describe terms, for the file of known differences. docs/fuzzing.md has the notation.

use crate::form::Form;
use crate::signature::{Aliases, parse_type};
use crate::term::Term;
use diagnostics::text::did_you_mean;
use tla_syntax::types::{Bindings, Type};

const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub enum Pattern {
    Anything,
    Negative,
    /// `?x`, which must be the same term each time.
    Variable(String),
    /// A numeral, `TRUE`, `FALSE` or a string, as it is printed.
    Literal(String),
    /// A form or a library operator, its first operands, and whether more may follow.
    Head(String, Vec<Pattern>, bool),
    Typed(Box<Pattern>, Type),
    Within(Box<Pattern>),
    All(Vec<Pattern>),
    Any(Vec<Pattern>),
}

impl Pattern {
    /// An error is a clause that says what is wrong.
    pub fn parse(mut text: &str) -> Result<Self, String> {
        let first = token(&mut text)?;
        let pattern = Self::starting(first, &mut text, 0)?;
        if text.trim().is_empty() { Ok(pattern) } else { Err(format!("`{}` follows its end", text.trim())) }
    }

    fn starting(first: &str, rest: &mut &str, depth: usize) -> Result<Self, String> {
        Ok(match first {
            "(" if depth == MAX_DEPTH => return Err(format!("it is nested over {MAX_DEPTH} deep")),
            "(" => Self::list(rest, depth)?,
            ")" | "..." => return Err(format!("`{first}` is out of place")),
            "_" => Self::Anything,
            "negative" => Self::Negative,
            _ if first.starts_with('?') => Self::Variable(first.to_owned()),
            _ if first.starts_with('"') || first.parse::<i64>().is_ok() || ["TRUE", "FALSE"].contains(&first) => {
                Self::Literal(first.to_owned())
            }
            _ => Self::Head(head(first)?, Vec::new(), true),
        })
    }

    fn list(rest: &mut &str, depth: usize) -> Result<Self, String> {
        let (name, mut items, mut is_open) = (token(rest)?, Vec::new(), false);
        loop {
            match token(rest)? {
                ")" => break,
                "..." if !is_open => is_open = true,
                _ if is_open => return Err("`...` must come last".to_owned()),
                first => items.push(Self::starting(first, rest, depth + 1)?),
            }
        }
        Ok(match (name, &*items) {
            ("&", [_, ..]) if !is_open => Self::All(items),
            ("|", [_, ..]) if !is_open => Self::Any(items),
            ("..", [_]) if !is_open => Self::Within(items.remove(0).into()),
            (":", [_, Self::Literal(text)]) if !is_open => {
                let ty = parse_type(text.trim_matches('"'), &Aliases::new())?;
                Self::Typed(items.remove(0).into(), ty)
            }
            ("&" | "|" | ".." | ":", _) => return Err(format!("`{name}` has the wrong operands")),
            _ => Self::Head(head(name)?, items, is_open),
        })
    }

    pub fn occurs_in(&self, term: &Term) -> bool {
        term.subterms().any(|each| self.matches(each, &mut Vec::new()))
    }

    fn matches<'a>(&'a self, term: &'a Term, bound: &mut Vec<(&'a str, &'a Term)>) -> bool {
        let before = bound.len();
        let is_match = match self {
            Self::Anything => true,
            Self::Negative => term.form == Form::Integer && term.number < 0,
            Self::Variable(name) => {
                bound.push((name, term));
                bound.iter().all(|(each, earlier)| each != name || *earlier == term)
            }
            Self::Literal(text) => term.operands.is_empty() && term.to_string() == *text,
            Self::Head(name, operands, is_open) => {
                let count = term.operands.len();
                term.head() == name
                    && (operands.len() == count || (*is_open && operands.len() < count))
                    && operands.iter().zip(&term.operands).all(|(pattern, each)| pattern.matches(each, bound))
            }
            Self::Typed(inner, ty) => ty.matches(&term.ty, &mut Bindings::new()) && inner.matches(term, bound),
            Self::Within(inner) => term.subterms().any(|each| inner.matches(each, bound)),
            Self::All(patterns) => patterns.iter().all(|pattern| pattern.matches(term, bound)),
            Self::Any(patterns) => patterns.iter().any(|pattern| pattern.matches(term, bound)),
        };
        bound.truncate(if is_match { bound.len() } else { before });
        is_match
    }
}

fn head(name: &str) -> Result<String, String> {
    if name.contains('!') || Form::named(name).is_some() {
        return Ok(name.to_owned());
    }
    let hint = did_you_mean(name, Form::ALL.iter().map(|form| form.name()));
    Err(format!("`{name}` is neither a form nor `Module!Operator`.{hint}"))
}

fn token<'a>(rest: &mut &'a str) -> Result<&'a str, String> {
    let text = rest.trim_start();
    let length = match text.chars().next().ok_or("it ends too early")? {
        '(' | ')' => 1,
        '"' => text[1..].find('"').ok_or("a string does not end")? + 2,
        _ => text.find(|each: char| each.is_whitespace() || "()".contains(each)).unwrap_or(text.len()),
    };
    *rest = &text[length..];
    Ok(&text[..length])
}
