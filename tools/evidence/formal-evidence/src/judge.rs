//! The action of `formal_review` and `tla_summary`. What is wrong is written as data, for the test and reports to show.

use crate::relation::Summary;
use anyhow::{Result, ensure};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use link_table::{Link, LinkTable, SourceEnd, Verdict};
use reviews::decision_file;
use reviews::review::{Obligation, Review, Status};
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};
use system::files::{self, sha256};
use verdicts::fingerprint::{self, Part};

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    obligation: Obligation,
    files: Vec<InputFile>,
    /// A summary's method comes first.
    symbols: Vec<Symbols>,
    summary: Option<Summary>,
    /// Empty until the first decision.
    decisions: Vec<PathBuf>,
    dependencies: Vec<PathBuf>,
    output: PathBuf,
}

#[derive(Deserialize)]
struct InputFile {
    path: PathBuf,
    shown: String,
}

#[derive(Deserialize)]
struct Symbols {
    links: PathBuf,
    /// A link's ID or its symbol. None stands for all.
    name: Option<String>,
}

pub fn build(request: Request) -> Result<()> {
    let Request { mut obligation, summary, .. } = request;
    let (mut inputs, mut links, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for file in &request.files {
        inputs.push(Part::new("file", &file.shown, digest_of_input(&file.path)?));
    }
    for (index, symbols) in request.symbols.iter().enumerate() {
        let table = LinkTable::read(&symbols.links)?;
        let selected = select(&table, symbols.name.as_deref()).and_then(|selected| {
            if let Some(summary) = summary.as_ref().filter(|_| index == 0) {
                inputs.extend(summary.describe(&table, selected[0], &mut obligation)?);
            }
            Ok(selected)
        });
        match selected {
            Ok(selected) => {
                inputs.extend(selected.iter().map(|(link, source)| link_part(link, source)));
                links.extend(selected.iter().map(|(link, _)| (*link).into()));
            }
            Err(error) => errors.extend(diagnostics::from_error(error)),
        }
    }

    let mut review = Review { links, is_summary: summary.is_some(), ..Review::new(obligation, inputs) };
    for path in &request.dependencies {
        let Review { obligation, status, .. } = files::read_json(path)?;
        review.open_dependencies.extend((status != Status::Accepted).then(|| obligation.label.clone()));
        review.depends_on.push(obligation.label);
    }
    let shown = &review.obligation.decision_file;
    match request.decisions.first().map_or(Ok(Vec::new()), |path| decision_file::read(path, shown)) {
        Ok(decisions) if errors.is_empty() => review.judge(&decisions),
        unread => {
            errors.extend(unread.err().into_iter().flat_map(diagnostics::from_error));
            errors.dedup();
            (review.status, review.diagnostics) = (Status::Incomplete, errors);
        }
    }
    files::write_json(&request.output, &review)
}

/// A checkout may change the line ends of a text file, and that is no edit.
fn digest_of_input(path: &Path) -> Result<String> {
    let is_small = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() <= files::MAX_SOURCE_BYTES);
    match is_small.then(|| fs::read_to_string(path).ok()).flatten().filter(|text| !text.contains('\0')) {
        Some(text) => Ok(sha256(files::decode_source(text.as_bytes()).trim_end_matches('\n').as_bytes())),
        None => fingerprint::digest_of(path),
    }
}

fn select<'a>(table: &'a LinkTable, name: Option<&str>) -> Result<Vec<(&'a Link, &'a SourceEnd)>> {
    if table.verdict != Verdict::Passed {
        let heading = Diagnostic::error(format!("The binding {} does not pass. {}", table.label, table.summary));
        return Err(Diagnostics([vec![heading], table.errors()].concat()).into());
    }
    let all = || table.links.iter().filter_map(|link| Some((link, link.source.as_ref()?)));
    let selected: Vec<_> =
        all().filter(|(link, source)| name.is_none_or(|name| link.id == name || source.symbol == name)).collect();
    let names = all().flat_map(|(link, source)| [&*link.id, &*source.symbol]);
    let name = name.unwrap_or_default();
    ensure!(!selected.is_empty(), "{} has no link or bound symbol {name}.{}", table.label, did_you_mean(name, names));
    Ok(selected)
}

/// Covers the whole declaration around the selected code, since what that code does depends on it.
fn link_part(link: &Link, source: &SourceEnd) -> Part {
    let (code, model) = (&source.member.sha256, &link.endpoint.sha256);
    Part {
        parts: vec![Part::new("symbol", &source.symbol, code), Part::new("definition", &link.endpoint.name, model)],
        ..Part::new(
            "link",
            &link.id,
            sha256(format!("{} {code} {} {model}", source.symbol, source.node.sha256).as_bytes()),
        )
    }
}
