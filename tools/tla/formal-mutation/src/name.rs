//! Compares the names of mutants, so that reformatting a model keeps its accepted survivors.

const SYNONYMS: [(&str, &str); 10] = [
    ("\\land", "/\\"),
    ("\\lor", "\\/"),
    ("\\lnot", "~"),
    ("\\neg", "~"),
    ("\\leq", "<="),
    ("=<", "<="),
    ("\\geq", ">="),
    ("/=", "#"),
    ("\\union", "\\cup"),
    ("\\intersect", "\\cap"),
];
/// Symbols that matter here, and those that could be mistaken for them.
const SYMBOLS: [&str; 9] = ["<<", "<=>", "=>", "==", "/\\", "\\/", "<=", "=<", "/="];
/// After one of these, `/\` or `\/` is the first bullet of a list, and joins nothing.
const BEFORE_A_LIST: [&str; 13] = ["drop", "(", ":", "/\\", "\\/", "~", "=>", "<=>", "==", "IF", "THEN", "ELSE", "IN"];

fn token_length(text: &str) -> usize {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let first = text.chars().next().map_or(0, char::len_utf8);
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        symbol.len()
    } else if let Some(inside) = text.strip_prefix('"') {
        let mut is_escaped = false;
        let is_end = |c: char| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        };
        inside.find(is_end).map_or(text.len(), |end| end + 2)
    } else if text.starts_with(is_word) || text.starts_with('\\') {
        text[first..].find(|c| !is_word(c)).map_or(text.len(), |end| first + end)
    } else {
        first
    }
}

/// The tokens of a name, without layout, parentheses, first bullets and the choice among an operator's spellings.
pub fn key(name: &str) -> String {
    let (mut tokens, mut previous, mut rest) = (Vec::new(), "(", name.trim_start());
    while !rest.is_empty() {
        let (written, following) = rest.split_at(token_length(rest));
        let token = SYNONYMS.iter().find(|(spelling, _)| *spelling == written).map_or(written, |(_, usual)| usual);
        let is_bullet = matches!(token, "/\\" | "\\/") && BEFORE_A_LIST.contains(&previous);
        if !is_bullet && !matches!(token, "(" | ")") {
            tokens.push(token);
        }
        (previous, rest) = (token, following.trim_start());
    }
    tokens.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn layout_and_spelling_do_not_matter() {
        let plain = key(r"Up: drop x <= 3 \/ (y # 1 /\ z)");
        for other in [
            r"Up:drop x=<3\/(y/=1/\z)",
            r" Up : drop \/ (x \leq 3) \/ /\ y # 1 /\ z",
            "Up: drop\tx<=3\r\n\\lor y#1 \\land z",
        ] {
            assert_eq!(key(other), plain, "{other}");
        }
    }

    #[test]
    fn meaning_does() {
        let names = [r#"A: drop s = "a b""#, r#"A: drop s = "ab""#, r#"A: drop s = "(ab)""#, r"A: drop p /\ q"];
        let others = [r"A: drop p \/ q", r"B: drop p \/ q", "A: drop x < 3", "A: weaken x < 3", "A: drop x <= 3"];
        let keys: std::collections::BTreeSet<_> = names.iter().chain(&others).map(|name| key(name)).collect();
        assert_eq!(keys.len(), names.len() + others.len());
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_has_a_key_that_ignores_leading_space(name in r#"[a-zé∧"\\/=<>(): \n]{0,30}"#) {
            prop_assert_eq!(key(&format!(" \t{name}")), key(&name));
        }
    }
}
