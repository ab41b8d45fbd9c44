//! The file that hands a trace to the search, which TraceFile.java reads. It lives only as long as the test.
//!
//! Numbers are big-endian. It holds the events in the order they were read; then the header, the constants, the initial
//! state and the identities; the shapes; the number of events and the offset of each, in an order that respects their
//! predecessors; the successors of each; and last, the offset of the header.

use crate::json;
use anyhow::{Context, Result, ensure};
use model_values::value::Value;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::Path;

const MAX_BYTES: u64 = i32::MAX as u64;
const FLUSH_BYTES: usize = 256 << 10;
const MAX_ALTERED_NAMED: usize = 10;

enum Code {
    Boolean,
    Integer,
    Text,
    Array,
    Set,
    Object,
    Map,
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
}

/// A value that TLC has no equal for.
pub struct Unfit {
    /// From the value that was being written, such as `.held[2]`.
    pub path: String,
    pub cause: String,
}

impl Unfit {
    pub fn in_field(self, field: &str) -> String {
        format!("`{field}{}` {}", self.path, self.cause)
    }
}

pub struct Writer {
    file: File,
    buffer: Vec<u8>,
    flushed: u64,
    /// The fields of raw events whose numbers became strings.
    pub altered: BTreeSet<String>,
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { file, buffer: Vec::new(), flushed: 0, altered: BTreeSet::new() })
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

    fn coded(&mut self, code: Code, number: usize) {
        self.buffer.push(code as u8);
        self.number(number as u32);
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.buffer.extend(text.as_bytes());
    }

    fn string(&mut self, text: &str) {
        self.buffer.push(Code::Text as u8);
        self.text(text);
    }

    pub fn shape(&mut self, shape: &Shape) {
        self.buffer.push(shape.kind as u8);
        self.text(&shape.action);
        self.number(shape.argument_count.map_or(u32::MAX, |count| count as u32));
        self.number(shape.observations.len() as u32);
        for observation in &shape.observations {
            self.text(&observation.name);
            self.buffer.extend([observation.is_before, observation.has_argument].map(u8::from));
        }
    }

    /// Never narrows or drops anything.
    pub fn exact(&mut self, value: &Value) -> Result<(), Unfit> {
        let within = |step: String| move |unfit: Unfit| Unfit { path: step + &unfit.path, ..unfit };
        let unfit = |cause: String| Err(Unfit { path: String::new(), cause });
        match value {
            Value::Bool(flag) => self.coded(Code::Boolean, usize::from(*flag)),
            Value::Int(number) if i32::try_from(*number).is_ok() => self.coded(Code::Integer, *number as usize),
            Value::Int(_) | Value::BigInt(_) => {
                return unfit(format!("is {}, which TLC cannot hold: its integers have 32 bits", json::brief(value)));
            }
            Value::Unserializable(_) => return unfit(format!("is {}, which is no TLA+ value", json::brief(value))),
            Value::Str(text) | Value::Model(text) => self.string(text),
            Value::Seq(items) | Value::Tuple(items) => {
                self.coded(Code::Array, items.len());
                for (index, item) in items.iter().enumerate() {
                    self.exact(item).map_err(|unfit| within(format!("[{index}]"))(unfit))?;
                }
            }
            Value::Set(items) => {
                let distinct: BTreeSet<_> = items.iter().map(|item| item.clone().normalized()).collect();
                self.coded(Code::Set, distinct.len());
                distinct.iter().try_for_each(|item| self.exact(item))?;
            }
            Value::Record(fields) => {
                self.coded(Code::Object, fields.len());
                for (name, field) in fields {
                    self.string(name);
                    self.exact(field).map_err(|unfit| within(format!(".{name}"))(unfit))?;
                }
            }
            Value::Map(pairs) => {
                self.coded(Code::Map, pairs.len());
                for (key, item) in pairs {
                    self.exact(key)?;
                    self.exact(item).map_err(|unfit| within(format!("[{}]", json::brief(key)))(unfit))?;
                }
            }
        }
        Ok(())
    }

    /// For what a mapping may never read. A number that TLC cannot hold becomes a string, which TLC refuses to compare
    /// with an integer. A field that is `null` is left out.
    pub fn raw(&mut self, value: &Value, field: &str) -> Result<(), Unfit> {
        match value {
            Value::Record(fields) => {
                let present = || fields.iter().filter(|(_, field)| !json::is_null(field));
                self.coded(Code::Object, present().count());
                present().try_for_each(|(name, field)| {
                    self.string(name);
                    self.raw(field, name)
                })
            }
            Value::Seq(items) => {
                self.coded(Code::Array, items.len());
                items.iter().try_for_each(|item| self.raw(item, field))
            }
            Value::Int(number) if i32::try_from(*number).is_ok() => self.exact(value),
            Value::Int(_) | Value::BigInt(_) | Value::Unserializable(_) => {
                if self.altered.len() < MAX_ALTERED_NAMED && !self.altered.contains(field) {
                    self.altered.insert(field.to_owned());
                }
                self.string(&value.to_string());
                Ok(())
            }
            _ => self.exact(value).map_err(|unfit| Unfit { path: format!(".{field}{}", unfit.path), ..unfit }),
        }
    }
}
