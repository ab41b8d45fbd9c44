//! Sets aside the parts of a C++ file that do not parse, so that the rest does.
//!
//! The parser's own recovery guesses where declarations end, so none of it is used. Brackets give each piece its extent,
//! each piece is parsed alone, and what remains must then parse with no error.

mod lexer;
mod pieces;
mod stand_ins;

use crate::errors;
use lexer::{Class, Token};
use pieces::Piece;
use source_index::UnparsedPart;
use source_places::Language;
use std::collections::BTreeSet;
use std::ops::Range;
use tree_sitter::{Parser, Tree};

/// A scope that is nested deeper is one piece.
const MAX_SCOPES: usize = 32;

/// A tree with no error, and the parts of `text` that it leaves out. None if their extent is not certain.
pub fn parse_around_errors(path: &str, text: &str) -> Option<(Tree, Vec<UnparsedPart>)> {
    let tokens = lexer::tokens(text)?;
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).ok()?;
    let mut recovery = Recovery { path, text, parser, readable: text.as_bytes().to_vec(), parts: Vec::new() };
    recovery.read_pieces(pieces::split(&tokens, 0)?, &Scope::default())?;
    let tree = recovery.parser.parse(&recovery.readable, None)?;
    (!tree.root_node().has_error()).then_some((tree, recovery.parts))
}

#[derive(Default)]
struct Scope {
    depth: usize,
    is_class: bool,
    /// The words in its heading, and in those around it.
    words: BTreeSet<String>,
}

impl Scope {
    /// What a piece needs before and after it, to be parsed alone.
    fn frame(&self) -> [&'static str; 2] {
        if self.is_class { ["struct S {\n", "\n};\n"] } else { ["", "\n"] }
    }
}

struct Recovery<'a> {
    path: &'a str,
    text: &'a str,
    parser: Parser,
    /// `text` with stand-ins, and with spaces for `parts`.
    readable: Vec<u8>,
    parts: Vec<UnparsedPart>,
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

fn words<'a>(tokens: impl IntoIterator<Item = &'a Token<'a>>) -> BTreeSet<String> {
    let texts = tokens.into_iter().filter(|token| token.class != Class::Literal).map(|token| token.text);
    let all = texts.flat_map(|text| text.split(|each| !lexer::is_word(each)));
    all.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of `tokens`, but for those that only qualify a name.
fn declarable_words<'a>(tokens: &'a [Token<'a>]) -> BTreeSet<String> {
    let qualifies = |at: usize| tokens.get(at + 1).is_some_and(|next| next.text == "::");
    words((0..tokens.len()).filter(|at| !qualifies(*at)).map(|at| &tokens[at]))
}

/// The bytes between the braces around `body`.
fn inside(piece: Piece<'_>, body: &Range<usize>) -> Range<usize> {
    piece.tokens[body.start - 1].end()..piece.tokens[body.end].start
}

/// Whether a macro such as `BEGIN_NAMESPACE` may give other names to the declarations that follow.
fn may_change_scope(piece: Piece<'_>) -> bool {
    piece.outer().any(|(at, token)| {
        let is_name = (at > 0 && piece.tokens[at - 1].text == "namespace")
            || piece.tokens.get(at + 1).is_some_and(|next| next.text == "::");
        let is_bracket = |part| matches!(part, "BEGIN" | "END" | "OPEN" | "CLOSE" | "NAMESPACE");
        token.is_macro() && !is_name && token.text.split('_').any(is_bracket)
    })
}

