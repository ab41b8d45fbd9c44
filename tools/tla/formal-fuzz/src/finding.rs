//! A disagreement that nothing explains, after shrinking.

use crate::checkers::{Answer, Checker};
use crate::judge::Judgement;
use diagnostics::text::{counted, shortened};
use fuzz_terms::form::Form;
use fuzz_terms::generate::Case;
use fuzz_terms::literal::literal;
use fuzz_terms::reference::Stop;
use fuzz_terms::term::Term;
use model_values::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

pub const DIRECTORY: &str = "findings";
const MAX_SHOWN: usize = 2000;

/// What one checker made of one case.
#[derive(Clone)]
pub struct Trial {
    pub judgement: Judgement,
    /// None if it was not asked.
    pub answer: Option<Answer>,
    pub expected: Option<Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    /// Of its directory and its module.
    pub name: String,
    pub case: u64,
    pub checker: Checker,
    pub kind: Judgement,
    pub term: String,
    pub nodes: usize,
    pub original_nodes: usize,
    pub expected: String,
    pub actual: String,
    /// The library operators and the forms in it. A later disagreement that has them all counts as a repeat.
    pub operators: BTreeSet<String>,
    pub occurrences: u64,
    /// Whether its files showed the fault when the checker ran on them alone.
    pub is_reproduced: bool,
}

impl Finding {
    pub fn new(number: u64, checker: Checker, original: &Term, case: &Case, trial: &Trial) -> Self {
        let shown = |value| literal(value, &case.term.ty).map_or_else(|| value.to_string(), |term| term.to_string());
        let expected = match (&trial.expected, &case.evaluation.outcome) {
            (Some(value), Ok(_)) if case.evaluation.has_choices => format!("{}, or another choice's", shown(value)),
            (Some(value), _) => shown(value),
            (None, Err(Stop::Undefined(why))) => format!("any value, or an error: {why}"),
            (None, _) => "a value or an error".to_owned(),
        };
        let actual = match &trial.answer {
            Some(Answer::Value(value)) => shown(value),
            Some(Answer::Error(said) | Answer::Crash(said)) => said.clone(),
            _ => String::new(),
        };
        let heads = |keep: fn(Form) -> bool| -> BTreeSet<_> {
            case.term.subterms().filter(|each| keep(each.form)).map(|each| each.head().to_owned()).collect()
        };
        let operators = Some(heads(|form| !form.is_literal())).filter(|heads| !heads.is_empty());
        let suffix = match checker {
            Checker::Compiled => "Compiled",
            Checker::Tlc => "Tlc",
            Checker::TlcDefinitions => "TlcDefinitions",
            Checker::Apalache => "Apalache",
        };
        Self {
            name: format!("Case{number}{suffix}"),
            case: number,
            checker,
            kind: trial.judgement,
            term: case.term.to_string(),
            nodes: case.term.nodes(),
            original_nodes: original.nodes(),
            expected: shortened(&expected, MAX_SHOWN),
            actual: shortened(&actual, MAX_SHOWN),
            operators: operators.unwrap_or_else(|| heads(|_| true)),
            occurrences: 1,
            is_reproduced: false,
        }
    }

    pub fn is_repeated_by(&self, checker: Checker, kind: Judgement, term: &Term) -> bool {
        (self.checker, self.kind) == (checker, kind)
            && self.operators.iter().all(|name| term.subterms().any(|each| each.head() == name))
    }

    pub fn file(&self) -> String {
        format!("{DIRECTORY}/{0}/{0}.tla", self.name)
    }

    /// What was expected and what came, on several lines.
    pub fn account(&self) -> String {
        let does = match self.kind {
            Judgement::WrongValue => "gives a wrong value for",
            Judgement::Error => "fails on",
            _ => "crashes on",
        };
        let term = self.term.replace('\n', "\n    ");
        format!("{} {does}\n    {term}\nexpected: {}\nactual:   {}", self.checker, self.expected, self.actual)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, original_nodes, nodes, .. } = self;
        writeln!(f, "{}\nCase {case}, shrunk from {original_nodes} nodes to {nodes}.", self.account())?;
        if self.occurrences > 1 {
            writeln!(f, "It was seen in {}.", counted(self.occurrences, "case"))?;
        }
        match self.is_reproduced {
            true => write!(f, "{} reproduces it.", self.file()),
            false if self.checker == Checker::Compiled => write!(f, "It is in {}.", self.file()),
            false => write!(f, "It is in {}, but did not show when the checker ran on that alone.", self.file()),
        }
    }
}
