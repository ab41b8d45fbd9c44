//! All that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

pub use native::{
    die_with_parent, kill_group, killing_signal, lead_a_group, never_block, required_environment, wait_for_output,
};
