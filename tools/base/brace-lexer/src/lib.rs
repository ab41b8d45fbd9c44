//! Splits Dafny, P or Quint into comments and tokens. A token is a word, a literal or one other character.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Dafny,
    P,
    Quint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Space,
    /// With its text between the delimiters, which starts at its third byte.
    Comment(&'a str),
    Token,
}

/// The piece that `text` starts with, and its length. None at the end.
pub fn next(dialect: Dialect, text: &str) -> Option<Result<(Kind<'_>, usize), &'static str>> {
    Some(match text.chars().next()? {
        ' ' | '\t' | '\n' => Ok((Kind::Space, 1)),
        '/' if text.starts_with("//") => {
            let end = text.find('\n').unwrap_or(text.len());
            Ok((Kind::Comment(&text[2..end]), end))
        }
        '/' if text.starts_with("/*") => comment(text, dialect == Dialect::Dafny)
            .map(|end| (Kind::Comment(&text[2..end - 2]), end))
            .ok_or("this comment never ends"),
        first => token(dialect, text, first).map(|end| (Kind::Token, end)).ok_or("this string never ends"),
    })
}

fn comment(text: &str, nests: bool) -> Option<usize> {
    let (mut end, mut depth) = (2, 1);
    while depth > 0 {
        match text.as_bytes().get(end..end + 2)? {
            b"/*" if nests => (end, depth) = (end + 2, depth + 1),
            b"*/" => (end, depth) = (end + 2, depth - 1),
            _ => end += 1,
        }
    }
    Some(end)
}

fn token(dialect: Dialect, text: &str, first: char) -> Option<usize> {
    let word = |others: &str| text.find(|each: char| !each.is_ascii_alphanumeric() && !others.contains(each));
    Some(match first {
        // Quint's strings have no escapes.
        '"' if dialect == Dialect::Quint => text[1..].find('"')? + 2,
        '"' => string(text, dialect == Dialect::P)?,
        _ if dialect != Dialect::Dafny => word("_").unwrap_or(text.len()).max(first.len_utf8()),
        '@' if text.starts_with("@\"") => verbatim_string(text)?,
        '\'' if let Some(length) = character(text) => length.max(word("_'?").unwrap_or(text.len())),
        '0'..='9' => word("_").unwrap_or(text.len()),
        'a'..='z' | 'A'..='Z' | '_' | '\'' | '?' => word("_'?").unwrap_or(text.len()),
        _ => first.len_utf8(),
    })
}

fn string(text: &str, spans_lines: bool) -> Option<usize> {
    let mut end = 1;
    loop {
        match *text.as_bytes().get(end)? {
            b'"' => return Some(end + 1),
            b'\n' if !spans_lines => return None,
            b'\\' if text.as_bytes().get(end + 1) != Some(&b'\n') => end += 2,
            _ => end += 1,
        }
    }
}

fn verbatim_string(text: &str) -> Option<usize> {
    let mut end = 1;
    while text[end..].starts_with('"') {
        end += 2 + text[end + 1..].find('"')?;
    }
    Some(end)
}

/// A quote that starts no character starts an identifier.
fn character(text: &str) -> Option<usize> {
    let mut characters = text[1..].chars();
    let length = match characters.next().filter(|each| !matches!(each, '\'' | '\n'))? {
        '\\' if matches!(characters.next()?, '\'' | '"' | '\\') => 2,
        '\\' => 1 + text[2..].find(|each: char| !each.is_ascii_alphanumeric() && !"{}_".contains(each))?,
        other => other.len_utf8(),
    };
    text[1 + length..].starts_with('\'').then_some(length + 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn comments(dialect: Dialect, mut text: &str) -> Vec<&str> {
        let mut found = Vec::new();
        while let Some(Ok((kind, length))) = next(dialect, text) {
            assert!(length > 0);
            found.extend(if let Kind::Comment(body) = kind { Some(body) } else { None });
            text = &text[length..];
        }
        found
    }

    #[test]
    fn only_dafnys_comments_nest() {
        let text = "/*a/*b*/ x //c*/ y /*d*/";
        assert_eq!(comments(Dialect::Dafny, text), ["a/*b*/ x //c", "d"]);
        assert_eq!(comments(Dialect::P, text), ["a/*b", "c*/ y /*d*/"]);
    }

    #[test]
    fn literals_hold_no_comment_and_hide_none() {
        for code in [r#""/* \" //\\""#, r#"@"/*\" @"a""\""#, r#"'"'"#, r"'\''", r"'\U{1F600}'", "x' + '/'*x''", "'a"] {
            assert_eq!(comments(Dialect::Dafny, &format!("{code} /*it's \"*/ //b")), ["it's \"", "b"], "{code}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_split_between_characters(text in r#"[/*"'@\\é \nx]{0,30}"#, is_dafny: bool) {
            let text = format!("/*a*/{text}");
            prop_assert_eq!(comments(if is_dafny { Dialect::Dafny } else { Dialect::P }, &text)[0], "a");
        }
    }
}
