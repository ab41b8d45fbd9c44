//! What `bazel coverage` gets: the definitions, conjuncts and branches that TLC evaluated, as LCOV.

use crate::event::Event;
pub use crate::event::Part;
use anyhow::Result;
use diagnostics::Location;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use system::bazel_test::BazelTest;
use system::files;
use tla_model::model::Model;
use tla_model::source_map::{SourceMap, Span, spans};

/// The file to which each JVM of this test adds its parts, if coverage is wanted.
pub fn parts_file(test: &BazelTest) -> Option<PathBuf> {
    test.coverage_file.as_ref().map(|_| test.scratch.join("reached-parts"))
}

/// Writes the test's LCOV, if it is wanted and some JVM came to an end.
pub fn publish(test: &BazelTest, model: &Model) -> Result<()> {
    match (&test.coverage_file, parts_file(test).filter(|path| path.exists())) {
        (Some(output), Some(parts)) => files::write(output, render(model, &read(&parts)?)),
        _ => Ok(()),
    }
}

pub fn read(parts_file: &Path) -> Result<Vec<Part>> {
    let text = files::decode_source(&std::fs::read(parts_file)?);
    // The last line is cut off if the JVM was stopped.
    let events = text.lines().filter_map(Event::from_line).flatten();
    Ok(events.filter_map(|event| if let Event::Part(part) = event { Some(part) } else { None }).collect())
}

/// In a file of the user's workspace. A part of a PlusCal translation is at the line of the algorithm that it came from.
fn place(span: &Span, map: SourceMap<'_>) -> Option<Location> {
    let source = map.source(&span.module)?;
    let is_foreign = |path: &str| ["external/", "bazel-bin/", "<"].iter().any(|start| path.starts_with(start));
    let place = match source.origins.iter().find(|(line, _)| *line == span.line) {
        Some((_, origin)) => Location::new(&source.path, (*origin)?, 1),
        None => map.location(span)?,
    };
    Some(place).filter(|place| !is_foreign(&place.path) && !place.path.contains(".jar/"))
}

/// The parts of one line, each with whether it ran. They are in the order written, and a definition is before its body.
type Line<'a> = BTreeMap<(u32, u32, bool, &'a str), (Option<&'a str>, bool)>;

pub fn render(model: &Model, parts: &[Part]) -> String {
    let mut files = BTreeMap::<String, BTreeMap<u32, Line<'_>>>::new();
    for part in parts {
        let Some((span, _)) = spans(&part.location).next() else { continue };
        let Some(place) = place(&span, SourceMap::exact(&model.sources)) else { continue };
        let line = files.entry(place.path).or_default().entry(place.line).or_default();
        let order = (span.line, span.column, part.definition.is_none(), &*part.location);
        line.entry(order).or_insert((part.definition.as_deref(), false)).1 |= part.ran;
    }
    files.iter().map(|(path, lines)| record(path, lines)).collect()
}

/// Where a line has several parts, each is also a branch.
fn record(path: &str, lines: &BTreeMap<u32, Line<'_>>) -> String {
    let mut sections = [("FN", Vec::new()), ("BR", Vec::new()), ("L", Vec::new())];
    let [(_, functions), (_, branches), (_, whole_lines)] = &mut sections;
    for (number, line) in lines {
        let mut inner = Vec::new();
        for (definition, ran) in line.values() {
            match definition {
                Some(name) => functions.push((format!("FN:{number},{name}\nFNDA:{},{name}", u8::from(*ran)), *ran)),
                None => inner.push(*ran),
            }
        }
        let numbered = inner.iter().enumerate().filter(|_| line.len() > 1);
        branches.extend(numbered.map(|(index, ran)| (format!("BRDA:{number},0,{index},{}", u8::from(*ran)), *ran)));
        // A line that ran in part is not one that never ran, unless it names an action that made no step.
        let ran = match line.values().next() {
            Some((Some(_), ran)) => *ran,
            _ => inner.contains(&true),
        };
        whole_lines.push((format!("DA:{number},{}", u8::from(ran)), ran));
    }
    let mut text = format!("SF:{path}\n");
    for (kind, entries) in sections {
        text.extend(entries.iter().flat_map(|(entry, _)| [entry, "\n"]));
        let _ = writeln!(text, "{kind}F:{}\n{kind}H:{}", entries.len(), entries.iter().filter(|(_, ran)| *ran).count());
    }
    text + "end_of_record\n"
}
