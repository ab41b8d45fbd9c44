//! A child's pipes cannot be polled here, so a thread waits at each. It ends when the child does.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

const CHUNK_BYTES: usize = 64 << 10;
/// How often to look whether a full input has room again.
const ROOM_CHECK: Duration = Duration::from_millis(1);

pub struct Input(SyncSender<Vec<u8>>);

pub fn never_block(mut pipe: ChildStdin) -> Input {
    let (sender, chunks) = sync_channel::<Vec<u8>>(1);
    thread::spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)));
    Input(sender)
}

impl Write for Input {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = bytes.len().min(CHUNK_BYTES);
        match self.0.try_send(bytes[..count].to_vec()) {
            Ok(()) => Ok(count),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Output {
    chunks: Receiver<Vec<u8>>,
    arrived: VecDeque<u8>,
}

pub fn watch_output(mut pipe: ChildStdout) -> Output {
    let (sender, chunks) = sync_channel(1);
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut chunk)
            && sender.send(chunk[..count].to_vec()).is_ok()
        {}
    });
    Output { chunks, arrived: VecDeque::new() }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.arrived.is_empty() {
            self.arrived = self.chunks.recv().unwrap_or_default().into();
        }
        self.arrived.read(buffer)
    }
}

/// Whether `output` can be read. It also returns when `input` may have room, and after `patience`.
pub fn wait_for_output(output: &mut Output, input: Option<&Input>, patience: Duration) -> bool {
    if output.arrived.is_empty() {
        match output.chunks.recv_timeout(if input.is_some() { patience.min(ROOM_CHECK) } else { patience }) {
            Ok(chunk) => output.arrived = chunk.into(),
            Err(RecvTimeoutError::Timeout) => return false,
            Err(RecvTimeoutError::Disconnected) => {}
        }
    }
    true
}
