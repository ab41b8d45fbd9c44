//! Turns the positions in SANY's and TLC's messages into the user's own.

use crate::model::Source;
use crate::origin::{Origin, Piece};
use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use std::ops::Range;

const MAX_EXCERPT_CHARS: usize = 80;

/// A position as the checker gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub module: String,
    pub line: u32,
    pub column: u32,
}

/// Reads the numbers between `literals`, the first of which must start `text`. Returns them and what follows the last.
pub fn numbers_between<'a, const N: usize>(text: &'a str, literals: [&str; N]) -> Option<([u32; N], &'a str)> {
    let (mut numbers, mut rest) = ([0; N], text);
    for (number, literal) in numbers.iter_mut().zip(literals) {
        rest = rest.strip_prefix(literal)?;
        let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        *number = rest[..digits].parse().ok()?;
        rest = &rest[digits..];
    }
    Some((numbers, rest))
}

fn span_at_start(text: &str) -> Option<(Span, usize)> {
    let ([line, column, ..], rest) = numbers_between(text, ["line ", ", col ", " to line ", ", col "])
        .or_else(|| numbers_between(text, ["Line ", ", column ", " to line ", ", column "]))?;
    let rest = rest.strip_prefix(" of module ").or_else(|| rest.strip_prefix(" in "))?;
    let len = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    Some((Span { module: rest[..len].to_owned(), line, column }, text.len() - rest.len() + len))
}

/// Each `line 1, col 2 to line 3, col 4 of module M` in `text`.
pub fn spans(text: &str) -> impl DoubleEndedIterator<Item = (Span, Range<usize>)> {
    text.match_indices(['l', 'L'])
        .filter_map(|(start, _)| span_at_start(&text[start..]).map(|(span, len)| (span, start..start + len)))
}

/// Each character with its column.
fn columns(line: &str) -> impl Iterator<Item = (u32, char)> {
    line.chars().scan(0, |column: &mut u32, character| {
        *column = tla_syntax::columns_after(*column, character);
        Some((*column, character))
    })
}

#[derive(Clone, Copy)]
pub struct SourceMap<'a> {
    pub sources: &'a [Source],
    pub ignores_layout: bool,
}

impl<'a> SourceMap<'a> {
    pub fn exact(sources: &'a [Source]) -> Self {
        Self { sources, ignores_layout: false }
    }

