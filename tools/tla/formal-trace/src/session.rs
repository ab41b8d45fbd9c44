//! One JVM, which checks all the traces that share their constants.

use crate::findings::{Checked, Coverage, Loaded, Progress, Report};
use crate::setup::{Constants, Setup};
use anyhow::Result;
use diagnostics::text::{counted, grouped, shortened};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::Path;
use system::files;
use system::process::{self, Ending};
use tlc::jvm::Jvm;
use tlc::live_output::LiveOutput;
use tlc::run::Setting;
use tlc::search::Search;
use tlc::{flags, working_files};
use trace_log::Trace;

const LAST_LINES_KEPT: usize = 15;
/// SANY's and TLC's own lines, which are not the model's printing.
const CHATTER: [&str; 6] =
    ["Parsing file ", "Semantic processing ", "Starting... ", "Loading ", "Linting of ", "Warning: Failed to match "];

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
    /// Each trace comes with its packed file.
    pub fn run(&mut self, setup: &Setup, constants: &Constants, traces: &[(&Trace, &Path)]) -> Result<Session> {
        let Self { setting, search, jvm, .. } = *self;
        flags::check_jvm_flags(&search.jvm_flags, false)?;
        flags::check_environment(&search.env)?;
        setup.write(jvm, constants)?;
        working_files::stage(setting.data, setting.runfiles, &jvm.working_directory())?;
        let (list, report) = (setting.test.scratch.join("traces.list"), setting.test.scratch.join("report"));
        files::write(&list, traces.iter().map(|(_, packed)| format!("{}\n", packed.display())).collect::<String>())?;
        files::write(&report, "")?;

        let mut flags = vec![format!("-Xmx{}m", search.heap_megabytes), "-XX:+ExitOnOutOfMemoryError".to_owned()];
        if !search.jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
            // The search has one thread, and most of its states die young.
            flags
                .extend(["-XX:+UseSerialGC".to_owned(), format!("-Xmn{}m", (search.heap_megabytes / 8).clamp(2, 256))]);
        }
        flags.extend(setup.properties().into_iter().chain(search.jvm_flags.iter().cloned()));
        let mut command = jvm.command(&flags, &setting.jars()?, "formal.tlc.CheckTraces")?;
        command.envs(&search.env).envs(setting.runfiles.environment()).arg(&setup.model.root).arg(&list).arg(&report);

        let (mut progress, mut last_lines) = (None, VecDeque::new());
        let ending = process::run(command, setting.test.deadline(), |line| {
            let mut remember = |text: &str| {
                last_lines.push_back(shortened(text, 2000));
                last_lines.drain(..last_lines.len().saturating_sub(LAST_LINES_KEPT));
            };
            match Report::from_line(line) {
                Some(Ok(Report::Following(latest))) => {
                    progress = Some(latest);
                    self.output.progress(|| traces.get(latest.trace).map(|(trace, _)| describe(latest, trace)));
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
