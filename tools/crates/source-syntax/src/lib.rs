//! Parses and indexes the languages that have a tree-sitter grammar.

use formal_core::diagnostic::{Diagnostic, Location};
use link_table::{Language, SourceNode};
use tree_sitter::{Node, Parser, Tree};

pub use tree_sitter;

/// Parses `text`, which messages call `path`. A syntax error is an error.
pub fn parse(language: Language, path: &str, text: &str) -> Result<Tree, Diagnostic> {
    let refuse = |cause: &str| Diagnostic::error(cause).at(Location::new(path, 1, 1));
    let grammar = match language {
        Language::Go => tree_sitter_go::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
        _ => return Err(refuse("this language has no grammar")),
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).map_err(|error| refuse(&error.to_string()))?;
    parser.parse(text, None).filter(|tree| !tree.root_node().has_error()).ok_or_else(|| refuse("syntax error"))
}

/// The node that a link selected, in the tree of the same text.
pub fn find<'tree>(tree: &'tree Tree, wanted: &SourceNode) -> Option<Node<'tree>> {
    let innermost = tree.root_node().descendant_for_byte_range(wanted.bytes.start, wanted.bytes.end);
    std::iter::successors(innermost, Node::parent)
        .take_while(|node| node.byte_range() == wanted.bytes)
        .find(|node| node.kind() == wanted.syntax)
}
