//! Apalache's raw output goes to a file, and its progress to the test's log.

use anyhow::{Context, Result};
use apalache::transcript::without_stamp;
use harness::report::say;
use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

const LOG_FILE: &str = "apalache.log";
const MAX_BYTES: usize = 64 << 20;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

pub fn writer(outputs: &Path) -> Result<impl FnMut(&str) + use<>> {
    let mut file = LineWriter::new(File::create(outputs.join(LOG_FILE)).context("cannot create Apalache's log")?);
    let (mut room, mut last_progress) = (MAX_BYTES, Instant::now());
    Ok(move |line: &str| {
        room = room.saturating_sub(line.len() + 1);
        if room > 0 {
            // A full disk must not change a verdict.
            let _ = writeln!(file, "{line}");
        }
        let step = without_stamp(line).0.strip_prefix("Step ").and_then(|rest| rest.split_once(": picking"));
        if let Some((step, _)) = step.filter(|(step, _)| *step != "0" && last_progress.elapsed() > PROGRESS_INTERVAL) {
            say(&format!("No violation up to step {step}."));
            last_progress = Instant::now();
        }
    })
}
