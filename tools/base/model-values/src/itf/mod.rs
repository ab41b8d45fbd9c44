//! Reads ITF, the Informal Trace Format, one state at a time.
//!
//! `serde_json` would round a bare integer of over 64 bits, and cannot pause inside an array. So the JSON is read here.

mod reader;
mod scanner;
mod values;

pub use reader::{Header, ItfReader, ItfState};
pub use scanner::{Error, Scanner};

/// The most JSON that one state, or one other member of a trace, may take.
pub const MAX_STATE_BYTES: u64 = 64 << 20;
/// How deep JSON arrays and objects may nest. A set takes two levels, and a function three.
pub const MAX_DEPTH: usize = 600;
