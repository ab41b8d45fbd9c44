//! One JVM, which checks all the traces that share their constants.

use crate::findings::{Checked, Coverage, Loaded, Progress, Report};
use crate::setup::{Constants, Setup};
use anyhow::Result;
use diagnostics::text::{counted, grouped, shortened};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use system::files;
use system::process::{self, Ending};
use tlc::jvm::Jvm;
use tlc::lcov;
use tlc::live_output::LiveOutput;
use tlc::run::Setting;
use tlc::search::Search;
use tlc::working_files;
use trace_log::Trace;
use trace_log::recording::Recording;

const LAST_LINES_KEPT: usize = 15;
/// SANY's and TLC's own lines, which are not the model's printing.
const CHATTER: [&str; 6] =
    ["Parsing file ", "Semantic processing ", "Starting... ", "Loading ", "Linting of ", "Warning: Failed to match "];

pub struct Packed<'a> {
    pub recording: &'a Recording,
    /// One for each key.
    pub traces: Vec<Trace>,
    pub path: PathBuf,
}

/// The trace that the search has got to.
pub fn trace_at<'a>(logs: &'a [Packed], progress: Progress) -> Option<&'a Trace> {
    logs.iter().flat_map(|log| &log.traces).nth(progress.trace)
}

pub struct Session {
    pub ending: Ending,
    pub loaded: Option<Loaded>,
    /// For the first traces, or all.
    pub checked: Vec<Checked>,
    /// It comes last, so only a run that finished has it.
    pub coverage: Option<Coverage>,
    pub progress: Option<Progress>,
    pub last_lines: VecDeque<String>,
}

pub fn describe(progress: Progress, trace: &Trace) -> String {
    let (consumed, events) = (grouped(progress.consumed), counted(trace.origins.len() as u64, "event"));
    format!("{consumed} of {events} of {}, in {}", trace.name(), counted(progress.states, "state"))
}

pub struct Runner<'a> {
    pub setting: &'a Setting<'a>,
    pub search: &'a Search,
    pub jvm: &'a Jvm,
    pub output: LiveOutput,
}

impl Runner<'_> {
    pub fn run(&mut self, setup: &Setup, constants: &Constants, logs: &[Packed]) -> Result<Session> {
        let Self { setting, search, jvm, .. } = *self;
        setup.write(jvm, constants)?;
        working_files::stage(setting.data, setting.runfiles, &jvm.working_directory())?;
        let report = setting.test.scratch.join("report");
        files::write(&report, "")?;

        let paths = logs.iter().map(|log| log.path.display());
        let settings =
            setup.settings().set("root", &setup.model.root).set("report", report.display()).list("logs", paths);
        let settings = settings.list("reachFile", lcov::parts_file(setting.test).iter().map(|path| path.display()));
        // The search has one thread, and most of its states die young.
        let young = format!("-Xmn{}m", (search.heap_megabytes / 8).clamp(2, 256));
        let collector = ["-XX:+UseSerialGC", &young];
        let mut command = search.launch(jvm, "formal.tlc.CheckTraces", &settings, &collector, &setting.jars()?)?;
        command.envs(setting.runfiles.environment());

        let (mut progress, mut last_lines) = (None, VecDeque::new());
        let ending = process::run(command, setting.test.deadline(), |line| {
            let mut remember = |text: &str| {
                last_lines.push_back(shortened(text, 2000));
                last_lines.drain(..last_lines.len().saturating_sub(LAST_LINES_KEPT));
            };
            match Report::from_line(line) {
                Some(Ok(Report::Following(latest))) => {
                    progress = Some(latest);
                    self.output.progress(|| trace_at(logs, latest).map(|trace| describe(latest, trace)));
                }
                Some(Ok(Report::Crashed { cause })) => remember(&cause),
                _ if line.trim().is_empty() || CHATTER.iter().any(|start| line.starts_with(start)) => {
                    self.output.log(line)
                }
                _ => {
                    remember(line);
                    self.output.printed(line);
                }
            }
            ControlFlow::Continue(())
        })?;

        let mut session = Session { ending, loaded: None, checked: Vec::new(), coverage: None, progress, last_lines };
        // A line without its end was cut off when the JVM was stopped.
        for line in
            files::decode_source(&std::fs::read(&report)?).split_inclusive('\n').filter(|line| line.ends_with('\n'))
        {
            match Report::from_line(line).transpose()? {
                Some(Report::Loaded(loaded)) => session.loaded = Some(loaded),
                Some(Report::Checked(checked)) => session.checked.push(*checked),
                Some(Report::Done(coverage)) => session.coverage = Some(coverage),
                _ => {}
            }
        }
        Ok(session)
    }
}
