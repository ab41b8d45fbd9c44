//! The way back from a translation to Quint. It holds only what was translated, so other edits repeat no search.

use crate::code::Code;
use crate::translator::Output;
use model_values::quint::{Variable, Variables};
use quint::bridge::Subject;
use quint::sources::Sources;
use quint::tree::{Program, TypeIndex};
use std::collections::{BTreeMap, BTreeSet};
use tla_model::origin::{Origin, Piece, Position, Text};

pub fn of(
    code: &Code<'_>,
    output: &Output<'_>,
    program: &Program,
    sources: &Sources,
    subject: &Subject,
    ignores_layout: bool,
) -> Origin {
    let mut origin = Origin { edited: Vec::from_iter(sources.edited.clone()), ..Origin::default() };
    let mut type_indexes = BTreeMap::new();
    let mut type_index = |index: TypeIndex| {
        *type_indexes.entry(index).or_insert_with(|| {
            origin.types.push(program.types[index].clone());
            origin.types.len() - 1
        })
    };
    let positions = Positions::new(&code.text);
    for source in BTreeSet::from_iter(code.marks.iter().map(|mark| &mark.place.source)) {
        let marks = || code.marks.iter().filter(|mark| mark.place.source == *source && !mark.bytes.is_empty());
        let file = sources.files.get(source);
        let attribute = || subject.expressions().find(|(name, _)| name == source).map(|(_, text)| text);
        let written = file.map(|file| &*file.code).or_else(attribute).unwrap_or_default();
        let used = BTreeSet::from_iter(marks().flat_map(|mark| mark.place.start.0..=mark.place.end.0));
        let (mut lines, mut renumbered) = (Vec::new(), BTreeMap::new());
        for (number, line) in (1..=used.last().copied().unwrap_or(0)).zip(written.lines()) {
            let line = if used.contains(&number) { line } else { "" };
            lines.extend((!ignores_layout || !line.is_empty()).then(|| line.to_owned()));
            renumbered.insert(number, lines.len() as u32);
        }
        let moved = |(line, column): Position| (renumbered.get(&line).copied().unwrap_or(line), column);
        origin.pieces.extend(marks().map(|mark| Piece {
            translated: [positions.of(mark.bytes.start), positions.of(mark.bytes.end - 1)],
            text: origin.texts.len(),
            written: [moved(mark.place.start), moved(mark.place.end)],
            of_type: type_index(mark.of_type),
        }));
        let name = file.map_or(source, |file| &file.shown).clone();
        origin.texts.push(Text { name, has_lines: file.is_some() && !ignores_layout, lines });
    }
    for (name, types) in output.parameters.iter().filter(|(_, types)| !types.is_empty()) {
        origin.parameters.insert(name.clone(), types.iter().copied().map(&mut type_index).collect());
    }
    origin.names = output.quint_names.clone().into_iter().filter(|(translated, own)| translated != own).collect();
    origin.variables = variables(output, program);
    origin
}

fn variables(output: &Output<'_>, program: &Program) -> Variables {
    let mut variables = BTreeMap::<String, Variable>::new();
    for (translated, definition) in &output.variables {
        // Two modules may each have a variable of one name.
        let is_free = |name: &&String| variables.values().all(|other| other.name != **name);
        let name = output.quint_names.get(translated).filter(is_free).unwrap_or(translated).clone();
        variables.insert(translated.clone(), Variable { name, of_type: program.types[definition.of_type].clone() });
    }
    Variables(variables)
}

struct Positions<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Positions<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, line_starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    fn of(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        (line as u32, self.text[self.line_starts[line - 1]..offset].encode_utf16().count() as u32 + 1)
    }
}
