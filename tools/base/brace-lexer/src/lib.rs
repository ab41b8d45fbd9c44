//! Splits Dafny or P that its own parser has accepted into comments and tokens.
//!
//! A token is a word, a literal or one other character. That is enough to place comments and to digest code.

use crate::model::ModelLanguage;
use std::ops::Range;

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Range<usize>>,
    /// Each with its delimiters, and without.
    pub comments: Vec<(Range<usize>, Range<usize>)>,
}

pub fn lex(language: ModelLanguage, text: &str) -> Lexed {
    let is_dafny = language == ModelLanguage::Dafny;
    let is_in_word = |each: char| each.is_alphanumeric() || each == '_' || (is_dafny && matches!(each, '\'' | '?'));
    let (mut lexed, mut at) = (Lexed::default(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (len, closer) = match rest.as_bytes() {
            [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), Some(0)),
            [b'/', b'*', ..] => block_len(rest, is_dafny).map_or((rest.len(), Some(0)), |len| (len, Some(2))),
            [b'"', ..] => (string_len(rest), None),
            [b'@', b'"', ..] if is_dafny => (verbatim_len(rest), None),
            [b'\'', ..] if is_dafny && character_len(rest).is_some() => (character_len(rest).unwrap_or(1), None),
            _ if is_in_word(first) => (rest.find(|each| !is_in_word(each)).unwrap_or(rest.len()), None),
            _ => (first.len_utf8(), None),
        };
        match closer {
            Some(closer) => lexed.comments.push((at..at + len, at + 2..at + len - closer)),
            None if first.is_whitespace() => {}
            None => lexed.tokens.push(at..at + len),
        }
        at += len;
    }
    lexed
}

fn block_len(text: &str, nests: bool) -> Option<usize> {
    let (mut depth, mut at) = (1_usize, 2);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" if nests => (depth, at) = (depth + 1, at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

fn string_len(text: &str) -> usize {
    let mut is_escaped = false;
    let ends = |each: char| {
        let is_end = each == '"' && !is_escaped;
        is_escaped = each == '\\' && !is_escaped;
        is_end
    };
    text[1..].find(ends).map_or(text.len(), |at| at + 2)
}

/// A backslash is no escape here, and a quote is doubled.
fn verbatim_len(text: &str) -> usize {
    let mut at = 1;
    while text[at..].starts_with('"') {
        at = text[at + 1..].find('"').map_or(text.len(), |len| at + len + 2);
    }
    at
}

/// None if the quote starts a name instead.
fn character_len(text: &str) -> Option<usize> {
    let mut rest = text[1..].chars();
    let is_closed = match rest.next()? {
        '\\' => rest.next().is_some() && rest.any(|each| each == '\''),
        _ => rest.next() == Some('\''),
    };
    is_closed.then(|| text.len() - rest.as_str().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn comments(language: ModelLanguage, text: &str) -> Vec<&str> {
        lex(language, text).comments.into_iter().map(|(_, body)| &text[body]).collect()
    }

    #[test]
    fn only_dafnys_comments_nest() {
        let text = "/*a/*b*/ x //c*/ y /*d*/";
        assert_eq!(comments(ModelLanguage::Dafny, text), ["a/*b*/ x //c", "d"]);
        assert_eq!(comments(ModelLanguage::P, text), ["a/*b", "c*/ y /*d*/"]);
    }

    #[test]
    fn literals_hold_no_comment_and_hide_none() {
        for code in [r#""/* \" //\\""#, r#"@"/*\" @"a""\""#, r#"'"'"#, r"'\''", r"'\U{1F600}'", "x' + '/'*x''", "'a"] {
            assert_eq!(comments(ModelLanguage::Dafny, &format!("{code} /*it's \"*/ //b")), ["it's \"", "b"], "{code}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn nothing_but_space_is_lost(text in r#"[/*"'@\\é \nx]{0,30}"#, is_dafny: bool) {
            let lexed = lex(if is_dafny { ModelLanguage::Dafny } else { ModelLanguage::P }, &text);
            prop_assert!(lexed.comments.iter().all(|(_, body)| text.get(body.clone()).is_some()));
            let mut pieces: Vec<_> = lexed.comments.into_iter().map(|(bytes, _)| bytes).chain(lexed.tokens).collect();
            pieces.sort_by_key(|piece| piece.start);
            let kept: String = pieces.into_iter().map(|piece| &text[piece]).collect();
            prop_assert_eq!(kept.replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
        }
    }
}