    pub fn source(&self, module: &str) -> Option<&'a Source> {
        self.sources.iter().find(|source| source.module == module)
    }

    /// None where there is no line to point at.
    pub fn location(&self, span: &Span) -> Option<Location> {
        let source = self.source(&span.module).filter(|_| !self.ignores_layout)?;
        if source.additions.iter().any(|addition| addition.contains(span.line)) {
            return None;
        }
        if let Some(origin) = &source.quint {
            return origin.location(origin.piece_at((span.line, span.column))?);
        }
        let (path, line) = match &source.translation {
            Some(added) if span.line > added.last_line => {
                (&source.path, added.next_source_line + (span.line - added.last_line - 1))
            }
            Some(added) if span.line >= added.first_line => {
                let action = source.definitions.iter().find(|each| each.lines.0 == span.line && span.column == 1);
                if let Some(label) = action.and_then(|action| added.labels.iter().find(|each| each.text == action.name))
                {
                    return Some(label.position.in_file(&source.path));
                }
                (&added.generated_path, span.line)
            }
            _ => (&source.path, span.line),
        };
        Some(Location::new(path, line, span.column))
    }

    pub fn describe(&self, span: &Span) -> String {
        if let Some(location) = self.location(span) {
            return location.to_string();
        }
        let Some(source) = self.source(&span.module) else {
            return format!("line {} of module {}", span.line, span.module);
        };
        if let Some(addition) = source.additions.iter().find(|addition| addition.contains(span.line)) {
            return addition.name.clone();
        }
        if let Some(origin) = &source.quint {
            return origin.describe((span.line, span.column));
        }
        let definition = source.definitions.iter().find(|definition| definition.contains(span.line));
        let line = source.code.lines().nth((span.line as usize).saturating_sub(1)).unwrap_or_default();
        let inside = definition.map_or_else(String::new, |definition| format!(", in {}", definition.name));
        format!("{}{inside}: `{}`", source.path, shortened(line.trim(), MAX_EXCERPT_CHARS))
    }

    pub fn rewrite(&self, text: &str) -> String {
        let (mut rewritten, mut copied) = (String::new(), 0);
        for (span, range) in spans(text) {
            if range.start >= copied {
                rewritten.extend([&text[copied..range.start], &self.describe(&span)]);
                copied = range.end;
            }
        }
        rewritten + &text[copied..]
    }

    /// The code at a position such as [`spans`] finds, on one line.
    pub fn excerpt(&self, position: &str) -> Option<String> {
        let (span, _) = span_at_start(position)?;
        let ([first, from, last, to], _) = numbers_between(position, ["line ", ", col ", " to line ", ", col "])?;
        if self.source(&span.module)?.quint.is_some() {
            return self.quint_piece(position).map(|(origin, piece)| origin.excerpt(piece));
        }
        let lines = (1..).zip(self.source(&span.module)?.code.lines()).filter(|(at, _)| (first..=last).contains(at));
        let parts = lines.map(|(at, line)| {
            let is_inside = |column: &u32| (at > first || *column >= from) && (at < last || *column <= to);
            columns(line).filter(|(column, _)| is_inside(column)).map(|(_, character)| character).collect::<String>()
        });
        Some(parts.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn quint_piece(&self, position: &str) -> Option<(&'a Origin, &'a Piece)> {
        let origin = self.source(&span_at_start(position)?.0.module)?.quint.as_ref()?;
        let ([first, from, last, to], _) = numbers_between(position, ["line ", ", col ", " to line ", ", col "])?;
        Some((origin, origin.pieces.iter().find(|piece| piece.translated == [(first, from), (last, to)])?))
    }

    fn quint(&self) -> Option<&'a Origin> {
        self.sources.iter().find_map(|source| source.quint.as_ref())
    }

    /// A value that a checker printed, in the model's own notation. `position` is that of its expression, if known.
    pub fn value(&self, printed: &str, position: &str) -> String {
        let of_type = self.quint_piece(position).and_then(|(origin, piece)| origin.types.get(piece.of_type));
        self.quint().and_then(|_| Origin::value(printed, of_type)).unwrap_or_else(|| printed.to_owned())
    }

    /// A call such as `Take(w1)`, in the model's own names and notation.
    pub fn call(&self, printed: &str) -> String {
        self.quint().and_then(|origin| origin.call(printed)).unwrap_or_else(|| printed.to_owned())
    }

    pub fn error_at(&self, span: &Span, message: &str) -> Diagnostic {
        match self.location(span) {
            Some(location) => Diagnostic::error(self.rewrite(message)).at(location),
            None => Diagnostic::error(format!("{}: {}", self.describe(span), self.rewrite(message))),
        }
    }

    /// Where `name` is defined, if that is in just one source.
    pub fn definition(&self, name: &str) -> Option<Span> {
        let mut found = self.sources.iter().filter_map(|source| {
            let line = source.definitions.iter().find(|definition| definition.name == name)?.lines.0;
            let indent = source.code.lines().nth(line as usize - 1)?.find(|c: char| !c.is_whitespace())?;
            Some(Span { module: source.module.clone(), line, column: indent as u32 + 1 })
        });
        found.next().filter(|_| found.next().is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Extent, Translation};

    fn sources() -> [Source; 1] {
        [Source {
            module: "M".into(),
            path: "a/M.tla".into(),
            code: "---- MODULE M ----\nInv ==\n  x > 0\n".into(),
            translation: Some(Translation {
                generated_path: "gen/M.tla".into(),
                first_line: 10,
                last_line: 20,
                next_source_line: 10,
                labels: Vec::new(),
            }),
            definitions: vec![Extent { name: "Inv".into(), lines: (2, 3) }],
            additions: vec![Extent { name: "`view = \"x\"`".into(), lines: (30, 31) }],
            ..Source::default()
        }]
    }

    fn rewritten(line: u32, ignores_layout: bool) -> String {
        let text = format!("at line {line}, col 3 to line 99, col 7 of module M.");
        SourceMap { sources: &sources(), ignores_layout }.rewrite(&text)
    }

    #[test]
    fn lines_map_around_a_translation_and_to_attributes() {
        assert_eq!(
            [3, 10, 20, 21, 31].map(|line| rewritten(line, false)),
            ["at a/M.tla:3:3.", "at gen/M.tla:10:3.", "at gen/M.tla:20:3.", "at a/M.tla:10:3.", "at `view = \"x\"`."]
        );
    }

    #[test]
    fn without_layout_a_position_is_a_definition_and_an_excerpt() {
        assert_eq!(rewritten(3, true), "at a/M.tla, in Inv: `x > 0`.");
    }
}
