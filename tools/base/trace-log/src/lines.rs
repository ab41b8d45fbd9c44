//! The JSON objects among a log's lines.

use crate::{Source, header, json};
use anyhow::{Context, Result};
use diagnostics::{Diagnostic, Location};
use model_values::itf::{MAX_STATE_BYTES, Scanner};
use model_values::value::Value;
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct LineFilter {
    /// Lines that do not match are skipped. Its first group, if it has one, is the object.
    pub line_pattern: String,
    /// Objects are skipped unless the field at each path has that value.
    pub select: BTreeMap<String, String>,
}

impl LineFilter {
    pub fn is_empty(&self) -> bool {
        self.line_pattern.is_empty() && self.select.is_empty()
    }
}

/// A prefix or a suffix may have braces too, but hardly one before a quote.
fn first_object_in(text: &[u8]) -> Option<usize> {
    (0..text.len()).find(|at| text[*at] == b'{' && text[at + 1..].trim_ascii_start().starts_with(b"\""))
}

pub struct Lines<'a> {
    source: &'a Source,
    input: BufReader<File>,
    pattern: Option<Regex>,
    select: Vec<(Vec<&'a str>, &'a str)>,
    bytes: Vec<u8>,
    object: Range<usize>,
    /// That of the last object.
    pub number: u32,
    /// How many lines the filter has left out, not counting blank ones.
    pub skipped: u64,
    /// Whether the header and the end are exempt from the filter.
    pub(crate) keeps_frame: bool,
    /// Whether the last object came by that exemption.
    pub(crate) is_exempt: bool,
}

impl<'a> Lines<'a> {
    pub fn open(source: &'a Source, filter: &'a LineFilter) -> Result<Self> {
        let file = File::open(&source.path).with_context(|| format!("cannot read {}", source.shown))?;
        let pattern = Some(&filter.line_pattern).filter(|pattern| !pattern.is_empty());
        let pattern = pattern.map(|pattern| Regex::new(pattern)).transpose();
        Ok(Self {
            source,
            input: BufReader::with_capacity(64 << 10, file),
            pattern: pattern.context("`line_pattern` is not a regular expression")?,
            select: filter.select.iter().map(|(path, value)| (path.split('.').collect(), &**value)).collect(),
            bytes: Vec::new(),
            object: 0..0,
            number: 0,
            skipped: 0,
            keeps_frame: false,
            is_exempt: false,
        })
    }

    pub fn location(&self) -> Location {
        self.location_at(self.object.start, 1)
    }

    fn location_at(&self, offset: usize, column: u32) -> Location {
        let before = String::from_utf8_lossy(&self.bytes[..offset]).chars().count() as u32;
        Location::new(&self.source.shown, self.number, before + column)
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause).at(self.location())
    }

    /// The last object, as it was written.
    pub fn text(&self) -> &[u8] {
        &self.bytes[self.object.clone()]
    }

    pub fn next_object(&mut self) -> Result<Option<Value>, Diagnostic> {
        self.is_exempt = false;
        while self.read_line()? {
            if self.bytes.trim_ascii().is_empty() {
                continue;
            }
            let left_out = if self.find_object()? {
                let object = self.parse()?;
                let has = |(path, wanted): &(Vec<&str>, &str)| {
                    json::at(&object, path).is_some_and(|value| json::label(value) == *wanted)
                };
                if self.select.iter().all(has) {
                    return Ok(Some(object));
                }
                Some(object)
            } else {
                let line = str::from_utf8(&self.bytes).ok().filter(|line| self.keeps_frame && line.starts_with('{'));
                line.filter(|line| line.contains("\"header\"") || line.contains("\"end\"")).and_then(json::parse)
            };
            if let Some(frame) = left_out.filter(|object| self.keeps_frame && header::is_frame(object)) {
                self.is_exempt = true;
                return Ok(Some(frame));
            }
            self.skipped += 1;
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<bool, Diagnostic> {
        self.bytes.clear();
        (self.object, self.number) = (0..0, self.number.saturating_add(1));
        let read = self.input.by_ref().take(MAX_STATE_BYTES + 1).read_until(b'\n', &mut self.bytes);
        let read = read.map_err(|error| self.error(format!("cannot read on: {error}")))?;
        if read as u64 > MAX_STATE_BYTES {
            return Err(self.error(format!("this line is longer than the limit of {} MiB", MAX_STATE_BYTES >> 20)));
        }
        if self.number == 1 && (self.bytes.starts_with(b"\xff\xfe") || self.bytes.starts_with(b"\xfe\xff")) {
            return Err(self.error("the file is in UTF-16. Save it as UTF-8."));
        }
        // Joined files may have one in the middle.
        if self.bytes.starts_with(b"\xef\xbb\xbf") {
            self.bytes.drain(..3);
        }
        self.bytes.truncate(self.bytes.trim_ascii_end().len());
        Ok(read > 0)
    }

    fn find_object(&mut self) -> Result<bool, Diagnostic> {
        let Some(pattern) = &self.pattern else {
            self.object = 0..self.bytes.len();
            return Ok(true);
        };
        let line = String::from_utf8_lossy(&self.bytes);
        let Some(groups) = pattern.captures(&line) else { return Ok(false) };
        if line.len() != self.bytes.len() {
            return Err(self.error("this line is not UTF-8"));
        }

        let object =
            groups.get(1).map(|group| group.range()).or_else(|| Some(first_object_in(&self.bytes)?..line.len()));
        self.object = object.ok_or_else(|| self.error("this line matches `line_pattern`, but has no JSON object"))?;
        Ok(true)
    }

    fn parse(&mut self) -> Result<Value, Diagnostic> {
        let text = self.text();
        if self.bytes[self.object.start..].split(|byte| *byte == b'\r').skip(1).any(|rest| rest.contains(&b'{')) {
            return Err(self.error("lines end in a carriage return alone here. Save the file with LF or CRLF."));
        }
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(self.error(
                "this line is not a JSON object. If events have a prefix, or other lines come between, set `line_pattern`.",
            ));
        }
        let mut scanner = Scanner::over(text);
        let parsed = json::value(&mut scanner, text).and_then(|object| {
            let length = scanner.offset() as usize;
            // A suffix is fine, but a second event must not be lost.
            let has_suffix = self.pattern.is_some() && first_object_in(&text[length..]).is_none();
            if has_suffix { Ok(()) } else { scanner.end() }.map(|()| (object, length))
        });
        drop(scanner);
        let (object, length) = parsed.map_err(|error| {
            let hint =
                if error.cause.ends_with("the text ends") { ". Each event must be whole, and on one line" } else { "" };
            Diagnostic::error(format!("{}{hint}", error.cause)).at(self.location_at(self.object.start, error.column))
        })?;
        self.object.end = self.object.start + length;
        Ok(object)
    }
}
