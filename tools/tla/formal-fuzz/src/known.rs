//! Files of known differences. docs/fuzzing.md describes the format.

use crate::checkers::{Answer, Checker};
use crate::judge::Judgement;
use crate::toml_file::TomlFile;
use diagnostics::Diagnostic;
use fuzz_terms::pattern::Pattern;
use fuzz_terms::term::Term;
use serde::Deserialize;
use toml::Spanned;

pub const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    difference: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: Spanned<String>,
    description: String,
    #[serde(default, rename = "references")]
    _references: Vec<String>,
    checker: Option<Subject>,
    kind: Option<Kind>,
    message: Option<String>,
    #[serde(rename = "match")]
    patterns: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Subject {
    Tlc,
    Apalache,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    WrongValue,
    Error,
    Crash,
}

pub struct Difference {
    pub id: String,
    pub description: String,
    pub is_shipped: bool,
    subject: Option<Subject>,
    kind: Option<Judgement>,
    message: Option<String>,
    patterns: Vec<Pattern>,
}

#[derive(Default)]
pub struct Known(pub Vec<Difference>);

impl Known {
    pub fn new(with_shipped: bool, files: &[TomlFile]) -> Result<Self, Diagnostic> {
        let mut known = Self::default();
        if with_shipped {
            let text = include_str!("known_differences.toml").to_owned();
            known.add(&TomlFile { text, shown: "<shipped known differences>".to_owned() }, true)?;
        }
        files.iter().try_for_each(|file| known.add(file, false))?;
        Ok(known)
    }

    fn add(&mut self, file: &TomlFile, is_shipped: bool) -> Result<(), Diagnostic> {
        file.require_version(VERSION)?;
        for Written { id, description, checker, kind, message, patterns, .. } in file.parse::<File>()?.difference {
            let refuse = |cause: &str| Err(file.error(id.span().start, &format!("the difference `{id}` {cause}")));
            // A later release may ship an id that the user already has.
            self.0.retain(|earlier| is_shipped || !earlier.is_shipped || earlier.id != *id.get_ref());
            if self.0.iter().any(|earlier| earlier.id == *id.get_ref()) {
                return refuse("is listed twice");
            } else if patterns.is_empty() {
                return refuse("needs a pattern in `match`");
            } else if description.trim().is_empty() {
                return refuse("needs a `description` that says why it is accepted");
            }
            let parse = |text: &Spanned<String>| {
                let refusal = |cause| file.error(text.span().start, &format!("in this pattern, {cause}"));
                Pattern::parse(text.get_ref()).map_err(refusal)
            };
            let patterns = patterns.iter().map(parse).collect::<Result<_, _>>()?;
            let kind = kind.map(|kind| match kind {
                Kind::WrongValue => Judgement::WrongValue,
                Kind::Error => Judgement::Error,
                Kind::Crash => Judgement::Crash,
            });
            let (id, subject) = (id.into_inner(), checker);
            self.0.push(Difference { id, description, is_shipped, subject, kind, message, patterns });
        }
        Ok(())
    }

    /// The first entry that describes a disagreement. `terms` are its case, and the operations in that.
    pub fn explaining(&self, checker: Checker, kind: Judgement, terms: &[Term], answer: &Answer) -> Option<&str> {
        let subject = if checker == Checker::Apalache { Subject::Apalache } else { Subject::Tlc };
        let said = if let Answer::Error(said) | Answer::Crash(said) = answer { said } else { "" };
        let describes = |each: &&Difference| {
            each.subject.is_none_or(|each| each == subject)
                && each.kind.is_none_or(|each| each == kind)
                && each.message.as_ref().is_none_or(|part| said.contains(part))
                && each.patterns.iter().any(|pattern| terms.iter().any(|term| pattern.occurs_in(term)))
        };
        self.0.iter().find(describes).map(|each| &*each.id)
    }
}
