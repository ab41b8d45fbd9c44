//! Apalache's type annotations. They are written in comments, and are code all the same.

use crate::lexer::{Kind, Lexer, Token};
use crate::types::{self, Aliases, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const DELIMITERS: [&str; 3] = ["\\*", "(*", "*)"];

/// Where the annotations are in the comments between two tokens. One may go on through several comments.
fn spans(gap: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, tag) in gap.match_indices("@type") {
        let rest = &gap[start + tag.len()..];
        let end_mark = match rest.strip_prefix("Alias").unwrap_or(rest).trim_start().bytes().next() {
            Some(b':') => ";",
            Some(b'(') => "\")",
            _ => continue,
        };
        let starts_a_word = gap[..start].ends_with(|before: char| before.is_whitespace() || before == '*');
        if starts_a_word && found.last().is_none_or(|last| last.end <= start) {
            found.push(start..gap[start..].find(end_mark).map_or(gap.len(), |end| start + end + end_mark.len()));
        }
    }
    found
}

/// Splits the spaces and comments between two tokens into pieces, and says of each whether Apalache needs it.
pub(crate) fn sift<'a>(gap: &[Token<'a>]) -> Vec<(&'a str, bool)> {
    let spans = spans(&gap.iter().map(|token| token.text).collect::<String>());
    let (mut pieces, mut offset) = (Vec::new(), 0);
    for token in gap {
        let end = offset + token.text.len();
        if token.kind != Kind::Comment || !spans.iter().any(|span| span.start < end && offset < span.end) {
            pieces.push((token.text, false));
            offset = end;
            continue;
        }
        let mut rest = token.text;
        while let Some(first) = rest.chars().next() {
            // They decide whether an annotation is itself commented out.
            let is_delimiter = DELIMITERS.iter().any(|delimiter| rest.starts_with(delimiter));
            let is_delimiter = is_delimiter && (token.text.starts_with('\\') || !rest.starts_with("\\*)"));
            let (piece, after) = rest.split_at(if is_delimiter { 2 } else { first.len_utf8() });
            pieces.push((piece, is_delimiter || spans.iter().any(|span| span.contains(&offset))));
            (rest, offset) = (after, offset + piece.len());
        }
    }
    pieces
}

#[derive(Debug, PartialEq, Eq)]
pub enum Annotation {
    Type(String),
    /// A name, and its type.
    Alias(String, String),
}

/// Those in the spaces and comments between two tokens. Each type is text on one line.
pub fn in_gap(gap: &str) -> impl Iterator<Item = Annotation> {
    spans(gap).into_iter().filter_map(|span| {
        let (tag, rest) = gap[span].split_once([':', '('])?;
        let lines = rest.trim_start().trim_start_matches('"').split([';', '"']).next()?.lines();
        let text = lines.map(|line| line.split("//").next().unwrap_or_default()).collect::<Vec<_>>().join(" ");
        let text = DELIMITERS.iter().fold(text, |text, each| text.replace(each, " "));
        let text = text.split_whitespace().filter(|word| *word != "*").collect::<Vec<_>>().join(" ");
        if tag.trim_end() == "@type" {
            return Some(Annotation::Type(text));
        }
        text.split_once('=').map(|(name, meaning)| Annotation::Alias(name.trim().to_owned(), meaning.trim().to_owned()))
    })
}

/// The types that some annotated code gives, each as text on one line.
#[derive(Debug, Default)]
pub struct Annotations {
    /// By the name that follows the annotation. The first one counts.
    pub types: BTreeMap<String, String>,
    pub aliases: Aliases,
}

impl Annotations {
    pub fn add(&mut self, code: &str) {
        let (mut lexer, mut gap) = (Lexer::new(code), String::new());
        while let Ok(Some(token)) = lexer.next_token() {
            if !token.is_code() {
                gap += token.text;
                continue;
            }
            for annotation in in_gap(&gap) {
                match annotation {
                    Annotation::Type(text) => self.types.entry(token.text.to_owned()).or_insert(text),
                    Annotation::Alias(name, text) => self.aliases.entry(name).or_insert(text),
                };
            }
            gap.clear();
        }
    }

    /// The uninterpreted type in the type of `name`, if there is just one.
    pub fn uninterpreted_type_of(&self, name: &str) -> Option<types::Name> {
        let whole = types::parse(self.types.get(name)?, &self.aliases).ok()?;
        let names =
            whole.all_parts().filter_map(|part| if let Type::Uninterpreted(name) = part { Some(name) } else { None });
        let mut names: BTreeSet<_> = names.cloned().collect();
        names.pop_first().filter(|_| names.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::{scan, scan_annotated};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn kept(body: &str) -> String {
        let code = scan_annotated(&format!("---- MODULE M ----\n{body}\n====")).unwrap().code;
        code["---- MODULE M ----\n".len()..code.len() - "\n====\n".len()].to_owned()
    }

    #[test]
    fn annotations_stay_in_place_and_prose_goes() {
        assert_eq!(kept("\\* Café. @type: Int; more\n\\* prose\nx"), "\\*       @type: Int;\n\nx");
        assert_eq!(kept("(* a\n @type: Set(Int); b *) x"), "(*\n @type: Set(Int);   *) x");
        assert_eq!(kept("\\* @typeAlias: p = {\n\\* a: Int }; z\nx"), "\\* @typeAlias: p = {\n\\* a: Int };\nx");
        assert_eq!(kept("\\* @type(\"Int\") z\nx"), "\\* @type(\"Int\")\nx");
        assert_eq!(kept("(* (* @type: Int; *) *) x"), "(* (* @type: Int; *) *) x");
        assert_eq!(kept("\\* me@type: a; @types: b; @link c\nx == \"@type: Int;\""), "\nx == \"@type: Int;\"");
    }

    #[test]
    fn a_name_has_the_uninterpreted_type_in_its_annotation() {
        let mut found = Annotations::default();
        found.add(
            "\\* @typeAlias: node = NODE;\nA == 1 CONSTANTS (* @type: Set($node); *) Nodes,\n\\* @type: { ID: Int, // ID\n\
             \\* k: A(KEY) };\nEntry, (* @type: KEY -> NODE; *) Home, (* @type: Str; *) Name",
        );
        assert_eq!(found.types["Entry"], "{ ID: Int, k: A(KEY) }");
        let types = ["Nodes", "Entry", "Home", "Name", "A"].map(|name| found.uninterpreted_type_of(name));
        assert_eq!(types, [Some("NODE".into()), Some("KEY".into()), None, None, None]);
        found.add("(* @type(\"Set(ID)\") *) Ids");
        assert_eq!(found.uninterpreted_type_of("Ids"), Some("ID".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn annotated_code_has_the_same_code(pieces in prop::collection::vec(
            prop::sample::select(vec!["(*", "*)", "\\*", "\\", "*", "(", ")", " @type:", "@typeAlias(", ";", "\n", "\t", " ", "x", "é"]), 0..14)
        ) {
            let text = format!("---- MODULE M ----\n(*{}*)\ny\n====", pieces.concat());
            if let Ok(plain) = scan(&text) {
                prop_assert_eq!(scan(&scan_annotated(&text).unwrap().code).unwrap().code, plain.code);
            }
        }
    }
}
