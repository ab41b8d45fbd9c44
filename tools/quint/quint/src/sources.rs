//! Quint files without their comments, which is all that a check reads. So an edit of a comment stops here.

use crate::answers::Fault;
use crate::tree::Place;
use anyhow::{Result, bail};
use brace_lexer::{Dialect, Kind};
use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const QUALIFIERS: [&str; 7] = ["action", "def", "invariant", "observation", "run", "temporal", "val"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    /// As messages show it.
    pub shown: String,
    pub code: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    /// By key, which is the path that imports lead to. A generated file has that of a source in its package.
    pub files: BTreeMap<String, File>,
    /// The paths of those that `edits` changed.
    pub edited: BTreeSet<String>,
}

/// Each piece of `text`, or the offset and the cause of the first that never ends.
fn pieces(text: &str) -> Result<Vec<(Kind<'_>, &str)>, (usize, &'static str)> {
    let mut at = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
    let mut found = vec![(Kind::Comment(""), &text[..at])];
    while let Some(next) = brace_lexer::next(Dialect::Quint, &text[at..]) {
        let (kind, length) = next.map_err(|cause| (at, cause))?;
        found.push((kind, &text[at..at + length]));
        at += length;
    }
    Ok(found)
}

/// Every token keeps its line and its column.
pub fn without_comments(text: &str, shown: &str) -> Result<String, Diagnostic> {
    let pieces = pieces(text).map_err(|(at, cause)| {
        let (lines, last) = (text[..at].matches('\n').count(), text[..at].rsplit('\n').next().unwrap_or_default());
        Diagnostic::error(cause).at(Location::new(shown, lines as u32 + 1, last.chars().count() as u32 + 1))
    })?;
    let mut code = String::with_capacity(text.len());
    for (kind, piece) in pieces {
        if kind == Kind::Token {
            code += piece;
            continue;
        }
        for character in piece.chars() {
            if character == '\n' {
                code.truncate(code.trim_end_matches(' ').len());
            }
            code.push(if character == '\n' { '\n' } else { ' ' });
        }
    }
    Ok(code.trim_end().to_owned() + "\n")
}

/// Its words, its strings and its other characters.
pub fn tokens(code: &str) -> Vec<&str> {
    let pieces = pieces(code).unwrap_or_default();
    pieces.into_iter().filter(|(kind, _)| *kind == Kind::Token).map(|(_, text)| text).collect()
}

/// Where a declaration starts. Quint places a definition at its name, after its qualifiers.
pub fn start_of_declaration(code: &str, (line, column): (u32, u32)) -> (u32, u32) {
    let lines = code.split_inclusive('\n').zip(1..=line);
    let width = |at| if at == line { column as usize - 1 } else { usize::MAX };
    let all: String = lines.flat_map(|(text, at)| text.chars().take(width(at))).collect();
    let mut before = all.as_str();
    for words in [&QUALIFIERS[..], &["pure"]] {
        let stripped = words.iter().filter_map(|word| before.trim_end().strip_suffix(word));
        let is_whole_word = |rest: &&str| !rest.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        before = { stripped }.find(is_whole_word).unwrap_or(before);
    }
    (before.matches('\n').count() as u32 + 1, before.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1)
}

/// The keys of the files that `code` imports.
pub fn imports(key: &str, code: &str) -> Vec<String> {
    let tokens = tokens(code);
    let paths = tokens.windows(2).filter(|pair| pair[0] == "from");
    paths.filter_map(|pair| Some(joined(key, pair[1].strip_prefix('"')?.strip_suffix('"')?) + ".qnt")).collect()
}

/// `path` from the directory of the file `key`.
fn joined(key: &str, path: &str) -> String {
    let mut parts: Vec<_> = key.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !["", "."].contains(part)) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

