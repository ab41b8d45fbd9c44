//! Checks what a model assumes of its code. Front ends lower functions to graphs, and the rules search those.

mod graph;
mod judgement;
mod premise;
mod rules;
mod syntax;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, shortened};
use graph::{Event, Finding, Lowered};
use link_table::{Language, Link, LinkKind, LinkTable, SourceDigest, SourceEnd};
use premise::{Premise, Rule};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use source_index::inputs::{Compilation, InputFile};
use std::collections::BTreeMap;
use std::path::PathBuf;
use system::files;
use verdicts::caveat::Caveat;
use verdicts::result::Status;

pub use judgement::{Judged, Judgement};

/// Source files, by the paths that messages give them.
type Texts = BTreeMap<String, String>;

/// What `source_premise_check` asks of the build.
#[derive(Deserialize)]
pub struct Request {
    links: PathBuf,
    premises: Vec<Map<String, Value>>,
    files: Vec<InputFile>,
    csharp: Vec<Compilation>,
    output: PathBuf,
}

/// A premise, and the code that its link selects.
#[derive(Serialize)]
struct Task<'a> {
    premise: Premise,
    source: &'a SourceEnd,
}

impl<'a> Task<'a> {
    fn new(written: &Map<String, Value>, label: &str, links: &'a [Link]) -> Result<Self, String> {
        let mut premise = Premise::read(written)?;
        let id = &premise.binding;
        let link = links.iter().find(|link| link.id == *id).ok_or_else(|| {
            let advice = did_you_mean(id, links.iter().map(|link| link.id.as_str()));
            format!("{label} has no link `{id}`.{advice}")
        })?;
        let source = link.source.as_ref().ok_or_else(|| format!("the link `{id}` is broken"))?;
        if !premise.applies_to(source.language) {
            return Err(format!("{} cannot be checked in {}", premise.kind, source.language.name()));
        }
        if premise.storage.is_empty() && source.kind != LinkKind::State {
            return Err(format!("{} is about a field, and `{id}` selects none", premise.kind));
        }
        if premise.rule() == Some(Rule::GuardedField) && premise.guard.is_empty() {
            let captured = link.captures.iter().find_map(|capture| capture.guard.clone());
            premise.guard = captured.ok_or_else(|| format!("it needs `guard`, since no capture of `{id}` has one"))?;
        }
        Ok(Self { premise, source })
    }

    /// A graph that lacks part of the code proves nothing either way, so it is not searched.
    fn findings(&self, lowered: Lowered) -> Vec<Finding> {
        let Some(rule) = self.premise.rule().filter(|_| lowered.findings.is_empty()) else { return lowered.findings };
        let mut events = lowered.graphs.iter().flat_map(|graph| &graph.nodes).map(|node| &node.event);
        let lack = match rule {
            Rule::GuardedField if !events.any(|event| *event == Event::Touch) => "no function touches the field",
            Rule::GuardedField => "",
            _ if !lowered.graphs.iter().any(|graph| graph.is_bound) => "the link selects no function with a body",
            _ => "",
        };
        match lack {
            "" => rule.check(&lowered.graphs).err().unwrap_or_default(),
            _ => vec![Finding::unsupported(self.source.node.location.clone(), lack)],
        }
    }
}

impl Request {
    pub fn run(&self) -> Result<()> {
        let table = LinkTable::read(&self.links)?;
        let judgement = match table.vouch() {
            Ok(caveats) => self.judge(&table, Judgement { caveats, ..Judgement::default() })?,
            Err(errors) => Judgement { errors: errors.0, ..Judgement::default() },
        };
        files::write_json(&self.output, &judgement)
    }

