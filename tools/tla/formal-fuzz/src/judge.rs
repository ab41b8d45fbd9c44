//! Tells a wrong answer from a difference that the language, or a checker's stated limits, allow.

use crate::checkers::{Answer, Checker};
use fuzz_terms::definitions::Definitions;
use fuzz_terms::generate::Case;
use fuzz_terms::reference::{Alternatives, Stop};
use model_values::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Agreed,
    /// Another of the values that the language allows.
    Choice,
    WrongValue,
    /// It fails on a term that has a value.
    Error,
    Crash,
    /// The language allows several values, and they are too many to list.
    OpenChoice,
    Undefined,
    IntegerLimit,
    CheckerLimit,
    TooLarge,
    NoSecondOpinion,
    TimedOut,
    /// A disagreement that a known difference describes.
    Known,
}

impl Judgement {
    pub fn is_disagreement(self) -> bool {
        matches!(self, Self::WrongValue | Self::Error | Self::Crash)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Agreed | Self::Choice) || self.is_disagreement()
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Agreed => "agreed",
            Self::Choice => "another allowed choice",
            Self::WrongValue => "wrong value",
            Self::Error => "error",
            Self::Crash => "crash",
            Self::OpenChoice => "too many choices",
            Self::Undefined => "undefined",
            Self::IntegerLimit => "beyond 32 bits",
            Self::CheckerLimit => "beyond the checker's limits",
            Self::TooLarge => "too large",
            Self::NoSecondOpinion => "no second opinion",
            Self::TimedOut => "timed out",
            Self::Known => "known difference",
        }
    }
}

const INTEGER_LIMITS: [&str; 3] = ["beyond 32 bits", "Overflow when computing", "TLC can't handle a number this big"];
/// What TLC says when it would have to enumerate or compare an infinite set.
const TLC_LIMITS: [&str; 3] = ["cannot be enumerated", "non-enumerable", "not enumerable"];
const APALACHE_LIMITS: [&str; 6] =
    ["not supported", "Unsupported", "not implemented", "Trying to expand", "blow up", "TypeCheckerSnowcat"];
/// Where the compiled engine says one of these, a check runs on TLC.
const ENGINE_LIMITS: [&str; 2] = ["it does not cover", "an infinite set"];
/// It rewrites both branches of a condition, and so meets operations that no evaluation reaches.
const APALACHE_UNDEFINED: [&str; 3] = ["Division by zero", "Mod by zero", "0 ^ 0"];

fn excuse(checker: Checker, case: &Case, message: &str) -> Option<Judgement> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    if checker == Checker::Apalache {
        let undefined = says(&APALACHE_UNDEFINED).then_some(Judgement::Undefined);
        return undefined.or(says(&APALACHE_LIMITS).then_some(Judgement::CheckerLimit));
    }
    if checker == Checker::Compiled && says(&ENGINE_LIMITS) {
        return Some(Judgement::CheckerLimit);
    }
    // Another implementation of an operator, or another order, may overflow on the way to the same value.
    let Case { term, evaluation } = case;
    let may_overflow = evaluation.exceeds_32_bits || evaluation.has_choices || term.calls().next().is_some();
    let overflow = (may_overflow && says(&INTEGER_LIMITS)).then_some(Judgement::IntegerLimit);
    overflow.or(says(&TLC_LIMITS).then_some(Judgement::CheckerLimit))
}

fn is_unserializable(value: &Value) -> bool {
    match value {
        Value::Unserializable(_) => true,
        Value::Set(items) | Value::Seq(items) => items.iter().any(is_unserializable),
        Value::Record(fields) => fields.iter().any(|(_, value)| is_unserializable(value)),
        Value::Map(pairs) => pairs.iter().any(|(key, value)| is_unserializable(key) || is_unserializable(value)),
        _ => false,
    }
}

