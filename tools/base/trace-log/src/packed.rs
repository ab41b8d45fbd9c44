//! The file that hands a trace to the search, which TraceFile.java reads. It lives only as long as the test.
//!
//! Numbers are big-endian. It holds the events in the order they were read. Then, for each trace: its initial state; the
//! offset of that, whether it has one order, and how many ids it has of each set; its ranks; the offsets of its events, in
//! an order that respects their predecessors; and the successors of each. Then the header, the constants, the identities,
//! the shapes and the offset of each trace; and last, the offset of the header.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::Write;
use std::path::Path;

const MAX_BYTES: u64 = i32::MAX as u64;
const FLUSH_BYTES: usize = 256 << 10;

/// What starts a value. Recorded.java has them in this order.
pub enum Code {
    Boolean,
    Integer,
    Text,
    Array,
    Set,
    Object,
    Map,
    /// Matches every value.
    Any,
    /// Text, and then the integer or Boolean that it may stand for.
    Word,
    /// Before an object or a map that has only some entries.
    Part,
    /// Its set, its text, and its number among that set's.
    Id,
    /// Its place in the table of ranks, and its text.
    Ranked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Action,
    AnyStep,
    NoStep,
    Mapped,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observation {
    pub name: String,
    pub is_before: bool,
    pub has_argument: bool,
}

/// All of an event but its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub kind: Kind,
    pub action: String,
    /// What `expect` may call it: its action, or else its link, without and with the point.
    pub names: Vec<String>,
    pub argument_count: Option<usize>,
    pub observations: Vec<Observation>,
    /// Whether it is a call that never returned, and so may have had no effect.
    pub is_optional: bool,
}

pub struct Writer {
    file: File,
    buffer: Vec<u8>,
    flushed: u64,
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { file, buffer: Vec::new(), flushed: 0 })
    }

    /// Also makes room for what follows.
    pub fn offset(&mut self) -> Result<u32> {
        let offset = self.flushed + self.buffer.len() as u64;
        ensure!(offset <= MAX_BYTES, "the trace is larger than the limit of 2 GiB, once packed. Split it.");
        if self.buffer.len() >= FLUSH_BYTES {
            self.flush()?;
        }
        Ok(offset as u32)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.write_all(&self.buffer).context("cannot write the packed trace to TEST_TMPDIR")?;
        self.flushed += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    pub fn number(&mut self, number: u32) {
        self.buffer.extend(number.to_be_bytes());
    }

    pub fn numbers(&mut self, numbers: impl Iterator<Item = u32>) -> Result<()> {
        numbers.into_iter().try_for_each(|number| self.offset().map(|_| self.number(number)))
    }

    pub fn code(&mut self, code: Code) {
        self.buffer.push(code as u8);
    }

    pub fn coded(&mut self, code: Code, number: usize) {
        self.code(code);
        self.number(number as u32);
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.buffer.extend(text.as_bytes());
    }

    pub fn shape(&mut self, shape: &Shape) {
        self.buffer.extend([shape.kind as u8, u8::from(shape.is_optional)]);
        self.text(&shape.action);
        self.number(shape.argument_count.map_or(u32::MAX, |count| count as u32));
        self.number(shape.observations.len() as u32);
        for observation in &shape.observations {
            self.text(&observation.name);
            self.buffer.extend([observation.is_before, observation.has_argument].map(u8::from));
        }
    }
}
