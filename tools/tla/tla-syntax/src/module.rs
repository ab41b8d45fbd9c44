//! What the build needs from a `.tla` file without starting SANY: its name, its imports, and its code alone.

use crate::lexer::{Kind, Lexer, Token};
use crate::{Name, Position, SyntaxError};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    pub name: Name,
    /// The file without comments and surrounding prose. Every token keeps its line and column, since TLA+ reads
    /// aligned lists by column.
    pub code: String,
    /// The first mention of each module that is extended or instantiated, apart from those that the file defines.
    pub imports: Vec<Name>,
    pub has_proofs: bool,
}

const PROOF_KEYWORDS: [&str; 5] = ["PROOF", "BY", "OBVIOUS", "OMITTED", "QED"];

pub fn scan(text: &str) -> Result<Module, SyntaxError> {
    scan_into(Scanned::default(), text)
}

/// Like [`scan`], but the code keeps Apalache's type annotations.
pub fn scan_annotated(text: &str) -> Result<Module, SyntaxError> {
    scan_into(Scanned { keeps_annotations: true, ..Scanned::default() }, text)
}

fn scan_into(mut file: Scanned, text: &str) -> Result<Module, SyntaxError> {
    let mut lexer = Lexer::new(text);
    let start = Position { line: 1, column: 1 };
    let prose = lexer.take_until_module();
    let prose = prose.ok_or_else(|| SyntaxError::new(start, "there is no line like `---- MODULE Name ----` here"))?;
    file.blank(prose);
    file.module(&mut lexer)?;

    // Newer TLCs find a file's further modules after the first one's end.
    while let Some(prose) = lexer.take_until_module() {
        file.blank(prose);
        let (rest, len) = (lexer.rest(), file.code.len());
        if file.module(&mut lexer).is_err() {
            // It may be prose that only looks like a module. Keeping it all is safe.
            file.code.truncate(len);
            file.code.push_str(rest);
            break;
        }
    }
    Ok(file.finish())
}

/// Removes the empty lines of [`Module::code`], and returns the original number of each line that is left.
pub fn without_empty_lines(code: &str) -> (String, Vec<u32>) {
    code.lines()
        .zip(1..)
        .filter(|(line, _)| !line.is_empty())
        .map(|(line, number)| (format!("{line}\n"), number))
        .unzip()
}

/// Where the `====` that ends the first module of [`Module::code`] starts, as a byte offset.
pub fn end_of_first_module(code: &str) -> usize {
    let mut lexer = Lexer::new(code);
    let _ = Scanned::default().module(&mut lexer);
    code[..code.len() - lexer.rest().len()].trim_end_matches('=').len()
}

/// Checks that `text`, put between parentheses, can be nothing but one expression.
pub fn check_expression(text: &str) -> Result<(), SyntaxError> {
    let mut lexer = Lexer::new(text);
    let (mut depth, mut is_empty) = (0_usize, true);
    while let Some(token) = lexer.next_code()? {
        is_empty = false;
        depth = match (token.kind, token.text) {
            (_, "(") => depth + 1,
            (_, ")") if depth > 0 => depth - 1,
            (Kind::ModuleStart | Kind::ModuleEnd, _) | (_, ")") => {
                return Err(SyntaxError::new(token.position, format!("unexpected `{}`", token.text)));
            }
            _ => depth,
        };
    }
    match depth {
        _ if is_empty => Err(SyntaxError::new(lexer.position(), "the expression is empty")),
        0 => Ok(()),
        _ => Err(SyntaxError::new(lexer.position(), "a `(` is never closed")),
    }
}

/// The names and keywords in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let mut lexer = Lexer::new(code);
    std::iter::from_fn(move || lexer.next_code().ok()?).filter(|token| token.kind == Kind::Word).map(|token| token.text)
}

