//! Runs the PlusCal translator, and compares translations.

use crate::event::Event;
use crate::jvm::Jvm;
use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use system::files;
use system::process::Ending;
use tla_model::source_map::numbers_between;
use tla_syntax::pluscal::{self, Pluscal};

/// A file with a fresh translation. Only the translation's lines differ from the original's.
pub struct Translated {
    pub text: String,
    /// The new lines, from `BEGIN TRANSLATION` to `END TRANSLATION`.
    pub lines: Vec<String>,
    /// The original's lines that they replace, counted from 0.
    pub replaces: Range<usize>,
    /// For each of `lines` but the first, the line of the algorithm that it came from, if it came from one.
    origins: Vec<Option<u32>>,
}

/// Translates `text`, which holds `algorithm`. The outer error is ours, and the inner one the algorithm's.
pub fn translate(
    jvm: &Jvm,
    path: &str,
    text: &str,
    algorithm: &Pluscal,
    flags: &[String],
) -> Result<Result<Translated, Diagnostic>> {
    const FILE: &str = "pluscal/Algorithm.tla";
    jvm.write(FILE, text)?;
    let arguments: Vec<_> = flags.iter().map(String::as_str).chain(["-nocfg", FILE]).collect();
    let (ending, output) = jvm.run_tool("formal.tlc.AlgorithmLines", &arguments)?;
    let written = files::read_source(&jvm.working_directory().join(FILE), path)?;
    let is_confirmed = ending == Ending::Exited(0) && output.contains("Translation completed");
    let translated = splice(text, algorithm, &written).filter(|_| is_confirmed);
    let mut events = output.lines().filter_map(Event::from_line).flatten();
    let origins = events.find_map(|event| if let Event::Origins { lines } = event { Some(lines) } else { None });
    let translated = translated.map(|translated| Translated { origins: origins.unwrap_or_default(), ..translated });
    Ok(translated.ok_or_else(|| read_error(&output, path, algorithm.algorithm_line)))
}

/// The translator also expands tabs and renames labels in the rest of the file, so only its translation is taken.
fn splice(original: &str, algorithm: &Pluscal, written: &str) -> Option<Translated> {
    let indexes = |lines: std::ops::RangeInclusive<u32>| *lines.start() as usize - 1..*lines.end() as usize;
    let fresh = indexes(pluscal::find(written)?.translation?);
    let replaces = algorithm.translation.clone().map_or(fresh.start..fresh.start, indexes);
    let lines: Vec<_> =
        written.lines().take(fresh.end).skip(fresh.start).map(|line| line.trim_end().to_owned()).collect();
    let (before, after) = (original.lines().take(replaces.start), original.lines().skip(replaces.end));
    let text = before.chain(lines.iter().map(String::as_str)).chain(after).flat_map(|line| [line, "\n"]).collect();
    Some(Translated { text, lines, replaces, origins: Vec::new() })
}

impl Translated {
    /// By line of `text`, for those in `translation`: the algorithm's line. That translation may be another
    /// translator's, so each line is looked for within the fresh definition of the same name.
    pub fn origins_in(&self, text: &str, translation: RangeInclusive<u32>) -> Vec<(u32, Option<u32>)> {
        let fresh = self.lines.get(1..).unwrap_or_default();
        let mut at = 0;
        let lines = (1..).zip(text.lines()).filter(|(number, _)| translation.contains(number));
        let origin = |(number, line): (u32, &str)| {
            let found = match defined_by(line) {
                name @ Some(_) => fresh.iter().position(|other| defined_by(other) == name),
                None => (at + 1..fresh.len())
                    .take_while(|index| defined_by(&fresh[*index]).is_none())
                    .find(|index| fresh[*index].trim() == line.trim()),
            };
            at = found.unwrap_or(at);
            (number, self.origins.get(at).copied().flatten())
        };
        lines.map(origin).collect()
    }
}

fn defined_by(line: &str) -> Option<&str> {
    line.split_once(" ==").map(|(name, _)| name).filter(|name| name.starts_with(char::is_alphanumeric))
}

pub fn read_error(output: &str, path: &str, algorithm_line: u32) -> Diagnostic {
    let cause = output.split_once(" -- ").map_or(output, |(_, cause)| cause);
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    let position = |(start, _)| numbers_between(&cause[start..], ["line ", ", column "]);
    let [line, column] = cause.match_indices("line ").find_map(position).map_or([algorithm_line, 1], |found| found.0);
    Diagnostic::error(format!("PlusCal: {cause}")).at(Location::new(path, line, column))
}

#[derive(Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    /// The variables and definitions that differ.
    Differs(Vec<String>),
    /// One of the two does not parse.
    Unreadable,
}

/// Compares two modules in the JVM's working directory, apart from what differs between translator versions.
pub fn compare(jvm: &Jvm, modules: [&str; 2]) -> Result<Comparison> {
    Ok(read_comparison(&jvm.run_tool("formal.tlc.Meaning", &modules)?.1, modules))
}

fn read_comparison(output: &str, modules: [&str; 2]) -> Comparison {
    let mut forms: BTreeMap<String, [Option<String>; 2]> = BTreeMap::new();
    let mut parsed = 0;
    for event in output.lines().filter_map(Event::from_line) {
        match event {
            Ok(Event::Meaning { module, name, form }) => {
                forms.entry(name).or_default()[usize::from(module == modules[1])] = Some(form);
            }
            Ok(Event::Parsed { .. }) => parsed += 1,
            _ => return Comparison::Unreadable,
        }
    }
    let differing: Vec<_> =
        forms.iter().filter(|(_, [one, other])| one != other).map(|(name, _)| name.clone()).collect();
    match differing.is_empty() {
        _ if parsed != modules.len() || forms.is_empty() => Comparison::Unreadable,
        true => Comparison::Same,
        false => Comparison::Differs(differing),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_does_not_show_two_translations_the_same() {
        assert_eq!(read_comparison("", ["A", "B"]), Comparison::Unreadable);
    }

    #[test]
    fn an_error_without_a_position_points_at_the_algorithm() {
        let error = read_error("pcal.trans Version 1.11\n\nUnrecoverable error:\n -- No\n  end.\n", "a/P.tla", 7);
        assert_eq!(error.to_string(), "a/P.tla:7:1: PlusCal: No end.");
    }
}
