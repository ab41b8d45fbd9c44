//! Runs a checker: a clean environment, a deadline, bounded memory, and no child left behind.

use crate::platform;
use anyhow::{Context, Result};
use std::io::{self, BufRead, BufReader, PipeReader, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line arrives cut to this length.
pub const MAX_LINE_BYTES: usize = 512 << 10;
const BATCH_BYTES: usize = 32 << 10;
/// How often to look whether the child has gone while a grandchild keeps its output open.
const IDLE_CHECK: Duration = Duration::from_millis(250);
/// How many such looks must find no output once it has gone. On a busy machine, its last lines can be long on their way.
const LAST_CHECKS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// We stopped it at the deadline.
    TimedOut,
    /// We stopped it because its reader had seen enough.
    Stopped,
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Self {
        platform::killing_signal(status).map_or(Self::Exited(status.code().unwrap_or(-1)), Self::Signalled)
    }
}

/// A command that inherits nothing from the machine.
pub(crate) fn hermetic_command(program: &Path, working_directory: &Path, home: &Path, temp: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(platform::required_environment()).current_dir(working_directory);
    command.env("HOME", home).envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, temp))).env("TZ", "UTC");
    command
}

pub(crate) fn start(command: &mut Command) -> Result<(Child, platform::Tether)> {
    platform::spawn(command).with_context(|| format!("cannot start {}", command.get_program().display()))
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs `command`, giving each line of its standard output and error to `on_line`.
pub fn run(
    mut command: Command,
    deadline: Option<Instant>,
    mut on_line: impl FnMut(&str) -> ControlFlow<()>,
) -> Result<Ending> {
    let (output, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    watch(command, [(Stream::Output, output)], deadline, |_, line| on_line(line))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// Like [`run`], but tells the two streams apart. That loses the order between them.
pub fn run_apart(
    mut command: Command,
    deadline: Option<Instant>,
    on_line: impl FnMut(Stream, &str) -> ControlFlow<()>,
) -> Result<Ending> {
    let ((output, to_output), (errors, to_errors)) = (io::pipe()?, io::pipe()?);
    command.stdout(to_output).stderr(to_errors);
    watch(command, [(Stream::Output, output), (Stream::Error, errors)], deadline, on_line)
}

fn watch(
    mut command: Command,
    pipes: impl IntoIterator<Item = (Stream, PipeReader)>,
    deadline: Option<Instant>,
    mut on_line: impl FnMut(Stream, &str) -> ControlFlow<()>,
) -> Result<Ending> {
    let (child, _tether) = start(command.stdin(Stdio::null()))?;
    let mut child = KillOnDrop(child);
    // It holds our copy of the pipe's writing end.
    drop(command);

    // The channel is short, so a child that floods it is made to wait.
    let (sender, batches) = mpsc::sync_channel(2);
    for (stream, pipe) in pipes {
        let sender = sender.clone();
        thread::spawn(move || forward(stream, BufReader::with_capacity(BATCH_BYTES, pipe), &sender));
    }
    drop(sender);
    let time_left = || deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
    let mut checks_since_exit = 0;
    loop {
        if time_left().is_zero() {
            return Ok(Ending::TimedOut);
        }
        match batches.recv_timeout(time_left().min(IDLE_CHECK)) {
            Ok((stream, batch)) => {
                if String::from_utf8_lossy(&batch).lines().try_for_each(|line| on_line(stream, line)).is_break() {
                    return Ok(Ending::Stopped);
                }
            }
            Err(RecvTimeoutError::Timeout) if checks_since_exit < LAST_CHECKS => {
                checks_since_exit += u32::from(child.0.try_wait()?.is_some());
            }
            Err(_) => break,
        }
    }
    loop {
        if let Some(status) = child.0.try_wait()? {
            return Ok(status.into());
        }
        if time_left().is_zero() {
            return Ok(Ending::TimedOut);
        }
        thread::sleep(Duration::from_millis(1));
    }
}

/// Runs a command that prints little, and returns what it printed.
pub fn output_of(command: Command) -> Result<(Ending, String)> {
    let mut text = String::new();
    let ending = run(command, None, |line| {
        text.extend([line, "\n"]);
        ControlFlow::Continue(())
    })?;
    Ok((ending, text))
}

/// Sends whole lines, several at a time.
fn forward(stream: Stream, mut output: BufReader<impl Read>, batches: &SyncSender<(Stream, Vec<u8>)>) -> Option<()> {
    let mut batch = Vec::new();
    loop {
        let read = output.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut batch).ok()?;
        if read > 0 && batch.last() != Some(&b'\n') {
            output.skip_until(b'\n').ok()?;
            batch.push(b'\n');
        }
        if batch.len() >= BATCH_BYTES || !output.buffer().contains(&b'\n') {
            batches.send((stream, std::mem::take(&mut batch))).ok()?;
        }
        if read == 0 {
            return None;
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn both_streams_and_an_unfinished_last_line_arrive() {
        let output = output_of(shell("echo a; echo b >&2; printf c; exit 3")).unwrap();
        assert_eq!(output, (Ending::Exited(3), "a\nb\nc\n".to_owned()));
    }

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_whole() {
        let (_, text) = output_of(shell("head -c 2000000 /dev/zero | tr '\\0' x; echo; echo next")).unwrap();
        assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [MAX_LINE_BYTES, 4]);
    }

    #[test]
    fn output_that_arrives_after_the_exit_is_kept_and_an_open_pipe_is_left() {
        let output = output_of(shell("(sleep 1; echo late; while sleep 1 && kill -0 $PPID; do :; done) & echo early"));
        assert_eq!(output.unwrap(), (Ending::Exited(0), "early\nlate\n".to_owned()));
    }

    #[test]
    fn a_signal_is_told_from_an_exit() {
        assert_eq!(output_of(shell("kill -9 $$")).unwrap().0, Ending::Signalled(9));
    }

    #[test]
    fn the_deadline_stops_silent_flooding_and_mute_children() {
        for script in ["exec sleep 600", "exec yes", "exec sleep 600 >&- 2>&-"] {
            let deadline = Instant::now() + Duration::from_millis(100);
            assert_eq!(run(shell(script), Some(deadline), |_| ControlFlow::Continue(())).unwrap(), Ending::TimedOut);
        }
    }
}
