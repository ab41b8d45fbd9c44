//! Attaches the `@link` comments of Dafny, P or Quint files to the declarations that the checker's own parser reported.

use crate::model::{Model, ModelFile, ModelLanguage};
use crate::text::Text;
use anyhow::{Context, Result, ensure};
use brace_lexer::{Dialect, Kind};
use diagnostics::{Diagnostic, Location};
use link_table::{Endpoint, EndpointKind};
use serde::Deserialize;
use std::ops::Range;
use system::files::sha256;

const SCHEMA_VERSION: u32 = 1;

/// What a `dafny_library` or a `p_library` says of its own files.
#[derive(Debug, Deserialize)]
pub struct Outline {
    schema_version: u32,
    files: Vec<FileOutline>,
}

#[derive(Debug, Deserialize)]
struct FileOutline {
    path: String,
    declarations: Vec<Declaration>,
}

/// The positions are where its first and its last token start.
#[derive(Debug, Deserialize)]
struct Declaration {
    name: String,
    kind: EndpointKind,
    arity: usize,
    line: u32,
    column: u32,
    last_line: u32,
    last_column: u32,
}

pub fn read(language: ModelLanguage, outlines: &[Outline], files: Vec<ModelFile>) -> Result<Model> {
    let is_known = outlines.iter().all(|outline| outline.schema_version == SCHEMA_VERSION);
    ensure!(is_known, "the model's outline is from another version of rules_formal");
    let mut model = Model { language, ..Model::default() };
    let dialect = match language {
        ModelLanguage::P => Dialect::P,
        ModelLanguage::Quint => Dialect::Quint,
        _ => Dialect::Dafny,
    };
    for ModelFile { path, text } in &files {
        let outline = outlines.iter().flat_map(|outline| &outline.files).find(|file| file.path == *path);
        let declarations = &outline.with_context(|| format!("no library lists what {path} declares"))?.declarations;
        let (mut file, mut comments, mut at) =
            (File { text: Text::new(path, text), tokens: Vec::new() }, Vec::new(), 0);
        while let Some(next) = brace_lexer::next(dialect, &text[at..]) {
            let (kind, length) = next.map_err(|cause| Diagnostic::error(cause).at(file.text.location(at)))?;
            match kind {
                Kind::Comment(body) => comments.push((at..at + length, at + 2..at + 2 + body.len())),
                _ if text[at..].starts_with(char::is_whitespace) => {}
                _ => file.tokens.push(at..at + length),
            }
            at += length;
        }
        let mut endpoints = declarations.iter().map(|each| file.endpoint(each)).collect::<Result<Vec<_>>>()?;
        endpoints.sort_by_key(|each| position(&each.location));
        for (bytes, body) in &comments {
            file.text.add_comment(&mut model, (bytes, body), || file.endpoint_after(language, bytes.end, &endpoints));
        }
        model.endpoints.extend(endpoints);
    }
    Ok(Model { files, ..model })
}

fn position(location: &Location) -> (u32, u32) {
    (location.line, location.column)
}

struct File<'a> {
    text: Text<'a>,
    tokens: Vec<Range<usize>>,
}

impl File<'_> {
    /// The index of the last token that starts at or before a position in its line.
    fn token_at(&self, line: u32, column: u32) -> Option<usize> {
        let count = self.tokens.partition_point(|each| position(&self.text.location(each.start)) <= (line, column));
        count.checked_sub(1).filter(|index| self.text.location(self.tokens[*index].end).line >= line)
    }

    fn endpoint(&self, declaration: &Declaration) -> Result<Endpoint> {
        let Declaration { ref name, kind, arity, line, column, last_line, last_column } = *declaration;
        let location = Location::new(self.text.path, line, column);
        let first = self.token_at(line, column).filter(|at| self.text.location(self.tokens[*at].start) == location);
        let ends = first.zip(self.token_at(last_line, last_column)).filter(|(first, last)| first <= last);
        // A digest of other text would let a review outlive an edit.
        let (first, last) = ends.with_context(|| format!("{location}: {name} is not where the parser reported it"))?;
        let tokens: Vec<_> = self.tokens[first..=last].iter().map(|each| &self.text.text[each.clone()]).collect();
        let sha256 = sha256(tokens.join("\0").as_bytes());
        Ok(Endpoint { name: name.clone(), kind, arity, parameters: Vec::new(), location, last_line, sha256 })
    }

    fn endpoint_after<'e>(
        &self,
        language: ModelLanguage,
        offset: usize,
        endpoints: &'e [Endpoint],
    ) -> Result<&'e Endpoint, &'static str> {
        let next = self.tokens.get(self.tokens.partition_point(|token| token.start < offset));
        let start = next.map(|token| self.text.location(token.start));
        let mut found = endpoints.iter().filter(|each| Some(&each.location) == start.as_ref());
        match (found.next(), found.next(), language) {
            (Some(only), None, _) => Ok(only),
            (Some(_), Some(_), _) => Err("this declares several names. To link one, declare it alone."),
            (None, _, ModelLanguage::P) => Err(
                "an @link comment must come right before a machine, spec, state, field, named function, event, type or \
                 test, and before any modifier such as `start`. To link a handler, give it a name.",
            ),
            (None, _, ModelLanguage::Quint) => {
                Err("an @link comment must come right before a `var`, a `const` or a definition of a module.")
            }
            (None, _, _) => Err(
                "an @link comment must come right before a method, function, predicate, lemma, field, type or module, \
                 and before any modifier such as `ghost`.",
            ),
        }
    }
}