impl Sources {
    /// Keeps only what `roots` import, at any depth.
    pub fn narrow_to(&mut self, roots: &[String]) {
        let (mut pending, mut kept) = (roots.to_vec(), BTreeMap::new());
        while let Some(key) = pending.pop() {
            if let Some(file) = self.files.remove(&key) {
                pending.extend(imports(&key, &file.code));
                kept.insert(key, file);
            }
        }
        self.files = kept;
    }

    /// Replaces a text, which must stand exactly once in all the files.
    pub fn edit(&mut self, old: &str, new: &str) -> Result<()> {
        let count: usize = self.files.values().map(|file| file.code.matches(old).count()).sum();
        let shown = shortened(old, 200);
        match self.files.values_mut().find(|file| file.code.contains(old)) {
            _ if old.split_whitespace().eq(new.split_whitespace()) => {
                bail!("`edits`: {shown:?} is replaced by itself.")
            }
            Some(file) if count == 1 => {
                file.code = file.code.replacen(old, new, 1);
                self.edited.insert(file.shown.clone());
                Ok(())
            }
            Some(_) => bail!("`edits`: {shown:?} stands {count} times in the model. Give more of the text around it."),
            None => bail!("`edits`: {shown:?} is not in the model. The spaces must match too, and a comment cannot."),
        }
    }

    /// None for a place in an attribute.
    pub fn location(&self, place: &Place) -> Option<Location> {
        Some(Location::new(&self.files.get(&place.source)?.shown, place.start.0, place.start.1))
    }

    pub fn error_at(&self, place: Option<&Place>, message: &str) -> Diagnostic {
        match place.map(|place| (place, self.location(place))) {
            Some((place, None)) => Diagnostic::error(format!("in {}: {message}", place.source)),
            located => Diagnostic::error(message).at(located.and_then(|(_, location)| location)),
        }
    }

    pub fn diagnostic(&self, Fault { code, message, place }: &Fault) -> Diagnostic {
        let advice = match code.as_str() {
            "QNT013" => "\nPut that file in `srcs`, or depend on the `quint_library` that has it.",
            "QNT500" => "\nOr give it a value in `constants`.",
            "QNT601" => "\nThe Rust evaluator has 64-bit integers. Remove `evaluator` to compute with any size.",
            _ => "",
        };
        let code = if code.is_empty() { String::new() } else { format!("[{code}] ") };
        self.error_at(place.as_ref(), &format!("{code}{message}{advice}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn a_comment_in_a_string_stays_and_a_backslash_escapes_nothing() {
        let code = without_comments("#!/bin/quint\nval a = \"// x\\\" // y\n/* é */ b /// z\n\n", "m.qnt").unwrap();
        assert_eq!(code, "\nval a = \"// x\\\"\n        b\n");
    }

    #[test]
    fn a_comment_that_never_ends_has_a_position() {
        let error = without_comments("a\n é /* b", "m.qnt").unwrap_err();
        assert_eq!(error.to_string(), "m.qnt:2:4: this comment never ends");
    }

    #[test]
    fn imports_lead_from_the_importing_file() {
        let code = "import A.* from \"./a\" import B(N = 1) as C from \"../../../x/b\" val from = 1";
        assert_eq!(imports("p/q/m.qnt", code), ["p/q/a.qnt", "../x/b.qnt"]);
    }

    #[test]
    fn a_declaration_starts_at_its_first_qualifier() {
        let code = "var a: interval\nvar b: int\n  pure\n def f(x) = 1";
        assert_eq!([(2, 1), (4, 6)].map(|at| start_of_declaration(code, at)), [(2, 1), (3, 3)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_stays_keeps_its_position(text in "([ab \"\né]|//|/\\*|\\*/){0,30}") {
            let Ok(code) = without_comments(&text, "m.qnt") else { return Ok(()) };
            for (kept, line) in code.lines().zip(text.lines()) {
                prop_assert!(kept.chars().zip(line.chars()).all(|(kept, was)| kept == ' ' || kept == was));
            }
            prop_assert_eq!(without_comments(&code, "m.qnt").unwrap(), code);
        }
    }
}
