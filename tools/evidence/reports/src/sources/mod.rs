//! Where results come from: this machine's test logs, or build events in a file or on the wire.

pub mod event_file;
pub mod events;
mod publish_protocol;
pub mod service;
pub mod test_logs;
