//! Reads logs, puts their events in order, and splits them by key.

use super::layout::{Key, Layout, Line};
use anyhow::{Result, bail};
use diagnostics::text::counted;
use diagnostics::{Diagnostic, Location};
use std::collections::HashMap;
use std::io::{self, Write};
use trace_log::time::Clock;
use trace_log::{Item, Source};

pub struct Entry<'a> {
    pub line: Line<'a>,
    pub file: usize,
    number: u32,
}

/// The events that one set of monitors gets.
pub struct Partition {
    pub trace: usize,
    pub key: Option<String>,
    /// Indexes of `entries`, in order.
    pub positions: Vec<usize>,
}

/// All the traces of a shard.
#[derive(Default)]
pub struct Log<'a> {
    pub traces: Vec<String>,
    files: Vec<String>,
    /// The events that some spec observes, trace by trace and in order.
    pub entries: Vec<Entry<'a>>,
    pub partitions: Vec<Partition>,
    pub unobserved: u64,
    pub skipped_lines: u64,
}

impl<'a> Log<'a> {
    pub fn location(&self, position: usize) -> Location {
        let entry = &self.entries[position];
        Location::new(&self.files[entry.file], entry.number, 1)
    }

    /// Adds the trace that `files` make together.
    pub fn read(&mut self, files: &[Source], layout: &Layout<'a>) -> Result<()> {
        let (first, unobserved, skipped) = (self.entries.len(), self.unobserved, self.skipped_lines);
        self.traces.push(files.iter().map(|file| &*file.shown).collect::<Vec<_>>().join(" + "));
        self.read_files(files, layout)?;
        self.entries[first..].sort_by_key(|entry| entry.line.time);
        let known = self.partitions.len();
        self.split(first)?;
        if self.partitions.len() == known {
            let (others, skipped) = (self.unobserved - unobserved, self.skipped_lines - skipped);
            let mut cause = format!(
                "no spec observes anything in this trace. It has {} that none observes",
                counted(others, "event")
            );
            if self.entries.len() > first {
                cause += ", and broadcasts that reach no key";
            }
            if skipped > 0 {
                cause += &format!(", and `line_pattern` or `select` left out {}", counted(skipped, "line"));
            }
            bail!(Diagnostic::error(cause).at(files.first().map(|file| Location::new(&file.shown, 1, 1))));
        }
        Ok(())
    }

    fn read_files(&mut self, files: &[Source], layout: &Layout<'a>) -> Result<()> {
        let (first, mut clock) = (self.files.len(), Clock::default());
        self.files.extend(files.iter().map(|file| file.shown.clone()));
        self.skipped_lines += trace_log::read_items(files, &layout.reading.form, false, |item| {
            match item {
                Item::Header(header) if header.constants.is_empty() && header.init.is_empty() => {}
                Item::Header(_) => {
                    return Err(
                        "a P model has no `constants` or `init`. The target's `params` sets its parameters.".to_owned()
                    );
                }
                Item::Event(object, spot) => match layout.read(&object, &mut clock)? {
                    Some(line) => self.entries.push(Entry { line, file: first + spot.file, number: spot.place.line }),
                    None => self.unobserved += 1,
                },
            }
            Ok(())
        })?;
        Ok(())
    }

    fn split(&mut self, first: usize) -> Result<(), Diagnostic> {
        let (mut partitions, mut by_key, mut broadcasts) = (Vec::<Partition>::new(), HashMap::new(), Vec::new());
        for (position, entry) in self.entries.iter().enumerate().skip(first) {
            let key = match &entry.line.key {
                Key::Named(key) => Some(key),
                Key::Absent => None,
                Key::Every => {
                    broadcasts.push(position);
                    partitions.iter_mut().for_each(|partition| partition.positions.push(position));
                    continue;
                }
            };
            // Otherwise a forgotten key would hide the event from the monitors that it concerns.
            if partitions.first().is_some_and(|partition| partition.key.is_some() != key.is_some()) {
                let cause = format!(
                    "this event has {}, unlike those before it. Give each a key, or list the keyless ones in `broadcast_events`.",
                    if key.is_some() { "a key" } else { "no key" }
                );
                return Err(Diagnostic::error(cause).at(self.location(position)));
            }
            let index = *by_key.entry(key).or_insert_with(|| {
                partitions.push(Partition {
                    trace: self.traces.len() - 1,
                    key: key.cloned(),
                    positions: broadcasts.clone(),
                });
                partitions.len() - 1
            });
            partitions[index].positions.push(position);
        }
        self.partitions.append(&mut partitions);
        Ok(())
    }

    /// In the form that the bridge reads.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        for partition in &self.partitions {
            for &position in &partition.positions {
                let Line { event, payload, .. } = &self.entries[position].line;
                writeln!(out, "[{position},\"{event}\",{payload}]")?;
            }
            writeln!(out)?;
        }
        out.flush()
    }
}
