use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

/// Has the kernel kill the child when we die, even by SIGKILL.
#[cfg(target_os = "linux")]
pub fn die_with_parent(command: &mut Command) {
    use std::os::unix::process::CommandExt;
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
