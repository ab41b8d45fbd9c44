//! Reads recorded executions, orders their events, and packs them for the search. docs/logs.md gives the formats.

mod bound;
mod encoder;
mod formats;
mod header;
mod itf;
pub mod json;
mod kinds;
mod layout;
mod log;
mod meanings;
pub mod number;
mod numbering;
mod options;
mod order;
mod packed;
mod placing;
mod reader;
pub mod recording;
mod source;
mod text;
pub mod time;
mod trace;
mod unpacked;
pub mod unread;

pub use formats::Syntax;
pub use header::{Header, Item, Spot, read_items};
pub use kinds::{Format, read};
pub use meanings::Meanings;
pub use options::Options;
pub use order::{Order, Origin};
pub use reader::{Form, Reader};
pub use source::{Place, Source};
pub use text::uncompressed;
pub use trace::{Log, Trace};
pub use unpacked::Unpacked;
