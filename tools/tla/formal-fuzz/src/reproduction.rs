//! The files that show a finding on the bare checker.

use crate::checkers::modules::Imports;
use crate::checkers::{Answer, Apalache, Checker, Tlc, apalache_machine};
use crate::finding::{Finding, Trial};
use crate::judge::Judgement;
use crate::library::Library;
use anyhow::Result;
use fuzz_terms::definitions::Definitions;
use fuzz_terms::form::Form;
use fuzz_terms::generate::Case;
use fuzz_terms::literal::literal;
use fuzz_terms::print::{self, Dialect};
use fuzz_terms::reference::{Alternatives, states_of};
use fuzz_terms::term::Term;
use model_values::value::Value;
use std::collections::BTreeMap;
use system::process::Ending;

const INVARIANT: &str = "AsExpected";
/// TLC's exit codes for a false assumption, invariant and temporal property.
const TLC_VIOLATIONS: [i32; 3] = [10, 12, 13];
const MAX_ALTERNATIVES: usize = 200;

pub struct Reproduction {
    name: String,
    checker: Checker,
    imports: Imports,
    body: String,
    config: String,
    /// The most steps, for Apalache.
    length: u32,
    /// Whether a right checker finds no violation.
    should_pass: bool,
    /// How many it finds, if that is what differed.
    distinct_states: Option<usize>,
}

impl Reproduction {
    /// Without a trial, the files check the case against the reference evaluator's value.
    pub fn new(
        name: &str,
        checker: Checker,
        (case, trial): (&Case, Option<&Trial>),
        library: &Library,
        definitions: &Definitions,
    ) -> Result<Self> {
        let term = &case.term;
        let expected = trial.map_or(case.evaluation.outcome.as_ref().ok(), |trial| trial.expected.as_ref());
        let (values, ty) = match expected {
            Some(value) if term.form == Form::Machine => (states_of(value).to_vec(), term.state_type()),
            Some(_) if case.evaluation.has_choices && case.evaluation.outcome.is_ok() => {
                let all = Some(Alternatives::of(term, definitions)).filter(Alternatives::are_all);
                (all.into_iter().flat_map(|all| all.values).collect(), term.ty.clone())
            }
            _ => (expected.into_iter().cloned().collect(), term.ty.clone()),
        };
        let literals = values.iter().map(|value| literal(value, &ty)).collect::<Option<Vec<_>>>();
        let literals = literals.filter(|all| all.len() <= MAX_ALTERNATIVES).unwrap_or_default();
        let extra: &[_] = if checker == Checker::Apalache { &[] } else { &["TLC"] };
        let imports = Imports::of(&Vec::from_iter(literals.iter().chain([term])), checker, library, extra)?;
        let (name, config) = (name.to_owned(), imports.constants.clone());
        let mut files = Self {
            name,
            checker,
            imports,
            body: String::new(),
            config,
            length: 0,
            should_pass: true,
            distinct_states: None,
        };
        match term.form {
            Form::Machine => files.machine(term, &literals, expected, trial.and_then(|trial| trial.answer.as_ref())),
            _ => files.expression(term, &literals),
        }
        Ok(files)
    }

    fn invariant(&mut self, alternatives: Vec<String>) {
        let formula = if alternatives.is_empty() { "TRUE".to_owned() } else { alternatives.join("\n    \\/ ") };
        self.body += &format!("{INVARIANT} == {formula}\n");
    }

    fn expression(&mut self, term: &Term, allowed: &[Term]) {
        let dialect = self.checker.dialect();
        let text = print::expression(term, dialect);
        self.body = match dialect {
            Dialect::Tlc => format!("actual == {text}\n"),
            Dialect::Apalache => {
                format!(
                    "VARIABLE (* @type: {}; *) actual\nInit == actual = ({text})\nStep == UNCHANGED actual\n",
                    term.ty
                )
            }
        };
        self.invariant(
            allowed.iter().map(|value| format!("actual = ({})", print::expression(value, dialect))).collect(),
        );
        if dialect == Dialect::Tlc {
            self.body += &format!("ASSUME PrintT(actual) /\\ {INVARIANT}\n");
        }
    }

