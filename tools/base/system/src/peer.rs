//! A user's program that answers each message with one line. Whatever it does, nothing here waits past a deadline.

use crate::platform;
use crate::process::Ending;
use anyhow::{Context, Result};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub const MAX_LINE_BYTES: usize = 64 << 20;
pub const MAX_LOG_BYTES: usize = 16 << 20;
const TAIL_BYTES: usize = 4000;
const CHUNK_BYTES: usize = 64 << 10;
/// How often to look whether it has gone while a child of its own keeps its output open.
const IDLE_CHECK: Duration = Duration::from_millis(100);
/// For a program that has closed its output to exit, and for its last words to arrive.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Ended(Ending),
    ClosedItsOutput,
    Silent,
    LineTooLong,
}

pub struct Peer {
    child: Child,
    tether: platform::Tether,
    input: Option<platform::Input>,
    output: platform::Output,
    /// What the pipe had no room for.
    unsent: VecDeque<u8>,
    received: Vec<u8>,
    /// How much of `received` was handed out, and how much is known to hold no further line end.
    consumed: usize,
    searched: usize,
    chunk: Box<[u8]>,
    errors: Arc<Mutex<VecDeque<u8>>>,
    error_reader: JoinHandle<()>,
}

impl Peer {
    /// The start of its standard error goes to `log`.
    pub fn start(mut command: Command, log: Option<File>) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        platform::lead_a_group(&mut command);
        let (mut child, tether) =
            platform::spawn(&mut command).with_context(|| command.get_program().display().to_string())?;
        let (input, output, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (output, stderr) = output.zip(stderr).context("it has no pipes")?;
        let (input, output) = (input.map(platform::never_block), platform::watch_output(output));
        let errors = Arc::default();
        let tail = Arc::clone(&errors);
        let error_reader = thread::spawn(move || drain(stderr, log, &tail));
        let (unsent, received, chunk) = (VecDeque::new(), Vec::new(), vec![0; CHUNK_BYTES].into());
        Ok(Self {
            child,
            tether,
            input,
            output,
            unsent,
            received,
            consumed: 0,
            searched: 0,
            chunk,
            errors,
            error_reader,
        })
    }

    /// Never waits. [`Peer::receive`] sends what does not fit now.
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) {
            match input.write(self.unsent.as_slices().0) {
                Ok(all) if all == self.unsent.len() => self.unsent.clear(),
                Ok(some) => drop(self.unsent.drain(..some)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return,
                // Its output, or its exit, will tell why.
                Err(_) => self.input = None,
            }
        }
    }

    /// Whether it has left so much unread that its pipe is full.
    pub fn is_behind(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// What it has printed, so far as read, that [`Peer::receive`] has not returned.
    pub fn unread(&self) -> &[u8] {
        self.received[self.consumed..].trim_ascii()
    }

    /// The next line that is not blank.
    pub fn receive(&mut self, deadline: Instant) -> Result<&[u8], Fault> {
        loop {
            while let Some(length) = line_length(&self.received[self.searched..]) {
                let line = self.consumed..self.searched + length;
                (self.consumed, self.searched) = (line.end + 1, line.end + 1);
                if !self.received[line.clone()].trim_ascii().is_empty() {
                    return Ok(&self.received[line]);
                }
            }
            self.received.drain(..self.consumed);
            (self.consumed, self.searched) = (0, self.received.len());
            if self.received.len() > MAX_LINE_BYTES {
                return Err(Fault::LineTooLong);
            }
            self.read_more(deadline)?;
        }
    }

    fn read_more(&mut self, deadline: Instant) -> Result<(), Fault> {
        let mut ending = None;
        loop {
            let patience = deadline.checked_duration_since(Instant::now()).ok_or(Fault::Silent)?.min(IDLE_CHECK);
            let input = self.input.as_ref().filter(|_| self.is_behind());
            if platform::wait_for_output(&mut self.output, input, patience) {
                break;
            }
            // Only a wait that began after its exit shows that it wrote nothing more.
            if let Some(ending) = ending {
                return Err(Fault::Ended(ending));
            }
            self.flush();
            ending = self.child.try_wait().ok().flatten().map(Ending::from);
        }
        match self.output.read(&mut self.chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => {
                return Err(self.exit_by(Instant::now() + GRACE).map_or(Fault::ClosedItsOutput, Fault::Ended));
            }
            Ok(count) => self.received.extend_from_slice(&self.chunk[..count]),
        }
        Ok(())
    }

    /// Ends its input. Whatever was not yet sent is dropped.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn exit_by(&mut self, deadline: Instant) -> Option<Ending> {
        wait_until(deadline, || !matches!(self.child.try_wait(), Ok(None)));
        self.child.try_wait().ok().flatten().map(Ending::from)
    }

    /// Kills it and its children, and returns the end of its standard error.
    pub fn stop(&mut self) -> String {
        self.kill();
        let mut tail = self.errors.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mark = if tail.len() == TAIL_BYTES { "... " } else { "" };
        format!("{mark}{}", String::from_utf8_lossy(tail.make_contiguous()).trim_end())
    }

    fn kill(&mut self) {
        platform::kill_group(&self.child, &self.tether);
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Its last words may still be on their way to the log.
        wait_until(Instant::now() + GRACE, || self.error_reader.is_finished());
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.kill();
    }
}

/// `skip_until` searches many bytes at a time.
fn line_length(bytes: &[u8]) -> Option<usize> {
    let last = { bytes }.skip_until(b'\n').ok()?.checked_sub(1)?;
    (bytes[last] == b'\n').then_some(last)
}

fn wait_until(deadline: Instant, mut is_done: impl FnMut() -> bool) {
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

fn drain(mut errors: impl Read, mut log: Option<File>, tail: &Mutex<VecDeque<u8>>) {
    let (mut chunk, mut room) = (vec![0; CHUNK_BYTES], MAX_LOG_BYTES);
    while let Ok(count @ 1..) = errors.read(&mut chunk) {
        let logged = count.min(room);
        room -= logged;
        let _ = log.as_mut().map(|log| log.write_all(&chunk[..logged]));
        let Ok(mut tail) = tail.lock() else { return };
        tail.extend(&chunk[count.saturating_sub(TAIL_BYTES)..count]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
