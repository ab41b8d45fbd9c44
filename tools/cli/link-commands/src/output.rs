//! Prints a command's answer.

use anyhow::{Context, Result};
use link_table::{LinkTable, Verdict};
use serde::Serialize;
use std::io::{self, ErrorKind, Write};

const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Summary,
}

impl Format {
    pub fn parse(given: Option<&str>, offered: &[Self]) -> Result<Self> {
        let (given, names) = (given.unwrap_or("text"), offered.iter().map(|each| format!("{each:?}").to_lowercase()));
        let found = names.clone().position(|name| name == given).map(|index| offered[index]);
        found.with_context(|| {
            format!("this command has no `--format {given}`. It has: {}.", Vec::from_iter(names).join(", "))
        })
    }

    /// Prints `data` as JSON, or else the text.
    pub fn print(self, data: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<'a, T> {
            schema_version: u32,
            #[serde(flatten)]
            data: &'a T,
        }
        let text = match self {
            Self::Json | Self::Summary => {
                serde_json::to_string_pretty(&Versioned { schema_version: SCHEMA_VERSION, data })? + "\n"
            }
            Self::Text | Self::Markdown => text(),
        };
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot print the answer"),
        }
    }
}

pub fn exit_code(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Passed => 0,
        Verdict::Rejected => 1,
        Verdict::Incomplete => 2,
    }
}

/// The verdict and every diagnostic, as the binding's test prints them.
pub fn verdict_text(table: &LinkTable) -> String {
    let diagnostics: String = table.errors().iter().chain(&table.remarks).map(|each| format!("{each}\n")).collect();
    format!("{}: {}\n{diagnostics}", table.verdict, table.summary)
}

/// A variant's name, as JSON has it.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}
