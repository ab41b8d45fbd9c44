//! The objects of one file of a log, in any format, less those that the target filters out.

use crate::formats::container::{Container, Line};
use crate::formats::csv::Table;
use crate::formats::jepsen::History;
use crate::formats::{self, Entry, Fault, Syntax, logfmt, otel};
use crate::json;
use crate::source::{Place, Source};
use crate::text::Text;
use diagnostics::{Diagnostic, Location};
use model_values::value::Value;
use regex::Regex;
use serde::Deserialize;
use std::collections::{BTreeMap, VecDeque};
use std::sync::LazyLock;

const NO_OBJECT: &str = "this line is not a JSON object. If the log is not JSON, set `format`. If events have a prefix, or \
                         other lines come between, set `line_pattern`.";
/// A token that the window has cut may look faulty this far from its end.
const LONGEST_TOKEN: usize = 8;

/// Loggers colour their text even when it goes to a file.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("it is valid"));

/// How a target says that its logs are written.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Form {
    pub format: String,
    /// Whether files whose names differ only by a count or a date are one log.
    pub rotated: bool,
    /// Lines that do not match are skipped. Its first group is the event, or its named groups are the fields.
    pub line_pattern: String,
    /// Objects are skipped unless the field at each path has that value.
    pub select: BTreeMap<String, String>,
}

enum Parser {
    Json,
    Otel,
    Logfmt,
    Text,
    Csv(Box<Table>),
    Jepsen(History),
}

pub struct Reader<'a> {
    pub syntax: Syntax,
    /// That of the last object, or of the end.
    pub place: Place,
    /// How many lines the filter has left out, not counting blank ones.
    pub skipped: u64,
    /// The last object as it was written, if it is JSON and this was not None.
    pub written: Option<String>,
    /// Which objects are exempt from the filter.
    pub(crate) is_kept: fn(&Value) -> bool,
    /// Whether the last object came by that exemption.
    pub(crate) is_exempt: bool,
    form: &'a Form,
    text: Text<'a>,
    container: Option<Container>,
    pattern: Option<Regex>,
    parser: Parser,
    parsed: VecDeque<Entry>,
    line: String,
    is_in_array: bool,
}

/// A prefix or a suffix may have braces too, but hardly one before a quote.
fn first_object_in(text: &str) -> Option<usize> {
    text.match_indices('{').map(|(at, _)| at).find(|at| text[at + 1..].trim_start().starts_with('"'))
}

impl<'a> Reader<'a> {
    pub fn open(source: &'a Source, form: &'a Form) -> Result<Self, Diagnostic> {
        let (runtime, syntax) = formats::named(&form.format, source).map_err(Diagnostic::error)?;
        let pattern = Some(&form.line_pattern).filter(|pattern| !pattern.is_empty()).map(|pattern| Regex::new(pattern));
        let faulty = |error| Diagnostic::error(format!("`line_pattern` is not a regular expression: {error}"));
        let pattern = pattern.transpose().map_err(faulty)?;
        let parser = match syntax {
            Syntax::Json => Parser::Json,
            Syntax::Otel => Parser::Otel,
            Syntax::Logfmt => Parser::Logfmt,
            Syntax::Csv(delimiter) => Parser::Csv(Box::new(Table::new(delimiter))),
            Syntax::Jepsen => Parser::Jepsen(History::default()),
            Syntax::Text if pattern.iter().flat_map(Regex::capture_names).any(|name| name.is_some()) => Parser::Text,
            Syntax::Text => {
                let example = r"(?P<action>\w+) by (?P<args>\w+)";
                return Err(Diagnostic::error(format!(
                    "`text` needs a `line_pattern` with named groups, as in {example}"
                )));
            }
        };
        Ok(Self {
            syntax,
            place: Place::START,
            skipped: 0,
            written: None,
            is_kept: |_| false,
            is_exempt: false,
            form,
            text: Text::open(source)?,
            container: runtime.map(Container::new),
            pattern,
            parser,
            parsed: VecDeque::new(),
            line: String::new(),
            is_in_array: false,
        })
    }

    pub fn location(&self) -> Location {
        self.text.source.location(self.place)
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        self.fault((self.place, cause.into()))
    }

