//! All that differs between operating systems.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod native;

pub use native::{
    Input, Output, Tether, kill_group, killing_signal, lead_a_group, never_block, required_environment, spawn,
    wait_for_output, watch_output,
};