/// Where `name` first stands in `code`, which is where it is declared or defined.
pub fn first_mention(code: &str, name: &str) -> Option<Position> {
    let mut lexer = Lexer::new(code);
    std::iter::from_fn(move || lexer.next_code().ok()?).find(|token| token.text == name).map(|token| token.position)
}

/// `code` with each name replaced for which `replacement` has a text.
pub fn replace_words(code: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let (mut lexer, mut replaced) = (Lexer::new(code), String::new());
    while let Ok(Some(token)) = lexer.next_token() {
        replaced += replacement(token.text).filter(|_| token.kind == Kind::Word).as_deref().unwrap_or(token.text);
    }
    replaced + lexer.rest()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expecting {
    Anything,
    ModuleName,
    Instance,
    Extended,
    CommaAfterExtended,
}

#[derive(Default)]
struct Scanned {
    code: String,
    defined: Vec<Name>,
    imports: Vec<Name>,
    has_proofs: bool,
    keeps_annotations: bool,
}

impl Scanned {
    /// Keeps only the width of `text`. SANY counts columns in UTF-16 units, and has tab stops.
    fn blank(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' | '\t' => self.code.push(character),
                _ => self.code.extend(std::iter::repeat_n(' ', character.len_utf16())),
            }
        }
    }

    /// Reads one module, with any that are nested in it.
    fn module(&mut self, lexer: &mut Lexer<'_>) -> Result<(), SyntaxError> {
        let (mut open, mut gap) = (Vec::new(), Vec::new());
        let mut expecting = Expecting::Anything;
        while let Some(token) = lexer.next_token()? {
            if !token.is_code() {
                if self.keeps_annotations {
                    gap.push(token)
                } else {
                    self.blank(token.text)
                }
                continue;
            }
            for (piece, is_needed) in crate::annotations::sift(&std::mem::take(&mut gap)) {
                if is_needed { self.code.push_str(piece) } else { self.blank(piece) }
            }
            self.code.push_str(token.text);
            expecting = self.note(&token, expecting)?;
            match token.kind {
                Kind::ModuleStart => open.push(token.position),
                Kind::ModuleEnd if open.len() <= 1 => return Ok(()),
                Kind::ModuleEnd => drop(open.pop()),
                _ => {}
            }
        }
        let start = open.pop().unwrap_or(lexer.position());
        Err(SyntaxError::new(start, "this module never ends. Its last line must be `====`."))
    }

    fn note(&mut self, token: &Token<'_>, expecting: Expecting) -> Result<Expecting, SyntaxError> {
        Ok(match (expecting, token.kind, token.text) {
            (Expecting::ModuleName, Kind::Word, _) => {
                self.defined.push(token.name());
                Expecting::Anything
            }
            (Expecting::ModuleName, ..) => return Err(SyntaxError::new(token.position, "MODULE needs a name here")),
            (_, Kind::ModuleStart, _) => Expecting::ModuleName,
            (_, Kind::Word, "EXTENDS") | (Expecting::CommaAfterExtended, _, ",") => Expecting::Extended,
            (_, Kind::Word, "INSTANCE") => Expecting::Instance,
            (Expecting::Extended | Expecting::Instance, Kind::Word, _) => {
                self.imports.push(token.name());
                if expecting == Expecting::Extended { Expecting::CommaAfterExtended } else { Expecting::Anything }
            }
            (_, kind, text) => {
                self.has_proofs |= kind == Kind::Word && PROOF_KEYWORDS.contains(&text);
                Expecting::Anything
            }
        })
    }

    fn finish(mut self) -> Module {
        let mut seen: std::collections::HashSet<_> = self.defined.iter().map(|name| name.text.clone()).collect();
        self.imports.retain(|import| seen.insert(import.text.clone()));
        let code = self.code.lines().flat_map(|line| [line.trim_end_matches([' ', '\t']), "\n"]).collect();
        Module { name: self.defined.swap_remove(0), code, imports: self.imports, has_proofs: self.has_proofs }
    }
}
