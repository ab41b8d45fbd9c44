//! Puts any number of commands to one JVM, through its standard input.

use crate::jvm::{self, Jvm, MARKER};
use crate::transcript::Transcript;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Instant;
use system::peer::Peer;
use system::process::Ending;

/// Relative to the working directory. A command's own `--output` belongs there too.
pub const RUN_DIRECTORY: &str = "../run";
const OUT_DIRECTORY: &str = "../out";

/// All that one command left.
pub struct Run {
    pub transcript: Transcript,
    pub ending: Ending,
    /// The ITF files, by their names without `.itf.json`.
    pub traces: BTreeMap<String, Vec<u8>>,
}

impl Run {
    pub fn traces_in(directory: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
        let mut traces = BTreeMap::new();
        for entry in fs::read_dir(directory).into_iter().flatten() {
            let entry = entry?;
            if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(".itf.json") {
                traces.insert(stem.to_owned(), fs::read(entry.path()).context("cannot read Apalache's trace")?);
            }
        }
        Ok(traces)
    }
}

pub struct Pipe {
    launcher: Option<Peer>,
    pub jvm: Jvm,
    pub java_version: Option<String>,
}

impl Pipe {
    pub fn new(jvm: Jvm) -> Self {
        Self { launcher: None, jvm, java_version: None }
    }

    /// Runs a command of Apalache's command line. If the JVM dies or passes `deadline`, the next command gets a new one.
    pub fn run(&mut self, arguments: &[String], deadline: Instant, on_line: &mut dyn FnMut(&str)) -> Result<Run> {
        let (command, options) = arguments.split_first().context("there is no command")?;
        ensure!(!options.concat().contains(['\t', '\n', '\r']), "an option for Apalache has a tab or a line break");
        let directory = self.jvm.working_directory();
        for stale in [RUN_DIRECTORY, OUT_DIRECTORY].map(|name| directory.join(name)) {
            if stale.exists() {
                fs::remove_dir_all(stale).context("cannot remove the last query's files")?;
            }
        }
        let mut launcher = self.launcher.take().map_or_else(|| self.jvm.launch(&["pipe"]), Ok)?;
        let directories = format!("--out-dir={OUT_DIRECTORY}\t--run-dir={RUN_DIRECTORY}");
        launcher.send(format!("{command}\t{directories}\t{}\n", options.join("\t")).as_bytes());

        let mut transcript = Transcript::default();
        let mut feed = |line: &str| {
            on_line(line);
            transcript.feed(line);
        };
        let ending = loop {
            let line = match launcher.receive(deadline) {
                Ok(line) => String::from_utf8_lossy(line).into_owned(),
                Err(fault) => {
                    launcher.stop().lines().for_each(&mut feed);
                    break jvm::ending_of(fault);
                }
            };
            self.jvm.check_loaded(&line)?;
            match line.strip_prefix(MARKER).and_then(|event| event.trim_end().split_once(' ')) {
                Some(("java", version)) => self.java_version = Some(version.to_owned()),
                Some(("exit", code)) => {
                    self.launcher = Some(launcher);
                    break Ending::Exited(code.parse().unwrap_or(-1));
                }
                _ => feed(&line),
            }
        };
        Ok(Run { transcript, ending, traces: Run::traces_in(&directory.join(RUN_DIRECTORY))? })
    }
}
