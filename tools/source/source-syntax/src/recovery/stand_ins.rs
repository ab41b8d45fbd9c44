//! Replaces common C++ that the grammar lacks by code of the same length and meaning to the index.
//!
//! Only the parser sees a stand-in. Selectors and digests read the real text.

use super::lexer::{Class, Token};

/// As `PRIu64` is in `"%" PRIu64`.
fn is_format_macro(before: &Token<'_>, token: &Token<'_>) -> bool {
    let name = token.text.rsplit('_').next().unwrap_or_default();
    before.class == Class::Literal
        && before.text.ends_with('"')
        && token.class == Class::Word
        && (name.starts_with("PRI") || name.starts_with("SCN"))
}

/// Each stand-in for some of `tokens`, and where it starts.
pub fn find(tokens: &[Token<'_>]) -> Vec<(usize, String)> {
    let stand_in = |at: usize| match &tokens[at..] {
        [before, token, ..] if is_format_macro(before, token) => {
            Some((token.start, format!("\"{}\"", "x".repeat(token.text.len() - 2))))
        }
        // A default argument.
        [equals, open, close, next, ..]
            if [equals.text, open.text, close.text] == ["=", "{", "}"]
                && matches!(next.text, "," | ")")
                && open.end() == close.start =>
        {
            Some((open.start, "00".to_owned()))
        }
        _ => None,
    };
    (0..tokens.len()).filter_map(stand_in).collect()
}
