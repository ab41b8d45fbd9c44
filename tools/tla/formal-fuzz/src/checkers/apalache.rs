//! Apalache, kept running as a server. It gives values as the initial state of a counterexample.

use super::modules::Imports;
use super::{Answer, Checker, Patience};
use crate::library::Library;
use crate::runtimes::apalache_client;
use anyhow::{Context, Result};
use apalache_grpc::{Answer as Reply, Check, Client};
use fuzz_terms::form::Form;
use fuzz_terms::literal::literal;
use fuzz_terms::print::{self, Dialect};
use fuzz_terms::reference::{Outcome, with_states};
use fuzz_terms::term::Term;
use model_values::itf::Scanner;
use model_values::value::Value;
use serde_json::Value as Json;
use std::path::Path;
use tla_syntax::types::Type;

const MODULE: &str = "Cases";
/// More would be faster, if one case that it cannot evaluate did not fail them all.
const CASES_IN_A_QUERY: usize = 12;
const VIOLATION: i64 = 12;

pub struct Apalache<'a> {
    client: Client,
    library: &'a Library,
    patience: Patience,
}

fn failure(reply: &Reply) -> Answer {
    match reply {
        Reply::TimedOut => Answer::TimedOut,
        Reply::Unexpected { .. } | Reply::Died(_) => Answer::Crash(reply.message()),
        _ => Answer::Error(reply.message()),
    }
}

/// The last state of a violation.
fn final_state(reply: &Reply) -> Option<&Json> {
    let Reply::Failure { exit_code: VIOLATION, data, .. } = reply else { return None };
    data["counterexamples"][0]["states"].as_array()?.last().filter(|_| data["checking_result"] == "Error")
}

/// ITF has a variant as a record of `tag` and `value`, so it takes the type to tell one.
fn with_variants(value: Value, ty: &Type) -> Value {
    let each = |items: Vec<Value>, element| items.into_iter().map(|item| with_variants(item, element)).collect();
    match (value, ty) {
        (Value::Set(items), Type::Set(element)) => Value::Set(each(items, element)),
        (Value::Seq(items), Type::Seq(element)) => Value::Seq(each(items, element)),
        (Value::Tuple(items) | Value::Seq(items), Type::Tuple(types)) if items.len() == types.len() => {
            Value::Seq(items.into_iter().zip(types.iter()).map(|(item, ty)| with_variants(item, ty)).collect())
        }
        (Value::Map(pairs), Type::Function(from, to)) => Value::Map(
            pairs.into_iter().map(|(key, value)| (with_variants(key, from), with_variants(value, to))).collect(),
        ),
        (Value::Record(fields), Type::Record(row) | Type::Variant(row)) => {
            let fields = match (&*fields, ty) {
                ([(_, Value::Str(tag)), (_, value)], Type::Variant(_)) => vec![(tag.clone(), value.clone())],
                _ => fields,
            };
            let typed =
                |(name, value): (String, _)| (with_variants(value, row.get(&name).unwrap_or(&Type::Unknown)), name);
            Value::Record(fields.into_iter().map(typed).map(|(value, name)| (name, value)).collect())
        }
        (value, _) => value,
    }
}

fn value_in(state: &Json, variable: &str, ty: &Type) -> Result<Value> {
    let text = state.get(variable).with_context(|| format!("Apalache's state lacks {variable}"))?.to_string();
    let value = Scanner::over(text.as_bytes()).value().map_err(|error| error.in_file("Apalache's answer"))?;
    Ok(with_variants(value, ty).canonical())
}

/// A machine for Apalache, whose `Step` may also stutter, so that it never deadlocks.
pub fn machine(term: &Term) -> String {
    let unchanged: String = term.names.iter().map(|name| format!(" /\\ UNCHANGED {name}")).collect();
    format!("{}Step == Next \\/ (UNCHANGED step{unchanged})\n", print::machine(term, Dialect::Apalache))
}

impl<'a> Apalache<'a> {
    pub fn new(runtime: &apalache::Runtime, scratch: &Path, library: &'a Library, patience: Patience) -> Result<Self> {
        Ok(Self { client: apalache_client(runtime, scratch)?, library, patience })
    }

    /// Whether it is worth asking. It refuses the rest, as its manual says.
    pub fn supports(&self, term: &Term) -> bool {
        let parts: Vec<_> = match term.form {
            Form::Machine => term.operands[..=term.names.len()].iter().collect(),
            _ => vec![term],
        };
        parts.into_iter().flat_map(Term::subterms).all(|each| match each.form {
            Form::Sequences | Form::Strings => false,
            Form::Interval => each.operands.iter().all(|bound| bound.form == Form::Integer),
            Form::Call => !self.library.operators[each.name()].is_for_tlc_only,
            _ => true,
        })
    }

    fn query(&mut self, root: &str, imports: &Imports, invariant: &str, length: u32) -> Result<Reply> {
        let check = Check { init: "Init", next: "Step", cinit: None, invariants: &[invariant], length };
        let others: Vec<_> = imports.modules.values().cloned().collect();
        let reply = self.client.check(root, &others, &check, self.patience.limit(self.patience.for_a_case))?;
        self.patience.check()?;
        Ok(reply)
    }

    /// The answer is a Boolean, if the check ends: whether the invariant holds.
    pub fn holds(&mut self, root: &str, imports: &Imports, invariant: &str, length: u32) -> Result<Answer> {
        Ok(match self.query(root, imports, invariant, length)? {
            Reply::Success(_) => Answer::Value(Value::Bool(true)),
            reply if final_state(&reply).is_some() => Answer::Value(Value::Bool(false)),
            reply => failure(&reply),
        })
    }