/// The judgement of a case that need not be put to any checker.
pub fn in_advance(case: &Case) -> Option<Judgement> {
    let is_machine = case.term.form == fuzz_terms::form::Form::Machine;
    match case.evaluation.outcome {
        Err(Stop::TooLarge) => Some(Judgement::TooLarge),
        Err(Stop::Infinite) => Some(Judgement::CheckerLimit),
        Err(Stop::Undefined(_)) if is_machine => Some(Judgement::Undefined),
        Err(Stop::Unknown) if is_machine => Some(Judgement::NoSecondOpinion),
        _ if is_machine && case.evaluation.has_choices => Some(Judgement::OpenChoice),
        _ => None,
    }
}

/// The compiled engine must make TLC's choices, and keep its errors. It may do without a part that TLC fails on, as
/// long as the language gives the whole that value.
pub fn against_tlc(case: &Case, of_tlc: &Answer, answer: &Answer, definitions: &Definitions) -> Judgement {
    match (of_tlc, answer) {
        (_, Answer::Crash(_)) => Judgement::Crash,
        (Answer::TimedOut, _) => Judgement::NoSecondOpinion,
        (_, Answer::TimedOut) => Judgement::TimedOut,
        (Answer::Value(_), Answer::Value(_)) if of_tlc == answer => Judgement::Agreed,
        (Answer::Value(value), _) if is_unserializable(value) => Judgement::CheckerLimit,
        (Answer::Value(_), Answer::Value(_)) => Judgement::WrongValue,
        (Answer::Value(_), Answer::Error(message)) => match excuse(Checker::Compiled, case, message) {
            Some(excuse) => excuse,
            None if matches!(case.evaluation.outcome, Err(Stop::Undefined(_))) => Judgement::Undefined,
            None if case.evaluation.has_choices && Alternatives::of(&case.term, definitions).may_stop => {
                Judgement::Undefined
            }
            None => Judgement::Error,
        },
        (_, Answer::Error(_)) => Judgement::Agreed,
        (_, Answer::Value(value)) if case.evaluation.outcome.as_ref() == Ok(value) => Judgement::Agreed,
        (_, Answer::Value(_)) => Judgement::WrongValue,
    }
}

/// `expected` is the reference evaluator's value or, where that does not know an operator, TLC's on the definitions.
pub fn judge(
    checker: Checker,
    case: &Case,
    expected: Option<&Value>,
    answer: &Answer,
    definitions: &Definitions,
) -> Judgement {
    let Case { term, evaluation } = case;
    let disagreement = match answer {
        Answer::Value(value) if Some(value) == expected => return Judgement::Agreed,
        Answer::Value(value) if is_unserializable(value) => return Judgement::CheckerLimit,
        Answer::Value(_) => Judgement::WrongValue,
        // The reference evaluator stopped at the undefined part, so its limits do not bound the work on the rest.
        Answer::TimedOut if matches!(evaluation.outcome, Err(Stop::Undefined(_))) => return Judgement::Undefined,
        Answer::TimedOut => return Judgement::TimedOut,
        Answer::Error(message) | Answer::Crash(message) => match excuse(checker, case, message) {
            Some(excuse) => return excuse,
            // A recursion that has no end is how some undefined terms show.
            None if matches!(answer, Answer::Error(_)) || message.contains("StackOverflow") => Judgement::Error,
            None => return Judgement::Crash,
        },
    };
    match (&evaluation.outcome, answer) {
        (Err(Stop::Undefined(_)), _) => Judgement::Undefined,
        (Err(_), _) if expected.is_none() => Judgement::NoSecondOpinion,
        (Err(_), _) if definitions.may_choose(term) => Judgement::OpenChoice,
        (Ok(_), answer) if evaluation.has_choices => {
            let alternatives = Alternatives::of(term, definitions);
            match answer {
                Answer::Value(value) if alternatives.values.contains(value) => Judgement::Choice,
                _ if alternatives.are_all() => disagreement,
                _ if alternatives.may_stop => Judgement::Undefined,
                _ => Judgement::OpenChoice,
            }
        }
        _ => disagreement,
    }
}
