//! A file of a trace, and what its name says.

use diagnostics::{Diagnostic, Location};
use regex::Regex;
use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::LazyLock;

const COMPRESSED: [&str; 3] = [".gz", ".zst", ".zstd"];

/// A count or a date, before or after the extension: `app.log.2`, `app.2.log`, `app.log-20300131`, `app-2030-01-31.log`.
static ROTATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.*?)(?:\.(\d{1,4})|[-._](\d{4}-?\d\d-?\d\d(?:[-._Tt]?\d+)*))(\.[A-Za-z]+)?$").expect("it is valid")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    /// What messages call it.
    pub shown: String,
}

/// The oldest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Dated(Vec<u64>),
    Counted(Reverse<u32>),
    Current,
}

impl Source {
    /// The name that it had before it was rotated and compressed, and when that was.
    pub fn before_rotation(&self) -> (String, Age) {
        let name = COMPRESSED.iter().find_map(|ending| self.shown.strip_suffix(ending)).unwrap_or(&self.shown);
        let Some(groups) = ROTATED.captures(name) else { return (name.to_owned(), Age::Current) };
        let group = |index| groups.get(index).map_or("", |group| group.as_str());
        let date = || group(3).split(|each: char| !each.is_ascii_digit()).flat_map(str::parse).collect();
        let age = group(2).parse().map_or_else(|_| Age::Dated(date()), |count| Age::Counted(Reverse(count)));
        ([group(1), group(4)].concat(), age)
    }

    pub fn has_ending(&self, ending: &str) -> bool {
        self.before_rotation().0.to_ascii_lowercase().ends_with(ending)
    }

    pub fn location(&self, Place { line, column }: Place) -> Location {
        Location::new(&self.shown, line, column)
    }

    pub fn error(&self, place: Place, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause).at(self.location(place))
    }
}

/// Both count from 1. A column is a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `text` ends, if it starts here.
    pub fn after(self, text: &str) -> Self {
        let Some((lines, last)) = text.rsplit_once('\n') else {
            return Self { column: self.column.saturating_add(text.chars().count() as u32), ..self };
        };
        let ended = lines.bytes().filter(|byte| *byte == b'\n').count() as u32 + 1;
        Self { line: self.line.saturating_add(ended), column: 1 + last.chars().count() as u32 }
    }
}
