//! `formal fuzz init`, `run` and `print`. The crate `formal` reads their arguments, and passes them on as JSON.

mod config;
mod corpus;
mod record;

use crate::checkers::Checker;
use crate::library::{self, Wanted};
use crate::reproduction::Reproduction;
use crate::runtimes::Runtimes;
use crate::session::Session;
use crate::setup::{Options, Setup};
use crate::tally::Tally;
use crate::toml_file::TomlFile;
use crate::verdict::{self, Circumstances};
use anyhow::{Context, Result, bail};
use config::Generator;
use corpus::Corpus;
use diagnostics::text::{counted, did_you_mean, grouped};
use harness::report::say;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Deserialize;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use verdicts::finding::Finding;
use verdicts::policy::{self, Terms};

const REPORT_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Invocation {
    /// Where the user typed the command.
    directory: PathBuf,
    corpus: PathBuf,
    as_json: bool,
    command: Command,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    /// `target` is what a `tla_operator_library` asks for.
    Init {
        file: Option<PathBuf>,
        target: Option<Wanted>,
        seed: i64,
    },
    Run {
        cases: u64,
    },
    Print {
        entry: Option<String>,
        apalache: bool,
    },
}

/// Returns the exit code.
pub fn run(invocation: &str, runtimes: &Runtimes) -> Result<u8> {
    let Invocation { directory, corpus, as_json, command } =
        serde_json::from_str(invocation).context("run this through `formal fuzz`, of the same rules_formal")?;
    let corpus = Corpus { directory: directory.join(&corpus), shown: corpus };
    let (text, json, code) = match command {
        Command::Init { file, target, seed } => {
            let generator = match file {
                Some(file) => {
                    let path = directory.join(&file);
                    Generator::read(&TomlFile::read(&path, &file.to_string_lossy())?, path.parent().unwrap_or(&path))?
                }
                None => {
                    Generator { library: target.unwrap_or_default(), settings: Default::default(), ignored: vec![] }
                }
            };
            init(&corpus, generator, seed, runtimes)?
        }
        Command::Run { cases } => campaign(&corpus, cases, runtimes)?,
        Command::Print { entry, apalache } => {
            let setup = corpus.setup(runtimes, tempfile::tempdir()?.path(), false)?;
            print(&corpus, &setup, entry.as_deref(), if apalache { Checker::Apalache } else { Checker::Tlc })?
        }
    };
    say(&if as_json { serde_json::to_string_pretty(&json)? } else { text.trim_end().to_owned() });
    Ok(code)
}

/// As text, as JSON, and the exit code.
type Report = (String, serde_json::Value, u8);

fn init(corpus: &Corpus, generator: Generator, seed: i64, runtimes: &Runtimes) -> Result<Report> {
    // A library that would be refused leaves no corpus behind.
    let library = library::build::build(&generator.library, runtimes, tempfile::tempdir()?.path())?;
    library.generator(generator.settings.clone())?;
    let (shown, ignored) = (corpus.shown.display(), generator.ignored.clone());
    corpus.create(generator, seed)?;
    let mut text = format!("Made {shown}, with {}.\n", counted(library.operators.len() as u64, "library operator"));
    text.extend(library.operators.iter().map(|(name, export)| format!("  {name}: {}\n", export.signature)));
    if !ignored.is_empty() {
        text += &format!("These keys mean something only to FuzzTLA, and were left out: {}.\n", ignored.join(", "));
    }
    text += &format!("Start it with: formal fuzz run --corpus {shown}");
    Ok((text, json!({"corpus": corpus.shown, "operators": library.operators, "ignored_keys": ignored}), 0))
}

fn campaign(corpus: &Corpus, cases: u64, runtimes: &Runtimes) -> Result<Report> {
    let (_lock, scratch) = corpus.lock()?;
    let setup = corpus.setup(runtimes, &scratch, true)?;
    let (mut tally, mut session) = (corpus.tally()?, Session::start(&setup, &scratch, None)?);
    if tally.cases > 0 {
        eprintln!("Going on after {}.", counted(tally.cases, "case"));
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} cases, {msg}, {eta} left")?;
    let bar = ProgressBar::new(cases).with_style(style).with_position(tally.cases);
    bar.reset_eta();
    let (mut interruption, mut reported) = (None, Instant::now());
    while tally.cases < cases && !session.is_done(&tally) {
        bar.set_message(counted(tally.findings.len() as u64, "finding"));
        let (mut next, batch) = (tally.clone(), Vec::from_iter((tally.cases..cases).take(setup.batch_size())));
        if let Err(error) = session.run(&batch, &mut next) {
            interruption = Some(format!("{error:#}"));
            break;
        }
        corpus.save(&next)?;
        for finding in &next.findings[tally.findings.len()..] {
            bar.suspend(|| eprintln!("Found {}", corpus.shown.join(finding.file()).display()));
        }
        tally = next;
        bar.set_position(tally.cases);
        if bar.is_hidden() && reported.elapsed() > REPORT_INTERVAL {
            eprintln!("{} of {} cases, {}", grouped(tally.cases), grouped(cases), bar.message());
            reported = Instant::now();
        }
    }
    bar.finish_and_clear();
    let mut finding = Finding::default();
    finding.tools = verdict::tools(&session)?;
    // Every new corpus has the default share written out, so that one asks for nothing.
    let needs_apalache = setup.options.apalache_percent != Options::default().apalache_percent;
    Circumstances { setup: &setup, overridden: &session.overridden, interruption, needs_apalache }
        .conclude(&tally, &mut finding);
    let result = policy::judge(&Terms::new(&corpus.shown.to_string_lossy(), "formal fuzz", "pass"), finding);
    let mut text = format!("{}: {}\n", result.verdict, result.summary);
    text.extend(result.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")));
    if session.is_done(&tally) {
        text += "The campaign has `max_findings` findings. Raise that in config.toml to go on.";
    }
    Ok((text, json!(result), result.exit_code()))
}

fn print(corpus: &Corpus, setup: &Setup, entry: Option<&str>, checker: Checker) -> Result<Report> {
    let Tally { findings, cases, .. } = corpus.tally()?;
    let Some(entry) = entry else {
        let mut text = format!("{} in {}.\n", counted(findings.len() as u64, "finding"), counted(cases, "case"));
        text.extend(findings.iter().map(|finding| format!("\n{}: {finding}\n", finding.name)));
        return Ok((text, json!({"cases": cases, "findings": findings}), 0));
    };
    if let Ok(number) = entry.parse() {
        let (case, name) = (setup.case(number), format!("Case{number}"));
        let files = Reproduction::new(&name, checker, (&case, None), &setup.library, &setup.generator.definitions)?;
        let (remark, java) = (format!("Case {number} of seed {}.", setup.options.seed), setup.java_names());
        let json = json!({"case": number, "term": case.term.to_string(), "files": files.files(&remark, &java)});
        let module = files.root(&remark, &java);
        return Ok((module, json, 0));
    }
    let name = Path::new(entry).file_stem().unwrap_or_default().to_string_lossy();
    let Some(finding) = findings.iter().find(|finding| finding.name == name) else {
        let hint = did_you_mean(&name, findings.iter().map(|finding| &*finding.name));
        bail!("`{entry}` is neither a case's number nor a finding. `formal fuzz print` lists the findings.{hint}");
    };
    let module = system::files::read_source(&corpus.directory.join(finding.file()), &finding.file())?;
    let json = json!({"finding": finding, "module": module});
    Ok((module, json, 0))
}
