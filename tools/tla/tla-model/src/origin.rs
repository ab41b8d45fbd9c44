//! Where a translated module came from, so that results speak of the Quint that the user wrote.
//!
//! It follows the module's last line, where TLA+ ignores it. So any rule can take the file as a plain module.

use diagnostics::Location;
use diagnostics::text::shortened;
use model_values::quint::{SECTION, Shown, Type, Variables};
use model_values::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tla_syntax::printed;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

const MARKER: &str = "\n@quint-origin ";
const MAX_EXCERPT_CHARS: usize = 80;

/// A line and a column, from 1.
pub type Position = (u32, u32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub texts: Vec<Text>,
    pub pieces: Vec<Piece>,
    pub types: Vec<Type>,
    pub variables: Variables,
    /// By the name in TLA+, where Quint's differs.
    pub names: BTreeMap<String, String>,
    /// The types of each definition's parameters, by its name in TLA+.
    pub parameters: BTreeMap<String, Vec<usize>>,
    /// The files that `edits` changed.
    pub edited: Vec<String>,
}

/// A file, or an expression in an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub name: String,
    /// Whether a position in it means something to the user.
    pub has_lines: bool,
    pub lines: Vec<String>,
}

/// An expression or a definition. Each range is of its first and its last character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    #[serde(rename = "tla")]
    pub translated: [Position; 2],
    pub text: usize,
    #[serde(rename = "quint")]
    pub written: [Position; 2],
    #[serde(rename = "type")]
    pub of_type: usize,
}

impl Origin {
    pub fn as_trailer(&self) -> String {
        format!("{MARKER}{}\n", serde_json::to_string(self).expect("its keys are strings"))
    }

    pub fn after_module(file: &str) -> Option<Self> {
        serde_json::from_str(file.rsplit_once(MARKER)?.1).ok()
    }

    pub(crate) fn introduce(&self, finding: &mut Finding) {
        finding.sections.insert(SECTION, serde_json::json!(self.variables));
        if !self.edited.is_empty() {
            finding.raise(Caveat::EditedModel { paths: self.edited.join(" and ") });
        }
    }

    /// The largest piece that starts there, or else the smallest around it.
    pub(crate) fn piece_at(&self, at: Position) -> Option<&Piece> {
        let around = || self.pieces.iter().filter(|piece| piece.translated[0] <= at && at <= piece.translated[1]);
        let starting = around().filter(|piece| piece.translated[0] == at).max_by_key(|piece| piece.translated[1]);
        starting.or_else(|| around().max_by_key(|piece| piece.translated[0]))
    }

    pub(crate) fn location(&self, piece: &Piece) -> Option<Location> {
        let (text, (line, column)) = (self.texts.get(piece.text)?, piece.written[0]);
        text.has_lines.then(|| Location::new(&text.name, line, column))
    }

    /// For a place that has no location.
    pub(crate) fn describe(&self, at: Position) -> String {
        match self.piece_at(at).and_then(|piece| Some((piece, self.texts.get(piece.text)?))) {
            Some((piece, text)) => format!("{}: `{}`", text.name, shortened(&self.excerpt(piece), MAX_EXCERPT_CHARS)),
            None => "a built-in operator of Quint".to_owned(),
        }
    }

    /// On one line.
    pub(crate) fn excerpt(&self, piece: &Piece) -> String {
        let [start, end] = piece.written;
        let mut excerpt = String::new();
        let lines = self.texts.get(piece.text).into_iter().flat_map(|text| (1..).zip(&text.lines));
        for (line, text) in lines.filter(|(line, _)| (start.0..=end.0).contains(line)) {
            let inside = (1..).zip(text.chars()).filter(|(column, _)| (start..=end).contains(&(line, *column)));
            excerpt.extend(inside.map(|(_, character)| character).chain([' ']));
        }
        excerpt.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn value(printed: &str, of_type: Option<&Type>) -> Option<String> {
        let value = Some(printed::lone_value(printed)).filter(|value| !matches!(value, Value::Unserializable(_)))?;
        Some(shown(value, of_type))
    }

    pub(crate) fn call(&self, printed: &str) -> Option<String> {
        let (name, arguments) = printed.split_once('(').unwrap_or((printed, ")"));
        let own_name = self.names.get(name).map_or(name, String::as_str);
        let Value::Seq(values) = printed::lone_value(&format!("<<{}>>", arguments.strip_suffix(')')?)) else {
            return Some(format!("{own_name}({arguments}"));
        };
        let of_type = |at: usize| self.types.get(*self.parameters.get(name)?.get(at)?);
        let values: Vec<_> = values.into_iter().enumerate().map(|(at, value)| shown(value, of_type(at))).collect();
        Some(if values.is_empty() { own_name.to_owned() } else { format!("{own_name}({})", values.join(", ")) })
    }
}

fn shown(value: Value, of_type: Option<&Type>) -> String {
    match of_type {
        Some(of_type) => Shown(&of_type.restate(value)).to_string(),
        None => Shown(&value).to_string(),
    }
}
