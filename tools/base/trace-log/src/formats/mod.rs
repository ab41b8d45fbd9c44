//! The ways in which a log writes its events.

pub mod container;
pub mod csv;
pub mod jepsen;
pub mod logfmt;
pub mod otel;

use crate::source::{Place, Source};
use model_values::value::Value;

pub struct Entry {
    pub object: Value,
    pub place: Place,
}

/// What is wrong, and where.
pub type Fault = (Place, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Logfmt,
    /// With its delimiter.
    Csv(u8),
    Text,
    Otel,
    Jepsen,
}

const NAMES: [(&str, Syntax); 8] = [
    ("json", Syntax::Json),
    ("logfmt", Syntax::Logfmt),
    ("csv", Syntax::Csv(b',')),
    ("tsv", Syntax::Csv(b'\t')),
    ("semicolon_csv", Syntax::Csv(b';')),
    ("text", Syntax::Text),
    ("otel", Syntax::Otel),
    ("jepsen", Syntax::Jepsen),
];
const ENDINGS: [(&str, &str); 4] = [(".logfmt", "logfmt"), (".csv", "csv"), (".tsv", "tsv"), (".edn", "jepsen")];

/// Reads `format`, such as `logfmt`, `docker` or `docker+logfmt`. Without one, the file's name decides.
pub fn named(format: &str, source: &Source) -> Result<(Option<container::Runtime>, Syntax), String> {
    let by_name = || ENDINGS.iter().find(|(ending, _)| source.has_ending(ending)).map_or("json", |(_, name)| name);
    let format = if format.is_empty() { by_name() } else { format };
    let (outer, inner) = format.split_once('+').unwrap_or((format, "json"));
    let runtime = container::Runtime::named(outer);
    let syntax = NAMES.iter().find(|(name, _)| *name == if runtime.is_some() { inner } else { format });
    let names = NAMES.map(|(name, _)| name).join(", ");
    let unknown = || format!("`{format}` is no format of logs. There are: {names}, docker and kubernetes.");
    Ok((runtime, syntax.ok_or_else(unknown)?.1))
}
