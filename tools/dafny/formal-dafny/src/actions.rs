//! The build actions.

use anyhow::{Context, Result, anyhow, bail, ensure};
use dafny::bridge::{Job, Runtime, Scratch};
use dafny::record::{Outcome, Record};
use dafny::sources::{Sources, Unit, Written};
use dafny::verification::Verification;
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs, slice};
use system::files;

/// The file that holds an oracle's entry point.
const ORACLE_ROOT: &str = "oracle entry.generated.dfy";
const CONTRADICTIONS: &str = "--warn-contradictory-assumptions";

/// The prepared libraries that an action depends on. Bazel lists them in a file only when the action runs.
fn libraries() -> Result<Sources> {
    let list = env::args_os().nth(2).context("the list of libraries is missing")?;
    Sources::read(fs::read_to_string(list).context("cannot read the list of libraries")?.lines())
}

/// Fails with the errors among `records`, at their places in the user's files.
fn require_success(records: &[Record], sources: &Sources) -> Result<()> {
    let mut errors: Vec<Diagnostic> = Vec::new();
    for record in records {
        let error = match record {
            Record::Message(message) | Record::Refusal(message) if message.is_error => message.diagnostic(sources, ""),
            Record::Crash { message } => Diagnostic::error(format!("Dafny had an internal error: {message}")),
            Record::Exit { code: 1.., printed } if errors.is_empty() => Diagnostic::error(printed.trim()),
            _ => continue,
        };
        if !errors.contains(&error) {
            errors.push(error);
        }
    }
    Ok(Diagnostics::check(errors)?)
}

#[derive(Deserialize)]
pub struct Prepare {
    srcs: Vec<SourceFile>,
    output: PathBuf,
}

#[derive(Deserialize)]
struct SourceFile {
    file: PathBuf,
    path: String,
    shown: String,
    unit: PathBuf,
}

impl Prepare {
    pub fn build(&self) -> Result<()> {
        let read = |src: &SourceFile| {
            let text = files::read_source(&src.file, &src.shown)?;
            Ok(Written { path: src.path.clone(), shown: src.shown.clone(), text })
        };
        let mut sources = libraries()?;
        sources.add(&self.srcs.iter().map(read).collect::<Result<Vec<_>>>()?)?;
        self.srcs.iter().try_for_each(|src| files::write_json(&src.unit, &sources.unit(&src.path)))?;
        sources.write(&self.srcs.iter().map(|src| src.path.clone()).collect::<Vec<_>>(), &self.output)
    }
}

#[derive(Deserialize)]
pub struct Resolve {
    runtime: Runtime,
    roots: Vec<String>,
    flags: Vec<String>,
    output: PathBuf,
}

impl Resolve {
    pub fn build(&self) -> Result<()> {
        let sources = libraries()?;
        let code = self.roots.iter().flat_map(|root| sources.unit(root).files).collect();
        let job = Job { mode: "resolve", roots: &self.roots, flags: &self.flags, ..Job::default() };
        let records = self.runtime.run(&Scratch::with(&code, &self.output)?, &job)?;
        require_success(&records, &sources)?;
        let resolved = records.iter().filter(|record| matches!(record, Record::Resolved { .. })).count();
        ensure!(resolved == self.roots.len(), "Dafny resolved only {resolved} of the files, and did not say why");

        let mut outlines: BTreeMap<_, _> = self.roots.iter().map(|root| (&sources.0[root].shown, Vec::new())).collect();
        for record in &records {
            let Record::Declaration(each) = record else { continue };
            let (first, last) =
                sources.locate(&each.first).zip(sources.locate(&each.last)).context("a stray position")?;
            outlines.get_mut(&first.path).context("a stray declaration")?.push(json!({
                "name": each.name, "kind": each.kind, "arity": each.arity,
                "line": first.line, "column": first.column, "last_line": last.line, "last_column": last.column,
            }));
        }
        let outlines = outlines.iter().map(|(path, declarations)| json!({"path": path, "declarations": declarations}));
        files::write_json(&self.output, &json!({"schema_version": 1, "files": outlines.collect::<Value>()}))
    }
}