    fn machine(&mut self, term: &Term, states: &[Term], expected: Option<&Value>, answer: Option<&Answer>) {
        let dialect = self.checker.dialect();
        let found = if let Some(Answer::Value(value)) = answer { Some(states_of(value)) } else { None };
        let differ = found.is_some_and(|found| Some(found) != expected.map(states_of));
        let mut tests: Vec<_> = states.iter().map(|state| print::is_in_state(term, state, dialect)).collect();
        self.length = term.number as u32;
        if dialect == Dialect::Apalache {
            self.body = apalache_machine(term);
            // It missed the last state. A right checker finds that, and so violates this.
            if let Some(last) = tests.pop_if(|_| found.is_some_and(|found| found.len() < states.len())) {
                (tests, self.should_pass) = (vec![format!("~{last}")], false);
            }
            return self.invariant(tests);
        }
        self.body = print::machine(term, dialect);
        self.invariant(tests);
        self.config += &format!("SPECIFICATION Spec\nINVARIANT {INVARIANT}\nCHECK_DEADLOCK FALSE\n");
        if differ {
            self.distinct_states = expected.map(|value| states_of(value).len());
        } else if term.machine_parts().1[2].form != Form::Boolean {
            self.config += "PROPERTY Property\n";
            self.should_pass = expected.is_none_or(fuzz_terms::reference::holds_in);
        }
    }

    /// The root module, with `remark` and the command to check it as a comment.
    pub fn root(&self, remark: &str, java: &[String]) -> String {
        let Self { name, length, .. } = self;
        let command = match self.checker {
            Checker::Apalache => {
                format!("apalache-mc check --next=Step --inv={INVARIANT} --length={length} {name}.tla")
            }
            _ => format!("java -cp {} tlc2.TLC {name}", [&["tla2tools.jar".to_owned()], java].concat().join(":")),
        };
        let outcome = if self.should_pass { "no error" } else { "a violation" };
        let states = self.distinct_states.map(|count| format!(", and {count} distinct states")).unwrap_or_default();
        let comment = format!("{remark}\n\n    {command}\n\nA right checker finds {outcome}{states}.");
        let comment: String = comment.lines().map(|line| format!("{}\n", format!("\\* {line}").trim_end())).collect();
        // Apalache would take an `@` in a comment for the start of an annotation.
        let comment = if self.checker == Checker::Apalache { comment.replace('@', "\\@") } else { comment };
        format!("---- MODULE {name} ----\n{comment}{}\n{}====\n", self.imports.header, self.body)
    }

    pub fn files(&self, remark: &str, java: &[String]) -> BTreeMap<String, String> {
        let modules = self.imports.modules.iter().map(|(name, text)| (format!("{name}.tla"), text.clone()));
        let mut files: BTreeMap<_, _> = modules.collect();
        files.insert(format!("{}.tla", self.name), self.root(remark, java));
        if self.checker != Checker::Apalache {
            files.insert(format!("{}.cfg", self.name), self.config.clone());
        }
        files
    }

    pub fn shows_on_tlc(&self, finding: &Finding, tlc: &Tlc<'_>) -> Result<bool> {
        let (ending, output) = tlc.run_bare(&self.name, &self.files(&finding.account(), &[]))?;
        let is_violated = matches!(ending, Ending::Exited(code) if TLC_VIOLATIONS.contains(&code))
            && !output.contains("Evaluating assumption");
        let says_unparsed = |text: &str| text.contains("Parsing or semantic analysis failed");
        let miscounts = |count| !output.contains(&format!(" {count} distinct states found, 0 states left"));
        Ok(match ending {
            Ending::Exited(0) => !self.should_pass || self.distinct_states.is_some_and(miscounts),
            Ending::TimedOut => false,
            _ if finding.kind == Judgement::WrongValue => is_violated && self.should_pass,
            _ => !is_violated && says_unparsed(&output) == says_unparsed(&finding.actual),
        })
    }

    pub fn shows_on_apalache(&self, finding: &Finding, apalache: &mut Apalache<'_>) -> Result<bool> {
        Ok(match apalache.holds(&self.root(&finding.account(), &[]), &self.imports, INVARIANT, self.length)? {
            Answer::Value(holds) => holds != Value::Bool(self.should_pass),
            Answer::TimedOut => false,
            _ => finding.kind != Judgement::WrongValue,
        })
    }
}
