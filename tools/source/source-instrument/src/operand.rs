//! The expressions that a capture may record. Each is free of effects, so that recording changes nothing.

#[derive(Debug, PartialEq)]
pub enum Operand<'a> {
    /// `$call`
    Call,
    Integer(i64),
    Boolean(bool),
    Text(String),
    /// A name and its members, and the type in a following Rust `as`.
    Path(Vec<&'a str>, Option<&'a str>),
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|character| character.is_alphanumeric() || "_$".contains(character))
}

/// Splits `a.b.c`. A segment may be a Rust path, such as `Pool::LIMIT`, or TypeScript's `#private`.
pub fn path(text: &str) -> Option<Vec<&str>> {
    let segments: Vec<_> = text.split('.').map(str::trim).collect();
    let is_private = |segment: &str| segments[0] == "this" && segment.strip_prefix('#').is_some_and(is_word);
    let is_valid = segments.iter().all(|segment| segment.split("::").all(is_word) || is_private(segment));
    (is_valid && !segments[0].starts_with(|first: char| first.is_numeric() || first == '$')).then_some(segments)
}

impl<'a> Operand<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let text = text.trim();
        let literal = match text {
            "$call" => Some(Self::Call),
            "true" | "false" => Some(Self::Boolean(text == "true")),
            _ if text.starts_with('"') => serde_json::from_str(text).ok().map(Self::Text),
            // Languages disagree on what a leading zero means.
            _ => text.parse().ok().filter(|number: &i64| number.to_string() == text).map(Self::Integer),
        };
        let (name, cast) = text.split_once(" as ").map_or((text, None), |(name, cast)| (name, Some(cast.trim())));
        let named = || Some(Self::Path(path(name).filter(|_| cast.is_none_or(is_word))?, cast));
        literal.or_else(named).ok_or_else(|| {
            format!("`{}` is not a name, a field, a decimal integer, a quoted string or `$call`", text.escape_debug())
        })
    }
}

/// A string literal on one line. `escape` writes a character that is not plain ASCII.
pub fn quote(text: &str, escape: impl Fn(char) -> String) -> String {
    let write = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        ' '..='~' => character.to_string(),
        _ => escape(character),
    };
    format!("\"{}\"", text.chars().map(write).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn each_form_is_read() {
        assert_eq!(Operand::parse(" -3 "), Ok(Operand::Integer(-3)));
        assert_eq!(Operand::parse(r#""a as \"b\n""#), Ok(Operand::Text("a as \"b\n".into())));
        assert_eq!(Operand::parse("self . id.0"), Ok(Operand::Path(vec!["self", "id", "0"], None)));
        assert_eq!(Operand::parse("Kind::Big as i64"), Ok(Operand::Path(vec!["Kind::Big"], Some("i64"))));
        for text in ["", "f()", "a[0]", "a + 1", "010", "1.5", "a // b", "$cal", "a.", "\"open", "a as f()", "a.#b"] {
            assert!(Operand::parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_path_never_holds_code(text in "(a|1|\\.|::|\\(|;|\n| as |/|\"|\\$|é){0,6}") {
            if let Ok(Operand::Path(segments, cast)) = Operand::parse(&text) {
                let written = segments.concat() + cast.unwrap_or_default();
                prop_assert!(!written.contains(['(', ';', '\n', '/', '"', ' ']));
            }
        }
    }
}
