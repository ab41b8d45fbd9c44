//! Says where and why a file does not parse.

use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use source_places::Language;
use tree_sitter::Tree;

fn location(path: &str, text: &str, offset: usize) -> Location {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    Location::new(path, before.matches('\n').count() as u32 + 1, line.encode_utf16().count() as u32 + 1)
}

/// The first error of a tree that has one. Later ones mostly follow from it.
/// `in_text` gives the offset in `text` for one in the tree.
pub fn first(language: Language, path: &str, text: &str, tree: &Tree, in_text: impl Fn(usize) -> usize) -> Diagnostic {
    let mut node = tree.root_node();
    while let Some(child) = node.children(&mut node.walk()).find(|child| child.has_error()) {
        node = child;
    }
    // An error node starts with the whole declarations that the parser had already read.
    let culprit = node.children(&mut node.walk()).find(|child| child.child_count() == 0 && !child.is_extra());
    let start = in_text(culprit.filter(|_| node.is_error()).unwrap_or(node).start_byte());
    let cause = match text[text.floor_char_boundary(start)..].lines().next().map(str::trim) {
        _ if node.is_missing() && node.is_named() => format!("expected {} here", node.kind().replace('_', " ")),
        _ if node.is_missing() => format!("expected `{}` here", node.kind()),
        Some(line) if !line.is_empty() => {
            let last_line = location(path, text, in_text(node.end_byte()).saturating_sub(1)).line;
            let extent = if last_line > location(path, text, start).line {
                format!(" and ends on line {last_line}")
            } else {
                String::new()
            };
            format!("cannot read the code that starts with `{}`{extent}", shortened(line, 60))
        }
        _ => "something is missing here".to_owned(),
    };
    let advice = match language {
        Language::Cpp => {
            "\nMacros are not expanded. If one is the cause, list it in the source_set's `ignored_macros`."
        }
        _ => "",
    };
    Diagnostic::error(format!("syntax error in {}: {cause}.{advice}", language.name())).at(location(path, text, start))
}

pub fn too_deep(path: &str, text: &str, offset: usize) -> Diagnostic {
    let message = format!("the code is nested more than {} levels deep", crate::walk::MAX_DEPTH);
    Diagnostic::error(message).at(location(path, text, offset))
}
