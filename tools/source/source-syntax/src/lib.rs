//! Parses and indexes the languages that have a tree-sitter grammar.
//!
//! A language is one [`grammar::Grammar`] in `languages/`: mostly lists of node kinds, and a function that reads
//! declarations.

mod errors;
mod grammar;
mod languages;
mod macros;
mod names;
mod recovery;
mod walk;

use diagnostics::{Diagnostic, Location};
use grammar::{Grammar, KindTable};
use source_index::SourceFile;
use source_places::{Language, SourceNode};
use std::borrow::Cow;
use std::collections::HashMap;
use tree_sitter::{Node, Parser, Tree};

pub use tree_sitter;

fn grammar_for(language: Language, path: &str) -> Result<&'static Grammar, Diagnostic> {
    languages::grammar(language, path)
        .ok_or_else(|| Diagnostic::error(format!("{} has no grammar", language.name())).at(Location::new(path, 1, 1)))
}

/// Parses `text`, which messages call `path`. A syntax error is an error.
pub fn parse(language: Language, path: &str, text: &str) -> Result<Tree, Diagnostic> {
    let refuse = |cause: String| Diagnostic::error(cause).at(Location::new(path, 1, 1));
    let mut parser = Parser::new();
    parser.set_language(&grammar_for(language, path)?.parser.into()).map_err(|error| refuse(error.to_string()))?;
    // Go's grammar needs the last line to end.
    let ended = if text.ends_with('\n') { Cow::Borrowed(text) } else { Cow::Owned(format!("{text}\n")) };
    let tree = parser.parse(&*ended, None).ok_or_else(|| refuse("the parser gave up".to_owned()))?;
    match tree.root_node().has_error() {
        true => Err(errors::first(language, path, text, &tree, |offset| offset)),
        false => Ok(tree),
    }
}

/// The node that a link selected, in the tree of the same text.
pub fn find<'tree>(tree: &'tree Tree, wanted: &SourceNode) -> Option<Node<'tree>> {
    let innermost = tree.root_node().descendant_for_byte_range(wanted.bytes.start, wanted.bytes.end);
    std::iter::successors(innermost, Node::parent)
        .take_while(|node| node.byte_range() == wanted.bytes)
        .find(|node| node.kind() == wanted.syntax)
}

/// Indexes files, one after another.
#[derive(Default)]
pub struct Indexer {
    ignored_macros: Vec<String>,
    tables: HashMap<*const Grammar, KindTable>,
}

impl Indexer {
    /// C++ is parsed as if it lacked `ignored_macros` and their arguments.
    pub fn new(ignored_macros: &[String]) -> Self {
        Self { ignored_macros: ignored_macros.to_vec(), ..Self::default() }
    }

    /// A syntax error is an error, unless it is in a part of a C++ file that can be set aside.
    pub fn index(&mut self, language: Language, path: &str, mut text: String) -> Result<SourceFile, Diagnostic> {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let grammar = grammar_for(language, path)?;
        let ignored = if language == Language::Cpp { &self.ignored_macros[..] } else { &[] };
        let code = macros::blank(&text, ignored);
        let (tree, unparsed) = match parse(language, path, &code) {
            Err(error) if language == Language::Cpp => recovery::parse_around_errors(path, &code).ok_or(error)?,
            parsed => (parsed?, Vec::new()),
        };
        let table = self.tables.entry(grammar).or_insert_with(|| KindTable::new(grammar));
        let walked = walk::walk(grammar, table, &tree, &text).map_err(|at| errors::too_deep(path, &text, at))?;
        let file = SourceFile {
            path: path.to_owned(),
            language,
            text,
            sha256: String::new(),
            kinds: walked.kinds,
            tree: walked.tree,
            declarations: walked.declarations,
            targets: Vec::new(),
            comments: Vec::new(),
            unparsed,
            line_starts: Default::default(),
        };
        Ok(file.sealed())
    }
}