impl Recovery<'_> {
    fn read_pieces(&mut self, pieces: Vec<Piece<'_>>, scope: &Scope) -> Option<()> {
        pieces.into_iter().try_for_each(|piece| self.read_piece(piece, scope))
    }

    fn read_piece(&mut self, piece: Piece<'_>, scope: &Scope) -> Option<()> {
        if let Some((members, inner)) = self.members(piece, scope) {
            return self.read_pieces(members, &inner);
        }
        let mut tree = self.parse(piece, scope, None)?;
        let stand_ins = if tree.root_node().has_error() { stand_ins::find(piece.tokens) } else { Vec::new() };
        if !stand_ins.is_empty() {
            for (start, stand_in) in stand_ins {
                self.readable[start..start + stand_in.len()].copy_from_slice(stand_in.as_bytes());
            }
            tree = self.parse(piece, scope, None)?;
        }
        if !tree.root_node().has_error() {
            return Some(());
        }
        let is_scope_certain = !may_change_scope(piece) && (scope.is_class || !piece.is_cut_short());
        is_scope_certain.then(|| self.set_aside(piece, scope, &tree))
    }

    /// The pieces of a namespace or class whose heading parses.
    fn members<'a>(&mut self, piece: Piece<'a>, scope: &Scope) -> Option<(Vec<Piece<'a>>, Scope)> {
        let body = piece.body().filter(|_| piece.may_be_scope() && scope.depth < MAX_SCOPES)?;
        let is_class = match self.kind_of_body(piece, scope, &body)? {
            "field_declaration_list" => true,
            "declaration_list" => false,
            _ => return None,
        };
        let words = &scope.words | &words(&piece.tokens[..body.start]);
        let inner = Scope { depth: scope.depth + 1, is_class, words };
        Some((pieces::split(&piece.tokens[body], inner.depth)?, inner))
    }

    /// None unless the piece parses once its body is empty.
    fn kind_of_body(&mut self, piece: Piece<'_>, scope: &Scope, body: &Range<usize>) -> Option<&'static str> {
        let bytes = inside(piece, body);
        let tree = self.parse(piece, scope, Some(&bytes)).filter(|tree| !tree.root_node().has_error())?;
        let after_brace = bytes.start - piece.tokens[0].start + scope.frame()[0].len();
        let kind = tree.root_node().descendant_for_byte_range(after_brace - 1, after_brace)?.parent()?.kind();
        Some(kind)
    }

    fn parse(&mut self, piece: Piece<'_>, scope: &Scope, without: Option<&Range<usize>>) -> Option<Tree> {
        let (bytes, [before, after]) = (lexer::bytes(piece.tokens), scope.frame().map(str::as_bytes));
        let gap = without.cloned().unwrap_or(bytes.end..bytes.end);
        let code = [before, &self.readable[bytes.start..gap.start], &self.readable[gap.end..bytes.end], after];
        self.parser.parse(code.concat(), None)
    }

    /// `tree` is that of the piece alone. A function keeps its heading if that parses, which tells it from its overloads.
    fn set_aside(&mut self, piece: Piece<'_>, scope: &Scope, tree: &Tree) {
        let (whole, tokens) = (lexer::bytes(piece.tokens), piece.tokens);
        let in_file = |offset: usize| (whole.start + offset.saturating_sub(scope.frame()[0].len())).min(whole.end);
        let cause = errors::first(Language::Cpp, self.path, self.text, tree, in_file);
        // Outside a class, only a macro has neither a return type nor a qualifier.
        let function_body = piece.function_body().filter(|_| scope.is_class || tokens[1].text != "(");
        let (bytes, code, mut declarable) = match function_body.clone() {
            Some(body) if self.kind_of_body(piece, scope, &body) == Some("compound_statement") => {
                (inside(piece, &body), &tokens[body], BTreeSet::new())
            }
            Some(body) => (whole, tokens, &declarable_words(&tokens[..body.start]) | &words(&tokens[body.end..])),
            None => (whole, tokens, declarable_words(tokens)),
        };
        if function_body.is_some_and(|body| pieces::defines_type(&tokens[body])) {
            declarable.extend(declarable_words(code));
        }
        let qualifiers = &scope.words | &words(tokens);
        blank(&mut self.readable[bytes.clone()]);
        self.parts.push(UnparsedPart { bytes, cause, words: words(code), declarable, qualifiers });
    }
}
