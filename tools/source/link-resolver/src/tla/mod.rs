//! Attaches the `@link` comments of a TLA+ module to the declarations that SANY reported.

use crate::annotation;
use crate::model::{Action, Model, ModelFile};
use crate::text::Text;
use diagnostics::{Diagnostic, Location};
use link_table::{Endpoint, EndpointKind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use tla_syntax::comments::{self, Comment};
use verdicts::caveat::Raised;

/// What SANY says of a root module. It holds nothing of the comments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The file that the user edits.
    pub path: String,
    pub declarations: Vec<Declaration>,
    pub actions: BTreeMap<String, Action>,
    pub translation: Option<Translation>,
    pub diagnostics: Vec<Diagnostic>,
    pub caveats: Vec<Raised>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    pub kind: EndpointKind,
    pub arity: usize,
    #[serde(default)]
    pub parameters: Vec<String>,
    pub line: u32,
    pub column: u32,
    pub last_line: u32,
    pub sha256: String,
}

/// The lines of a PlusCal translation that SANY read, and the user's file lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Translation {
    pub lines: RangeInclusive<u32>,
    /// The number in the user's file of the line that follows them.
    pub next_source_line: u32,
}

/// `text` is that of the file `shown`: the user's own, or its translated copy.
pub fn read(outline: &Outline, shown: &str, mut text: String) -> Model {
    if let Some(added) = outline.translation.as_ref().filter(|_| shown != outline.path) {
        let (first, last) = (*added.lines.start() as usize, *added.lines.end() as usize);
        let lines = || text.split_inclusive('\n');
        let replaced = std::iter::repeat_n("\n", (added.next_source_line as usize).saturating_sub(first));
        text = lines().take(first - 1).chain(replaced).chain(lines().skip(last)).collect();
    }
    let file = File::new(outline, &text);
    let (comments, algorithm) = comments::scan(&text, file.algorithm);
    let mut endpoints = file.written_endpoints();
    endpoints.extend(algorithm.map(|bytes| file.labels(bytes, &comments)).unwrap_or_default());
    endpoints.sort_by_key(|endpoint| (endpoint.location.line, endpoint.location.column));

    let (actions, diagnostics) = (outline.actions.clone(), outline.diagnostics.clone());
    let mut model = Model { actions, diagnostics, caveats: outline.caveats.clone(), ..Model::default() };
    for comment in &comments {
        file.source
            .add_comment(&mut model, (&comment.bytes, &comment.body), || file.endpoint_after(comment, &endpoints));
    }
    let prose = &text[..comments.first().map_or(text.len(), |first| first.bytes.start).min(comments::header(&text))];
    model.caveats.extend(annotation::lookalikes(prose).map(|at| file.source.stray(at, "it comes before the module")));
    Model { files: vec![ModelFile { path: outline.path.clone(), text }], endpoints, ..model }
}

struct File<'a> {
    outline: &'a Outline,
    source: Text<'a>,
    /// Where the word that starts the algorithm is.
    algorithm: Option<usize>,
    /// The lines of a translation that the user's file has.
    committed: Option<RangeInclusive<u32>>,
}

impl<'a> File<'a> {
    fn new(outline: &'a Outline, text: &'a str) -> Self {
        let source = Text::new(&outline.path, text);
        let pluscal = tla_syntax::pluscal::find(text);
        let algorithm = pluscal.as_ref().and_then(|found| {
            let start = source.line_starts[found.algorithm_line as usize - 1];
            Some(start + ["--algorithm", "--fair"].iter().filter_map(|word| text[start..].find(word)).min()?)
        });
        Self { outline, source, algorithm, committed: pluscal.and_then(|found| found.translation) }
    }

    fn is_generated(&self, declaration: &Declaration) -> bool {
        let lines = self.outline.translation.as_ref().map(|added| &added.lines).or(self.committed.as_ref());
        lines.is_some_and(|lines| lines.contains(&declaration.line))
    }

    fn users_line(&self, line: u32) -> u32 {
        let added = self.outline.translation.as_ref().filter(|added| line > *added.lines.end());
        added.map_or(line, |added| added.next_source_line + line - added.lines.end() - 1)
    }

    fn users_column(&self, line: u32, column: u32) -> u32 {
        let text = self.source.line_starts.get(line as usize - 1).map_or("", |start| &self.source.text[*start..]);
        let (mut counted, mut plain) = (0, 1);
        for character in text.lines().next().unwrap_or_default().chars() {
            if counted + 1 >= column {
                return plain;
            }
            (counted, plain) = (tla_syntax::columns_after(counted, character), plain + character.len_utf16() as u32);
        }
        column
    }

