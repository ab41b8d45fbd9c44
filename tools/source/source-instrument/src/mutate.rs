//! The action of `mutated_sources`: copies with declared changes, chosen by the selectors of links.

use crate::Copy;
use crate::edits::Edits;
use anyhow::Result;
use diagnostics::{Diagnostic, Diagnostics};
use link_table::annotation::Selector;
use serde::Deserialize;
use source_index::select::{Failure, check_selector, explain_unparsed, is_candidate};
use source_index::{SourceSet, Sources, Syntax, tokens};
use std::path::PathBuf;
use system::files;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    index: PathBuf,
    files: Vec<Copy>,
    /// Read one by one, so that a fault names its mutation.
    mutations: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mutation {
    source: Selector,
    replacement: String,
    reason: String,
}

/// A node, and what takes its place.
pub type Change<'a> = (Syntax<'a>, String);

impl Request {
    pub fn run(&self) -> Result<()> {
        let sets = [SourceSet::read(&self.index)?];
        Diagnostics::check(sets[0].errors.clone())?;
        let changes = resolve(&self.label, &Sources::new(&sets), &self.mutations)?;
        self.files.iter().try_for_each(|file| files::write(&file.output, apply(&changes, &file.shown, &file.read()?)?))
    }
}

pub fn resolve<'a>(
    label: &str,
    sources: &Sources<'a>,
    mutations: &[serde_json::Value],
) -> Result<Vec<Change<'a>>, Diagnostics> {
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for (index, mutation) in mutations.iter().enumerate() {
        match change(sources, mutation, &changes) {
            Ok(change) => changes.push(change),
            Err(error) => errors
                .push(Diagnostic { message: format!("mutation {} of {label}: {}", index + 1, error.message), ..error }),
        }
    }
    Diagnostics::check(errors).map(|()| changes)
}

pub fn apply(changes: &[Change<'_>], path: &str, stored: &[u8]) -> Result<Vec<u8>> {
    let line_end = if stored.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let mut edits = Edits::default();
    for (syntax, replacement) in changes.iter().filter(|(syntax, _)| syntax.file.path == path) {
        let lost_lines = syntax.text().matches('\n').count().saturating_sub(replacement.matches('\n').count());
        edits.replace(syntax.bytes(), (replacement.clone() + &"\n".repeat(lost_lines)).replace('\n', line_end));
    }
    edits.apply(stored)
}

fn change<'a>(
    sources: &Sources<'a>,
    mutation: &serde_json::Value,
    earlier: &[Change<'a>],
) -> Result<Change<'a>, Diagnostic> {
    let Mutation { source, replacement, reason } =
        Mutation::deserialize(mutation).map_err(|error| Diagnostic::error(error.to_string()))?;
    if reason.trim().is_empty() {
        return Err(Diagnostic::error("`reason` is blank"));
    }
    check_selector(&source).map_err(Diagnostic::error)?;
    let syntax = sources.select(&source).map_err(|failure| explain(sources, &source, failure))?.syntax;
    let refuse = |cause: String| Err(Diagnostic::error(cause).at(syntax.location()));
    if tokens::matches(syntax, &replacement) {
        return refuse("its `replacement` is the code that is there, so it would change nothing".into());
    }
    if let Some((other, _)) = earlier.iter().find(|(other, _)| other.holds(syntax) || syntax.holds(*other)) {
        return refuse(format!("it overlaps the code that an earlier mutation changes, at {}", other.location()));
    }
    Ok((syntax, files::decode_source(replacement.as_bytes())))
}

fn explain<'a>(sources: &Sources<'a>, selector: &Selector, failure: Failure<'a>) -> Diagnostic {
    let symbol = &selector.symbol;
    match failure {
        Failure::NoSymbol => {
            let names = sources.symbols().filter_map(|each| sources.selector_for(each, &Selector::default()));
            Diagnostic::error(format!("nothing is named `{symbol}`.{}", nearest(symbol, names.map(|each| each.symbol))))
        }
        Failure::SeveralSymbols(symbols) => {
            let list: String =
                symbols.iter().map(|each| format!("\n{}: {}", each.syntax().location(), each.id())).collect();
            Diagnostic::error(format!(
                "`{symbol}` is ambiguous. Give more of its path, its parameters or `file`.{list}"
            ))
        }
        Failure::SharedDeclaration(field) => {
            Diagnostic::error(format!("`{symbol}` is declared together with another field"))
                .at(field.syntax().location())
        }
        Failure::Unparsed(part) => Diagnostic::error(explain_unparsed(symbol, part)),
        Failure::Matches(member, found) => {
            let expected = selector.expected_matches.unwrap_or(1);
            let mut message = format!("its selector has {} matches in `{symbol}`, and not {expected}.", found.len());
            message.extend(found.iter().map(|each| format!("\n{}", each.location())));
            if let Some(pattern) = selector.tokens.as_ref().filter(|_| found.is_empty()) {
                let candidates = member.syntax().descendants().filter(|each| is_candidate(*each, selector));
                message += &nearest(pattern, candidates.map(tokens::render));
            }
            Diagnostic::error(message).at(member.syntax().location())
        }
    }
}

fn nearest(wanted: &str, candidates: impl Iterator<Item = String>) -> String {
    let distance = |candidate: &String| strsim::levenshtein(wanted, candidate);
    candidates.min_by_key(distance).map(|best| format!(" The nearest is `{best}`.")).unwrap_or_default()
}
