//! What `tla_replay_check` and the mirror have in common: the steps of a trace, and the messages of a replay.

pub mod difference;
pub mod step;
pub mod trace_file;
pub mod wire;
