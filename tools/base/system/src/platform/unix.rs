use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal};
use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;

pub type Input = ChildStdin;
pub type Output = ChildStdout;

/// To be kept while the child should live. Only Windows needs one.
pub struct Tether;

/// Starts a child that does not outlive us.
pub fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
    die_with_parent(command);
    Ok((command.spawn()?, Tether))
}

/// Has the kernel kill the child when we die, even by SIGKILL.
#[cfg(target_os = "linux")]
fn die_with_parent(command: &mut Command) {
    let parent = rustix::process::getpid();
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            if rustix::process::getppid() == Some(parent) { Ok(()) } else { Err(rustix::io::Errno::SRCH.into()) }
        });
    }
}

/// Only Linux offers this. Elsewhere our bridges watch their parent.
#[cfg(not(target_os = "linux"))]
fn die_with_parent(_command: &mut Command) {}

pub fn killing_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// What a child needs from an otherwise empty environment.
pub fn required_environment() -> Vec<(&'static str, OsString)> {
    // The locale decides how file names are encoded.
    vec![("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }.into())]
}

/// Lets [`kill_group`] reach the child's own children.
pub fn lead_a_group(command: &mut Command) {
    command.process_group(0);
}

pub fn kill_group(leader: &Child, _tether: &Tether) {
    let _ = rustix::process::kill_process_group(Pid::from_child(leader), Signal::KILL);
}

pub fn never_block(pipe: ChildStdin) -> Input {
    let _ = rustix::io::ioctl_fionbio(&pipe, true);
    pipe
}

pub fn watch_output(pipe: ChildStdout) -> Output {
    pipe
}

/// Whether `output` can be read. It also returns when `input` has room, and after `patience`.
pub fn wait_for_output(output: &mut Output, input: Option<&Input>, patience: Duration) -> bool {
    let output = &*output;
    let writable = input.map_or((output.as_fd(), PollFlags::empty()), |input| (input.as_fd(), PollFlags::OUT));
    let mut pipes =
        [(output.as_fd(), PollFlags::IN), writable].map(|(pipe, events)| PollFd::from_borrowed_fd(pipe, events));
    let _ = poll(&mut pipes, Timespec::try_from(patience).ok().as_ref());
    !pipes[0].revents().is_empty()
}
