//! Drops a Dafny file's comments, and lists the tokens in which to find includes and modules.

use brace_lexer::{Dialect, Kind};
use diagnostics::{Diagnostic, Location};

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    pub column: u32,
}

pub struct Scanned<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The text without comments and blank lines. Each token keeps its column, which Dafny's warnings read.
    pub code: String,
    /// For each line of `code`, its number in the text.
    pub lines: Vec<u32>,
}

pub fn scan<'a>(text: &'a str, shown_path: &str) -> Result<Scanned<'a>, Diagnostic> {
    let mut scanned = Scanned { tokens: Vec::new(), code: String::new(), lines: Vec::new() };
    let (mut rest, mut line, mut column, mut indent) = (text, 1, 1, 0);
    while let Some(next) = brace_lexer::next(Dialect::Dafny, rest) {
        let refuse = |cause: &str| Diagnostic::error(cause).at(Location::new(shown_path, line, column));
        let (length, is_token) = next.map(|(kind, length)| (length, kind == Kind::Token)).map_err(refuse)?;
        let piece;
        (piece, rest) = rest.split_at(length);
        let breaks = piece.matches('\n').count() as u32;
        let width = piece.rsplit('\n').next().unwrap_or(piece).encode_utf16().count() as u32;
        if is_token {
            if piece.contains('\u{fffd}') {
                return Err(refuse("this is not UTF-8. Save the file as UTF-8."));
            }
            if scanned.lines.last() != Some(&line) {
                scanned.code += if scanned.lines.is_empty() { "" } else { "\n" };
                scanned.lines.push(line);
            }
            scanned.code.extend(std::iter::repeat_n(' ', indent as usize).chain(piece.chars()));
            scanned.lines.extend(line + 1..=line + breaks);
            scanned.tokens.push(Token { text: piece, line, column });
        }
        let start = if breaks == 0 { (column, indent) } else { (1, 0) };
        (line, column, indent) = (line + breaks, start.0 + width, if is_token { 0 } else { start.1 + width });
    }
    scanned.code.push('\n');
    if has_directives(text) || has_directives(&scanned.code) {
        (scanned.code, scanned.lines) = (text.to_owned(), (1..=line).collect());
    }
    Ok(scanned)
}

/// Dafny's preprocessor obeys these even inside a comment, so such a file is left as it is.
fn has_directives(text: &str) -> bool {
    text.lines().any(|line| ["#if", "#els", "#endif"].iter().any(|word| line.trim_start().starts_with(word)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn code(text: &str) -> String {
        scan(text, "a.dfy").map_or_else(|error| error.to_string(), |scanned| scanned.code)
    }

    #[test]
    fn comments_go_and_columns_stay() {
        let scanned = scan("// a\n\n/* b /* c */\n 𝄞 */ x // d\n\ty /**/ z", "a.dfy").unwrap();
        assert_eq!((&*scanned.code, scanned.lines), ("       x\n y      z\n", vec![4, 5]));
    }

    #[test]
    fn literals_hide_comment_marks() {
        let texts =
            ["\"a\\\"//\"", "'\"' x \"/*\"", "x' \"'//\"", "'\\'' \"//\"", "'\\U{22}' \"//\"", "@\"\\\" \"//\""];
        for text in texts.into_iter().chain(["@\"a \n\n\"\" // \" b"]) {
            assert_eq!(code(&format!("{text} // gone")), format!("{text}\n"));
        }
    }

    #[test]
    fn a_file_with_directives_is_kept_whole() {
        for text in ["/*\n#if A\n*/ x /*\n#endif\n*/\n", "/**/ #if A\nassert false;\n/**/ #endif\n"] {
            assert_eq!(code(text), text);
        }
    }

    #[test]
    fn what_never_ends_is_located() {
        assert_eq!(code("x\n /* /* */"), "a.dfy:2:2: this comment never ends");
        assert_eq!(code("x \"a\n\""), "a.dfy:1:3: this string never ends");
        assert_eq!(code("// \u{fffd}\n\"\u{fffd}\""), "a.dfy:2:1: this is not UTF-8. Save the file as UTF-8.");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, ..Default::default() })]

        #[test]
        fn the_code_has_the_same_tokens_at_the_same_places(text in r#"(/\*|\*/|//|[a1 \n'"\\@é𝄞]){0,24}"#) {
            if let Ok(scanned) = scan(&text, "a.dfy") {
                let again = scan(&scanned.code, "a.dfy").unwrap();
                let found = again.tokens.iter().map(|each| (each.text, scanned.lines[each.line as usize - 1], each.column));
                let wanted = scanned.tokens.iter().map(|each| (each.text, each.line, each.column));
                prop_assert_eq!(found.collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
            }
        }
    }
}