    fn endpoint(declaration: &Declaration, location: Location, last_line: u32) -> Endpoint {
        let Declaration { name, kind, arity, parameters, sha256, .. } = declaration.clone();
        Endpoint { name, kind, arity, parameters, location, last_line, sha256 }
    }

    fn written_endpoints(&self) -> Vec<Endpoint> {
        let written = self.outline.declarations.iter().filter(|each| !self.is_generated(each));
        let endpoint = |each: &Declaration| {
            let line = self.users_line(each.line);
            let location = Location::new(&self.outline.path, line, self.users_column(line, each.column));
            Self::endpoint(each, location, self.users_line(each.last_line))
        };
        written.map(endpoint).collect()
    }

    /// The labels that the author wrote and that became actions. Each reaches to the next.
    fn labels(&self, algorithm: Range<usize>, comments: &[Comment]) -> Vec<Endpoint> {
        let mut code = self.source.text[..algorithm.end].to_owned();
        for comment in comments.iter().filter(|comment| comment.is_in_algorithm) {
            let blank = |each: char| if each == '\n' { "\n".to_owned() } else { " ".repeat(each.len_utf8()) };
            code.replace_range(
                comment.bytes.clone(),
                &self.source.text[comment.bytes.clone()].chars().map(blank).collect::<String>(),
            );
        }
        let (first_line, last_line) =
            (self.source.location(algorithm.start).line, self.source.location(algorithm.end).line);
        let mut labels = Vec::<Endpoint>::new();
        for label in tla_syntax::pluscal::labels(&code, first_line..last_line + 1) {
            let is_its_action = |each: &&Declaration| each.name == label.text && each.kind == EndpointKind::Action;
            let Some(action) = self.outline.declarations.iter().find(is_its_action) else { continue };
            let line_start = self.source.line_starts[label.position.line as usize - 1];
            let before: usize =
                code[line_start..].chars().take(label.position.column as usize - 1).map(char::len_utf8).sum();
            if self.is_generated(action) {
                let location = self.source.location(line_start + before);
                let end = self.source.location(code[..line_start + before].trim_end().len()).line;
                labels.last_mut().into_iter().for_each(|previous| previous.last_line = end);
                labels.push(Endpoint { kind: EndpointKind::Label, ..Self::endpoint(action, location, last_line) });
            }
        }
        for label in &mut labels {
            let starts_another = |line: &u32| {
                let mut words = tla_syntax::module::words(
                    code[self.source.line_starts[*line as usize - 1]..].lines().next().unwrap_or_default(),
                );
                matches!(words.next(), Some("process" | "procedure" | "fair"))
            };
            let next = (label.location.line + 1..=label.last_line).find(starts_another);
            label.last_line = next.map_or(label.last_line, |line| {
                self.source.location(code[..self.source.line_starts[line as usize - 1]].trim_end().len()).line
            });
        }
        labels
    }

    fn endpoint_after<'e>(&self, comment: &Comment, endpoints: &'e [Endpoint]) -> Result<&'e Endpoint, &'static str> {
        let next = comment.next_code.map_or("", |at| &self.source.text[at..]);
        let after_local = next.strip_prefix("LOCAL").map(str::trim_start).filter(|rest| rest.len() + 5 < next.len());
        let starts = [Some(next).filter(|next| !next.is_empty()), after_local].into_iter().flatten();
        let found = starts.map(|rest| self.source.location(self.source.text.len() - rest.len())).find_map(|start| {
            let at = endpoints
                .partition_point(|each| (each.location.line, each.location.column) < (start.line, start.column));
            endpoints.get(at).filter(|each| each.location == start)
        });
        let line = self.source.location(comment.bytes.start).line;
        found.ok_or(match () {
            () if comment.is_in_algorithm => {
                "in an algorithm, an @link comment must come right before a label, and the algorithm must be translated."
            }
            () if self.committed.as_ref().is_some_and(|lines| lines.contains(&line)) => {
                "this @link comment is in the PlusCal translation. Put it before the label in the algorithm."
            }
            () if next.starts_with("VARIABLE") => "put this @link comment after `VARIABLE`, right before the name.",
            () => "an @link comment must come right before a top-level operator, a variable's name or a PlusCal label.",
        })
    }
}
