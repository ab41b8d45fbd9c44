//! The conjunct to blame for a violation, a deadlock or an event that does not fit, in words.

use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use serde::Deserialize;
use tla_model::source_map::{SourceMap, Span, spans};

const MAX_CODE_CHARS: usize = 240;
const MAX_VALUE_CHARS: usize = 600;

/// Positions are in SANY's words.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Conjunct {
    location: String,
    /// The outermost first.
    calls: Vec<String>,
    /// What each quantifier around it stood for, as in `w = w1`.
    witnesses: Vec<String>,
    operands: Vec<Operand>,
    /// It stands under a negation.
    is_true: bool,
    /// How many other alternatives get as far.
    equally_far: u64,
}

#[derive(Debug, Deserialize)]
struct Operand {
    location: String,
    value: String,
}

/// TLC breaks long values over lines.
pub fn on_one_line(value: &str) -> String {
    shortened(&value.lines().map(str::trim).collect::<Vec<_>>().join(" "), MAX_VALUE_CHARS)
}

fn code_at(position: &str, map: SourceMap<'_>) -> Option<String> {
    map.excerpt(position).map(|code| shortened(&code, MAX_CODE_CHARS))
}

impl Conjunct {
    pub fn span(&self) -> Option<Span> {
        spans(&self.location).next().map(|(span, _)| span)
    }

    pub fn code(&self, map: SourceMap<'_>) -> Option<String> {
        code_at(&self.location, map)
    }

    /// At its place. With `has_failed`, it could not be evaluated.
    pub fn diagnostic(&self, has_failed: bool, map: SourceMap<'_>) -> Diagnostic {
        let listed = |word: &str, items: &[String], separator: &str| match items {
            [] => String::new(),
            _ => format!("{word} {}, ", Vec::from_iter(items.iter().map(|item| on_one_line(item))).join(separator)),
        };
        let verb = if has_failed {
            "fails"
        } else if self.is_true {
            "is true"
        } else {
            "is false"
        };
        let code = self.code(map).map_or_else(String::new, |code| format!(": {code}"));
        let calls: Vec<_> = self.calls.iter().map(|call| map.call(call)).collect();
        let witness = |text: &String| match text.split_once(" = ") {
            Some((name, value)) => format!("{name} = {}", map.value(value, "")),
            None => text.clone(),
        };
        let witnesses: Vec<_> = self.witnesses.iter().map(witness).collect();
        let mut text = listed("in", &calls, " > ") + &listed("for", &witnesses, " and ");
        text += &format!("this {verb}{code}");
        for operand in &self.operands {
            let value = on_one_line(&map.value(&operand.value, &operand.location));
            // A translation may wrap an expression in another that stands for the same code.
            let is_wrapped = |code: &String| operand.location != self.location && Some(code) == self.code(map).as_ref();
            if let Some(code) = code_at(&operand.location, map).filter(|code| *code != value && !is_wrapped(code)) {
                text += &format!("\n  {code} is {value}");
            }
        }
        if self.equally_far > 0 {
            text += &format!("\n{} failed as early.", counted(self.equally_far, "other alternative"));
        }
        match self.span() {
            Some(span) => map.error_at(&span, &text),
            None => Diagnostic::error(text),
        }
    }
}
