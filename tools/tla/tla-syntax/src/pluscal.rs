//! Finds a file's PlusCal algorithm and its translation, by the same marks as the translator.

use crate::{Name, Position, is_identifier};
use std::ops::{Range, RangeInclusive};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pluscal {
    /// The line of `--algorithm`, counted from 1.
    pub algorithm_line: u32,
    /// The lines from `BEGIN TRANSLATION` to `END TRANSLATION`, or to the file's end if that mark is missing.
    pub translation: Option<RangeInclusive<u32>>,
}

/// Whether `line` has `first`, then only spaces, then `second`.
fn has_pair(line: &str, first: &str, second: &str) -> bool {
    line.match_indices(first).any(|(start, _)| line[start + first.len()..].trim_start().starts_with(second))
}

pub fn find(text: &str) -> Option<Pluscal> {
    let lines = || text.lines().zip(1_u32..);
    let starts_algorithm = |line: &str| {
        line.contains("--algorithm") || has_pair(line, "--fair", "algorithm") || line.trim_end().ends_with("--fair")
    };
    let (_, algorithm_line) = lines().find(|(line, _)| starts_algorithm(line))?;
    let mark = |word, after| lines().skip(after as usize).find(|(line, _)| has_pair(line, word, "TRANSLATION"));
    let translation = mark("BEGIN", 0)
        .map(|(_, begin)| begin..=mark("END", begin).or_else(|| lines().last()).map_or(begin, |(_, end)| end));
    Some(Pluscal { algorithm_line, translation })
}

/// Each `Label:` in an algorithm. This goes by the text alone, so it may hold more, such as the `x` of `\E x : P`.
pub fn labels(text: &str, algorithm_lines: Range<u32>) -> Vec<Name> {
    let mut labels = Vec::new();
    for (line, number) in text.lines().zip(1_u32..).filter(|(_, number)| algorithm_lines.contains(number)) {
        let code = line.split("\\*").next().unwrap_or(line);
        for (colon, _) in code.match_indices(':').filter(|(colon, _)| !code[colon + 1..].starts_with(['=', '>', ':'])) {
            let before = code[..colon].trim_end();
            let start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
            if is_identifier(&before[start..]) {
                let position = Position { line: number, column: before[..start].chars().count() as u32 + 1 };
                labels.push(Name { text: before[start..].to_owned(), position });
            }
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_labels_and_not_assignments_or_comments() {
        let found = labels("Before: 1\n  Read:+ x := a :> b; \\* Not: this\nAfter: 2", 2..3);
        assert_eq!(found, [Name { text: "Read".into(), position: Position { line: 2, column: 3 } }]);
    }

    #[test]
    fn finds_the_algorithm_and_its_translation() {
        let text = "(* --fair  algorithm A {} *)\n\\* BEGIN TRANSLATION (chksum)\nx\n\\* END TRANSLATION \n====";
        assert_eq!(find(text), Some(Pluscal { algorithm_line: 1, translation: Some(2..=4) }));
        assert_eq!(find("\n(*--algorithm A *)"), Some(Pluscal { algorithm_line: 2, translation: None }));
        assert_eq!(find("(* be --fair to all *)\n\\* BEGIN TRANSLATION"), None);
    }
}
