//! Where a running search's lines go: TLC's own to the raw log, and progress and the model's own printing to the test's log.

use crate::transcript::{Line, Transcript};
use anyhow::{Context, Result};
use diagnostics::text::shortened;
use harness::report::say;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

pub const LOG_FILE: &str = "tlc.log";

const MAX_PRINTED_LINES_SHOWN: usize = 200;
const MAX_PRINTED_LINE_CHARS: usize = 500;
const MAX_PRINTED_BYTES_LOGGED: usize = 64 << 20;
const MAX_STATE_BYTES_LOGGED: usize = 2 << 20;
const FIRST_REPORT: Duration = Duration::from_secs(3);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub struct LiveOutput {
    log: BufWriter<File>,
    failure: Option<io::Error>,
    printed_lines: usize,
    printed_bytes: usize,
    state_bytes: usize,
    started: Instant,
    next_report: Duration,
}

impl LiveOutput {
    pub fn new(outputs: &Path) -> Result<Self> {
        let log =
            BufWriter::new(File::create(outputs.join(LOG_FILE)).with_context(|| format!("cannot create {LOG_FILE}"))?);
        Ok(Self {
            log,
            failure: None,
            printed_lines: 0,
            printed_bytes: 0,
            state_bytes: 0,
            started: Instant::now(),
            next_report: FIRST_REPORT,
        })
    }

    pub fn line(&mut self, line: &str, kind: Line, transcript: &Transcript) {
        match kind {
            Line::Checker => self.log(line),
            Line::State => self.state(line),
            Line::Loose => self.printed(line),
            Line::Progress => self.progress(|| transcript.progress()),
            Line::Graph => {}
        }
    }

    pub fn log(&mut self, line: &str) {
        if self.failure.is_none() {
            self.failure = writeln!(self.log, "{line}").err();
        }
    }

    fn state(&mut self, line: &str) {
        if self.state_bytes < MAX_STATE_BYTES_LOGGED {
            self.log(line);
            self.state_bytes += line.len() + 1;
            if self.state_bytes >= MAX_STATE_BYTES_LOGGED {
                self.log("... The other states are left out. counterexample.itf.json has them all.");
            }
        }
    }

    pub fn printed(&mut self, line: &str) {
        self.printed_lines += 1;
        if self.printed_lines <= MAX_PRINTED_LINES_SHOWN {
            say(&shortened(line, MAX_PRINTED_LINE_CHARS));
        } else if self.printed_lines == MAX_PRINTED_LINES_SHOWN + 1 {
            say(&format!("... The rest of what the model prints is in {LOG_FILE}."));
        }
        if self.printed_bytes < MAX_PRINTED_BYTES_LOGGED {
            self.log(line);
            self.printed_bytes += line.len() + 1;
            if self.printed_bytes >= MAX_PRINTED_BYTES_LOGGED {
                self.log(&format!(
                    "... The model has printed {} MiB. The rest is left out.",
                    MAX_PRINTED_BYTES_LOGGED >> 20
                ));
            }
        }
    }

    pub fn progress(&mut self, describe: impl FnOnce() -> Option<String>) {
        let elapsed = self.started.elapsed();
        if let Some(progress) = describe().filter(|_| elapsed >= self.next_report) {
            say(&format!("Progress after {} s: {progress}.", elapsed.as_secs()));
            self.next_report = elapsed + (elapsed / 4).clamp(FIRST_REPORT, LONGEST_SILENCE);
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.failure.take().map_or_else(|| self.log.flush(), Err).with_context(|| format!("cannot write {LOG_FILE}"))
    }
}