#[derive(Deserialize)]
pub struct Verify {
    runtime: Runtime,
    unit: PathBuf,
    resource_limit: u64,
    flags: Vec<String>,
    seeds: Vec<u32>,
    output: PathBuf,
}

impl Verify {
    pub fn build(&self) -> Result<()> {
        let unit: Unit = files::read_json(&self.unit)?;
        // A failed action is not cached, so this is tried again.
        let verification =
            self.verify(&unit).map_err(|error| anyhow!("INCOMPLETE: {} has no verdict. {error:#}", unit.root))?;
        let (resource_limit, flags) = (self.resource_limit, self.flags.clone());
        files::write_json(&self.output, &Verification { resource_limit, flags, ..verification })
    }

    fn verify(&self, unit: &Unit) -> Result<Verification> {
        let has_flag = |name| self.flags.iter().any(|flag| flag.starts_with(name));
        let run = |seeks_contradictions: bool| {
            let mut flags = [&self.flags[..], &[format!("--resource-limit={}", self.resource_limit)]].concat();
            flags.extend(seeks_contradictions.then(|| CONTRADICTIONS.to_owned()));
            // Bazel runs several files at once.
            flags.extend((!has_flag("--cores")).then(|| "--cores=1".to_owned()));
            let roots = slice::from_ref(&unit.root);
            let job = Job { mode: "verify", roots, flags: &flags, seeds: &self.seeds, function: None };
            Verification::from_records(unit, self.runtime.run(&Scratch::with(&unit.files, &self.output)?, &job)?)
        };
        let seeks_contradictions = self.seeds.is_empty() && !has_flag(CONTRADICTIONS);
        let mut verification = run(seeks_contradictions)?;
        if seeks_contradictions && verification.proofs.iter().any(|proof| proof.has(Outcome::OutOfResource)) {
            verification.settle_with(run(false)?);
        }
        Ok(verification)
    }
}

#[derive(Deserialize)]
pub struct Translate {
    runtime: Runtime,
    roots: Vec<String>,
    function: String,
    flags: Vec<String>,
    csharp: PathBuf,
    signature: PathBuf,
}

impl Translate {
    pub fn build(&self) -> Result<()> {
        let (sources, function) = (libraries()?, &self.function);
        let unit = sources.unit_of_all(ORACLE_ROOT, &self.roots);
        let scratch = Scratch::with(&unit.files, &self.csharp)?;
        let (roots, flags) = (slice::from_ref(&unit.root), &self.flags);
        let records =
            self.runtime.run(&scratch, &Job { mode: "oracle", roots, flags, seeds: &[], function: Some(function) })?;
        let signature = records.iter().find_map(|record| match record {
            Record::Signature(signature) => Some(signature),
            _ => None,
        });
        if let Err(error) = require_success(&records, &sources) {
            let advice = "The program or the precondition cannot be run. Write a function \
                          around it whose precondition can be, and keep what cannot be compiled in another library.";
            return Err(if signature.is_some() {
                anyhow!("{function} cannot be compiled.\n{error}\n{advice}")
            } else {
                error
            });
        }
        for record in &records {
            if let Record::Candidates { names } = record {
                let suffix = format!(".{function}");
                let advice = match names.iter().find(|name| name.ends_with(&suffix)) {
                    Some(qualified) => format!(" Did you mean {qualified}?"),
                    None => did_you_mean(function, names.iter().map(String::as_str)),
                };
                bail!("`function` is {function}, but there is no such function or method.{advice}");
            }
        }
        let csharp = fs::read_to_string(scratch.workspace().join("oracle.cs")).context("Dafny wrote no C#")?;
        files::write(&self.csharp, without_command_line(&csharp))?;
        files::write_json(&self.signature, signature.context("Dafny gave no signature")?)
    }
}

/// Dafny repeats its arguments in a comment, and they hold this machine's paths.
fn without_command_line(csharp: &str) -> String {
    csharp.split_inclusive('\n').filter(|line| !line.starts_with("// Command-line arguments: ")).collect()
}