    fn fault(&self, (place, cause): Fault) -> Diagnostic {
        self.text.source.error(place, cause)
    }

    pub fn next_object(&mut self) -> Result<Option<Value>, Diagnostic> {
        self.is_exempt = false;
        let is_by_line = self.container.is_some() || self.pattern.is_some();
        let is_by_line = is_by_line || !matches!(self.parser, Parser::Json | Parser::Otel);
        loop {
            let Some(Entry { object, place }) = self.parsed.pop_front() else {
                if if is_by_line { self.parse_line()? } else { self.parse_value()? } {
                    continue;
                }
                self.place = Place { line: self.text.place.line + u32::from(self.text.place.column > 1), column: 1 };
                return Ok(None);
            };
            self.place = place;
            if self.is_exempt || self.is_selected(&object)? {
                return Ok(Some(object));
            }
            if (self.is_kept)(&object) {
                self.is_exempt = true;
                return Ok(Some(object));
            }
            self.skipped += 1;
        }
    }

    fn is_selected(&self, object: &Value) -> Result<bool, Diagnostic> {
        for (path, wanted) in &self.form.select {
            let found = json::at(object, path).map(json::exact_label).transpose();
            if found.map_err(|cause| self.error(format!("`{path}` {cause}")))?.as_ref() != Some(wanted) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Objects follow one another, in an array or not, however they are laid out. False at the end.
    fn parse_value(&mut self) -> Result<bool, Diagnostic> {
        let is_between = |each: char| each.is_ascii_whitespace() || each == ',' || each == '\u{feff}';
        let rest = self.text.rest();
        self.text.advance(rest.len() - rest.trim_start_matches(is_between).len());
        let place = self.text.place;
        match (self.text.rest().bytes().next(), self.is_in_array) {
            (None, _) if self.text.extend()? => {}
            (None, false) => return Ok(false),
            (None, true) => return Err(self.fault((place, "the array of events is cut off here".to_owned()))),
            (Some(b'['), false) | (Some(b']'), true) => {
                self.is_in_array = !self.is_in_array;
                self.text.advance(1);
            }
            (Some(b'{'), _) => {
                let rest = self.text.rest();
                let length = rest.len();
                match parse_json(&self.parser, rest, place, &mut self.parsed, &mut self.written) {
                    Ok(length) => self.text.advance(length),
                    Err(error) if error.offset + LONGEST_TOKEN > length && self.text.extend()? => {}
                    Err(error) => return Err(self.fault(located(error, self.text.rest(), place))),
                }
            }
            _ => return Err(self.fault((place, NO_OBJECT.to_owned()))),
        }
        Ok(true)
    }

    /// False at the end.
    fn parse_line(&mut self) -> Result<bool, Diagnostic> {
        let mut text = std::mem::take(&mut self.line);
        let place = self.text.read_line(&mut text)?;
        if let Some(place) = place.filter(|_| text.trim().contains('\r')) {
            return Err(
                self.fault((place, "lines end in a carriage return alone here. Save the file with LF or CRLF.".into()))
            );
        }
        let line = match (place, &mut self.container) {
            (Some(_), Some(_)) if text.trim().is_empty() => return Ok(true),
            (Some(place), Some(container)) => match container.unwrap(&text, place) {
                Ok(None) => return Ok(true),
                unwrapped => unwrapped.map_err(|fault| self.fault(fault))?,
            },
            (Some(place), None) => Some(Line { text, place, time: None }),
            (None, container) => container.as_mut().and_then(Container::take_unfinished),
        };
        let Some(Line { text, place, time }) = line else {
            let finished = match &mut self.parser {
                Parser::Csv(table) => table.finish(),
                Parser::Jepsen(history) => history.finish(&mut self.parsed),
                _ => Ok(()),
            };
            return finished.map(|()| !self.parsed.is_empty()).map_err(|fault| self.fault(fault));
        };
        if !text.trim().is_empty() {
            // A column in what was unwrapped is none of the file's.
            let is_wrapped = self.container.is_some();
            let in_file = |(within, cause)| (if is_wrapped { place } else { within }, cause);
            let is_plain = matches!(self.parser, Parser::Logfmt | Parser::Text | Parser::Jepsen(_));
            let colourless =
                if is_plain && text.contains('\x1b') { COLOUR.replace_all(&text, "") } else { text.as_str().into() };
            self.parse(&colourless, place).map_err(|fault| self.fault(in_file(fault)))?;
        }
        for entry in self.parsed.iter_mut().filter(|entry| time.is_some() && !(self.is_kept)(&entry.object)) {
            json::add_default(&mut entry.object, "timestamp", Value::Str(time.clone().unwrap_or_default()));
        }
        self.line = text;
        Ok(true)
    }

    fn parse(&mut self, line: &str, place: Place) -> Result<(), Fault> {
        let groups = self.pattern.as_ref().map(|pattern| pattern.captures(line));
        if let Some(None) = groups {
            let may_be_kept = line.starts_with('{') && (line.contains("\"header\"") || line.contains("\"end\""));
            let kept = may_be_kept.then(|| json::parse(line)).flatten().filter(self.is_kept);
            self.is_exempt = kept.is_some();
            self.skipped += u64::from(kept.is_none());
            self.parsed.extend(kept.map(|object| Entry { object, place }));
            return Ok(());
        }
        let groups = groups.flatten();
        let group = groups.as_ref().and_then(|groups| groups.get(1)).map(|group| group.as_str());
        let object = match &mut self.parser {
            Parser::Json | Parser::Otel => return self.parse_json_in(line, group, place),
            Parser::Jepsen(history) => return history.add(group.unwrap_or(line), place, &mut self.parsed),
            Parser::Csv(table) => table.add(group.unwrap_or(line), place)?,
            Parser::Logfmt => {
                Some(Entry { object: logfmt::event(group.unwrap_or(line)).map_err(|cause| (place, cause))?, place })
            }
            Parser::Text => {
                let names = self.pattern.iter().flat_map(Regex::capture_names).flatten();
                // A name cannot be used twice, so `client[2]` is `client` too.
                let field = |name: &str| {
                    let text = groups.as_ref()?.name(name)?.as_str();
                    Some((name.split('[').next()?.to_owned(), json::word(text.trim())))
                };
                Some(Entry { object: json::record(names.filter_map(field).collect()), place })
            }
        };
        self.parsed.extend(object);
        Ok(())
    }

    fn parse_json_in(&mut self, line: &str, group: Option<&str>, start: Place) -> Result<(), Fault> {
        let text = match (&self.pattern, group) {
            (Some(_), None) => first_object_in(line).map(|at| &line[at..]),
            _ => Some(group.unwrap_or(line).trim_start()).filter(|text| text.starts_with('{')),
        };
        let lacking = "this line matches `line_pattern`, but has no JSON object. If the log is not JSON, set `format`.";
        let text = text.ok_or_else(|| (start, if self.pattern.is_some() { lacking } else { NO_OBJECT }.to_owned()))?;
        let place = start.after(&line[..json::offset_of(text, line)]);
        let length = parse_json(&self.parser, text, start, &mut self.parsed, &mut self.written);
        let length = length.map_err(|error| located(error, text, place))?;
        // A suffix is fine, but a second event must not be lost.
        match first_object_in(&text[length..]) {
            Some(at) => Err((place.after(&text[..length + at]), "this line has a second object".to_owned())),
            None => Ok(()),
        }
    }
}

/// Adds the events of the object that `text` starts with, and returns its length.
fn parse_json(
    parser: &Parser,
    text: &str,
    place: Place,
    parsed: &mut VecDeque<Entry>,
    written: &mut Option<String>,
) -> Result<usize, json::Error> {
    if let Parser::Otel = parser {
        let (entries, length) = otel::batch(text, place)?;
        parsed.extend(entries);
        return Ok(length);
    }
    let (object, length) = json::object(text)?;
    parsed.push_back(Entry { object, place });
    written.iter_mut().for_each(|written| *written = text[..length].replace(['\r', '\n'], " "));
    Ok(length)
}

fn located(json::Error { offset, cause }: json::Error, text: &str, start: Place) -> Fault {
    let place = start.after(text[..offset].trim_end_matches(['\r', '\n']));
    (
        place,
        if place.line == start.line {
            cause
        } else {
            format!("{cause}, in the object that starts on line {}", start.line)
        },
    )
}