    fn judge(&self, table: &LinkTable, mut judgement: Judgement) -> Result<Judgement> {
        let texts: Texts =
            self.files.iter().map(|file| Ok((file.shown.clone(), file.text()?))).collect::<Result<_>>()?;
        let tasks: Vec<_> =
            self.premises.iter().map(|written| Task::new(written, &table.label, &table.links)).collect();
        let mut lowered = lower(&self.csharp, &tasks.iter().flatten().collect::<Vec<_>>(), &table.files, &texts)?;
        for (written, task) in self.premises.iter().zip(&tasks) {
            let [id, kind] = ["id", "kind"].map(|key| written.get(key).and_then(Value::as_str).unwrap_or_default());
            let (status, diagnostics) = match task {
                Ok(task) => {
                    let findings = task.findings(lowered.remove(id).context("no front end read a premise")?);
                    judgement.caveats.extend(task.premise.rule().map(|rule| match rule {
                        Rule::GuardedField => Caveat::GuardCoversFieldOnly.into(),
                        _ => Caveat::GateTrusted.into(),
                    }));
                    (status(&findings), findings.iter().map(|finding| shown(id, finding, &texts)).collect())
                }
                Err(cause) => (Status::Unknown, vec![Diagnostic::error(format!("premise `{id}`: {cause}"))]),
            };
            judgement.premises.push(Judged { id: id.to_owned(), kind: kind.to_owned(), status, diagnostics });
        }
        Ok(judgement)
    }
}

fn lower(
    csharp: &[Compilation],
    tasks: &[&Task<'_>],
    files: &[SourceDigest],
    texts: &Texts,
) -> Result<BTreeMap<String, Lowered>> {
    let mut all = BTreeMap::<_, Lowered>::new();
    for compilation in csharp {
        let seen = |task: &&Task<'_>| {
            task.source.language == Language::Csharp
                && compilation.files().any(|file| file.shown == task.source.node.location.path)
        };
        let own: Vec<_> = tasks.iter().copied().filter(seen).collect();
        let answers: Vec<Lowered> = if own.is_empty() { Vec::new() } else { compilation.ask(json!({"tasks": own}))? };
        ensure!(answers.len() == own.len(), "the C# premise reader skipped a premise");
        for (task, answer) in own.iter().zip(answers) {
            let merged = all.entry(task.premise.id.clone()).or_default();
            merged.graphs.extend(answer.graphs);
            merged.findings.extend(answer.findings);
        }
    }
    for language in [Language::Rust, Language::Go, Language::Java] {
        let own: Vec<_> = tasks.iter().filter(|task| task.source.language == language).collect();
        let paths = files.iter().filter(|file| file.language == language && !own.is_empty());
        let parsed = syntax::parse(language, paths.map(|file| file.path.as_str()), texts)?;
        let files: Vec<_> = parsed.iter().map(syntax::File::new).collect();
        let program = syntax::Program::new(language, &files);
        all.extend(own.iter().map(|task| (task.premise.id.clone(), syntax::lower(&program, task))));
    }
    Ok(all)
}

fn status(findings: &[Finding]) -> Status {
    match findings {
        [] => Status::Holds,
        _ if findings.iter().all(|finding| finding.is_violation) => Status::Violated,
        _ => Status::Unknown,
    }
}

fn shown(id: &str, finding: &Finding, texts: &Texts) -> Diagnostic {
    let stands = if finding.is_violation { "is violated" } else { "cannot be decided" };
    let mut message = format!("premise `{id}` {stands}: {}", finding.message);
    let alone = [(finding.location.clone(), "here".to_owned())];
    let steps = if finding.path.is_empty() { &alone[..] } else { &finding.path };
    let rows: Vec<_> = steps.iter().map(|(at, what)| (format!("{}:{}: {what}", at.path, at.line), at)).collect();
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
    for (label, at) in rows {
        let line = texts.get(&at.path).and_then(|text| text.lines().nth(at.line.saturating_sub(1) as usize));
        message += &format!("\n{label:width$} | {}", shortened(line.unwrap_or_default().trim(), 100));
    }
    Diagnostic::error(message).at(finding.location.clone())
}