    /// Each term comes with its expected value, which only a machine needs.
    pub fn evaluate(&mut self, cases: &[(&Term, &Outcome)]) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        for run in cases.chunk_by(|one, other| one.0.form != Form::Machine && other.0.form != Form::Machine) {
            match run {
                [(term, Ok(expected))] if term.form == Form::Machine => answers.push(self.machine(term, expected)?),
                _ => {
                    for chunk in run.chunks(CASES_IN_A_QUERY) {
                        answers.extend(self.expressions(&chunk.iter().map(|case| case.0).collect::<Vec<_>>())?);
                    }
                }
            }
        }
        Ok(answers)
    }

    fn expressions(&mut self, terms: &[&Term]) -> Result<Vec<Answer>> {
        let imports = Imports::of(terms, Checker::Apalache, self.library, &[])?;
        let mut body = String::new();
        for (index, term) in terms.iter().enumerate() {
            let (ty, text) = (&term.ty, print::expression(term, Dialect::Apalache));
            body += &format!("VARIABLE (* @type: {ty}; *) r{index} Case{index} == r{index} = ({text})\n");
        }
        let all = |word: &str| (0..terms.len()).map(|index| format!("{word}{index}")).collect::<Vec<_>>().join(" /\\ ");
        body += &format!("Init == {}\nStep == {}\nNever == FALSE\n", all("Case"), all("UNCHANGED r"));
        let reply = self.query(&imports.module(MODULE, &body), &imports, "Never", 0)?;
        if let Some(state) = final_state(&reply) {
            let answer = |(index, term): (usize, &&Term)| value_in(state, &format!("r{index}"), &term.ty);
            return terms.iter().enumerate().map(answer).map(|value| value.map(Answer::Value)).collect();
        }
        if terms.len() == 1 {
            return Ok(vec![failure(&reply)]);
        }
        if reply == Reply::TimedOut {
            // Halving would wait for the slow case again at each level.
            return Ok(terms.chunks(1).map(|one| self.expressions(one)).collect::<Result<Vec<_>>>()?.concat());
        }
        // Its message may name the line of the case that it failed on.
        let first_line = imports.header.lines().count() + 2;
        let said = reply.message();
        let line = said.split(&format!("{MODULE}.tla:")).nth(1).and_then(|rest| rest.split(':').next()?.parse().ok());
        let Some(culprit) = line.and_then(|line: usize| line.checked_sub(first_line)).filter(|at| *at < terms.len())
        else {
            let (first, second) = terms.split_at(terms.len() / 2);
            return Ok([self.expressions(first)?, self.expressions(second)?].concat());
        };
        let mut answers = self.expressions(&[&terms[..culprit], &terms[culprit + 1..]].concat())?;
        answers.insert(culprit, failure(&reply));
        Ok(answers)
    }

    /// Apalache lists no states. So it is asked for one that is not expected, and then for the last that is.
    fn machine(&mut self, term: &Term, expected: &Value) -> Result<Answer> {
        let (ty, mut states) = (term.state_type(), fuzz_terms::reference::states_of(expected).to_vec());
        let Some(literals) = states.iter().map(|state| literal(state, &ty)).collect::<Option<Vec<_>>>() else {
            return Ok(Answer::Error("an integer is too large for a numeral, which is not supported".to_owned()));
        };
        let tests: Vec<_> = literals.iter().map(|state| print::is_in_state(term, state, Dialect::Apalache)).collect();
        let (last, any) = (tests.last().context("a machine has no state")?, tests.join(" \\/ "));
        let imports =
            Imports::of(&Vec::from_iter(literals.iter().chain([term])), Checker::Apalache, self.library, &[])?;
        let root = imports.module(MODULE, &format!("{}Expected == {any}\nNotLast == ~{last}\n", machine(term)));
        let reply = self.query(&root, &imports, "Expected", term.number as u32)?;
        if let Some(state) = final_state(&reply) {
            let names = ["step"].into_iter().chain(term.names.iter().map(|name| &**name));
            let values = names.zip(ty.parts()).map(|(name, ty)| value_in(state, name, ty));
            states.push(Value::Seq(values.collect::<Result<_>>()?));
        } else if !matches!(reply, Reply::Success(_)) {
            return Ok(failure(&reply));
        } else {
            match self.holds(&root, &imports, "NotLast", term.number as u32)? {
                Answer::Value(holds) => states.truncate(states.len() - usize::from(holds == Value::Bool(true))),
                other => return Ok(other),
            }
        }
        Ok(Answer::Value(with_states(expected, states)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fuzz_terms::signature::parse_type;
    use serde_json::json;

    fn outcome(result: &str, state: Json) -> Reply {
        let data = json!({"checking_result": result, "counterexamples": [{"states": [state]}]});
        Reply::Failure { pass: "BoundedChecker".into(), exit_code: VIOLATION, data }
    }

    #[test]
    fn a_value_is_read_by_its_type() {
        let tagged = json!({"tag": "A", "value": {"#bigint": "5"}});
        let reply = outcome("Error", json!({"r0": {"#map": [[{"#bigint": "1"}, {"#tup": [tagged, tagged]}]]}}));
        let ty = parse_type("Int -> <<A(Int), { tag: Str, value: Int }>>", &Default::default()).unwrap();
        let value = value_in(final_state(&reply).unwrap(), "r0", &ty).unwrap();
        assert_eq!(value.to_string(), r#"<<<<[A |-> 5], [tag |-> "A", value |-> 5]>>>>"#);
    }

    #[test]
    fn a_deadlock_is_an_error_and_gives_no_value() {
        let reply = outcome("Deadlock", json!({}));
        assert_eq!((final_state(&reply), failure(&reply)), (None, Answer::Error("BoundedChecker: Deadlock".into())));
    }
}
