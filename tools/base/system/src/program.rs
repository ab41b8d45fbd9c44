//! Runs a user's program to its end, with its output in files.

use crate::platform;
use crate::process::Ending;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_millis(20);
const TAIL_BYTES: u64 = 4000;
const TAIL_LINES: usize = 20;

/// Files never fill up as pipes do, and a grandchild that keeps them open delays nothing.
pub fn run(mut command: Command, deadline: Option<Instant>, stdout: &Path, stderr: &Path) -> Result<Ending> {
    command.stdin(Stdio::null()).stdout(File::create(stdout)?).stderr(File::create(stderr)?);
    platform::die_with_parent(&mut command);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            let exited = Ending::Exited(status.code().unwrap_or(-1));
            return Ok(platform::killing_signal(status).map_or(exited, Ending::Signalled));
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            child.kill().and_then(|()| child.wait())?;
            return Ok(Ending::TimedOut);
        }
        std::thread::sleep((started.elapsed() / 10).min(LONGEST_WAIT));
    }
}

/// The last lines of one of those files.
pub fn tail(path: &Path) -> Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.trim_end().lines().collect();
    Ok(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n"))
}
