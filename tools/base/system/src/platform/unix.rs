use std::ffi::OsString;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;

/// Has the kernel kill the child when we die, even by SIGKILL.
#[cfg(target_os = "linux")]
pub fn die_with_parent(command: &mut Command) {
    let parent = std::process::id();
    // SAFETY: between fork and exec this makes only system calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if libc::getppid() as u32 != parent {
                libc::_exit(1);
            }
            Ok(())
        });
    }
}

/// Only Linux offers this. Elsewhere our bridges watch their parent.
#[cfg(not(target_os = "linux"))]
pub fn die_with_parent(_command: &mut Command) {}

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

pub fn kill_group(leader: &Child) {
    // SAFETY: a plain system call.
    unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
}

pub fn never_block(input: &ChildStdin) {
    // SAFETY: the descriptor is open for as long as it is borrowed.
    unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
}

/// Whether `output` can be read. It also returns when `input` has room, and after `patience`.
pub fn wait_for_output(output: &ChildStdout, input: Option<&ChildStdin>, patience: Duration) -> bool {
    let watch = |fd, events| libc::pollfd { fd, events, revents: 0 };
    let mut pipes =
        [watch(output.as_raw_fd(), libc::POLLIN), watch(input.map_or(-1, AsRawFd::as_raw_fd), libc::POLLOUT)];
    // SAFETY: the array has as many entries as the call is told.
    unsafe { libc::poll(pipes.as_mut_ptr(), 2, patience.as_millis() as libc::c_int) };
    pipes[0].revents != 0
}
