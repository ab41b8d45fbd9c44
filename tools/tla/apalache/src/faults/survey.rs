//! Finds the faults that one query can reach.

use super::repair::{self, Marks};
use super::term::{Module, Number, Term};
use super::{Fault, Reached};
use crate::ir::{self, text};
use crate::query::{Behaviours, Query};
use anyhow::{Result, ensure};
use serde_json::Value as Json;
use std::collections::{BTreeSet, HashSet};

/// By module, the operators for which Apalache has a definition with another value.
const OWN_DEFINITIONS: [(&str, &[&str]); 3] = [
    ("Functions", &["ExistsSurjection"]),
    ("SequencesExt", &["IndexFirstSubSeq", "ReplaceFirstSubSeq", "Zip"]),
    ("TLC", &["Any", "JavaTime", "TLCGet", "ToString"]),
];
const HAS_EMPTY_FUNCTION_SETS: [u32; 3] = [0, 62, 3];

#[derive(Default)]
pub struct Survey {
    pub marks: Marks,
    /// The faults that the marks repair.
    pub repaired: Vec<Reached>,
    pub unrepaired: Vec<Reached>,
    /// The further steps that Apalache needs to close the loop of a counterexample to a property.
    pub lag: u32,
}

/// What is done with a set. Apalache keeps some sets unexpanded, and takes them for empty where it does not expect one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Tested,
    /// The solver picks an element.
    Chosen,
    Counted,
    /// Apalache expands it and all in it, or says that it cannot.
    Expanded,
    Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// Here `x \in S` picks a value, as `x' \in S` does elsewhere.
    Start,
    Step,
    Goal,
}

struct Surveyor<'a> {
    survey: Survey,
    variables: BTreeSet<&'a str>,
    has_empty_function_sets: bool,
    visited: HashSet<(*const Json, Use, Role)>,
}

impl Survey {
    /// `parsed` is what that `version` of Apalache wrote for `parse`.
    pub fn of(parsed: &Json, version: &str, query: &Query) -> Result<Self> {
        let module = Module::new(parsed);
        let declared = |kind: &'static str| ir::declarations(parsed).iter().filter(move |each| each["kind"] == kind);
        let version = version.trim_start_matches('v').split(['.', '-']).map_while(|part| part.parse::<u32>().ok());
        let mut surveyor = Surveyor {
            survey: Self::default(),
            variables: declared("TlaVarDecl").map(|each| text(&each["name"])).collect(),
            has_empty_function_sets: version.ge(HAS_EMPTY_FUNCTION_SETS),
            visited: HashSet::new(),
        };
        let mut roots = match &query.behaviours {
            Behaviours::Specification(name) => vec![(name, Role::Start)],
            Behaviours::Steps { init, next } => vec![(init, Role::Start), (next, Role::Step)],
        };
        roots.extend(query.cinit.iter().map(|name| (name, Role::Start)));
        roots.extend(query.invariants.iter().chain(&query.properties).map(|name| (name, Role::Goal)));
        let named = roots.into_iter().filter_map(|(name, role)| Some((module.body_of(name)?, role)));
        for (root, role) in named.chain(declared("TlaAssumeDecl").map(|each| (module.term(&each["body"]), Role::Start)))
        {
            surveyor.walk(&root, Use::Value, role);
        }
        for property in query.properties.iter().filter_map(|name| module.body_of(name)) {
            let lag = surveyor.connectives(&property, "").unwrap_or(0);
            surveyor.survey.lag = surveyor.survey.lag.max(lag);
        }
        ensure!(!module.is_recursive.get(), "a definition is recursive");
        Ok(surveyor.survey)
    }
}

fn add(list: &mut Vec<Reached>, fault: Fault, term: &Term<'_>) {
    let reached = Reached { fault, span: term.span() };
    if !list.contains(&reached) {
        list.push(reached);
    }
}

fn is_redefined(definition: &Json) -> bool {
    let name = text(&definition["name"]).rsplit('!').next().unwrap_or_default();
    // What comes through an instance stands at the instance, and only its body is in its own module.
    let is_in = |module| ir::has(definition, &|part| part["source"]["filename"] == module);
    OWN_DEFINITIONS.iter().any(|(module, names)| names.contains(&name) && is_in(*module))
}

fn mentions<'a>(term: &Term<'a>, names: &mut BTreeSet<&'a str>) {
    names.extend(term.free_name());
    term.head().operands().iter().for_each(|operand| mentions(operand, names));
}

impl Surveyor<'_> {
    fn doubt(&mut self, fault: Fault, term: &Term<'_>) {
        add(&mut self.survey.unrepaired, fault, term);
    }

    fn walk(&mut self, term: &Term<'_>, used: Use, role: Role) {
        if term.is_closed() && !self.visited.insert((term.node, used, role)) {
            return;
        }
        if let Some((meaning, definition)) = term.unfolded() {
            // Apalache evaluates a `LET` definition apart from its uses, so it does not see that a set is only tested.
            let is_apart = used == Use::Tested && term.is_local_call();
            return match definition.is_some_and(is_redefined) {
                true => self.doubt(Fault::OwnDefinition, term),
                false => self.walk(&meaning, if is_apart { Use::Chosen } else { used }, role),
            };
        }
        let (operator, operands) = (term.operator(), term.operands());
        if let Some(fault) = repairable_fault(term, &operands, used) {
            self.survey.marks.insert(term.node, fault);
            add(&mut self.survey.repaired, fault, term);
        } else if let Some(fault) = self.other_fault(term, &operands, used, role) {
            self.doubt(fault, term);
        }
        if !["ENABLED", "WEAK_FAIRNESS", "STRONG_FAIRNESS"].contains(&operator) {
            let role = if role == Role::Start && operator == "GLOBALLY" { Role::Step } else { role };
            for (index, operand) in operands.iter().enumerate() {
                self.walk(operand, use_of(operator, &operands, index, used, role), role);
            }
        }
    }

    fn other_fault(&self, term: &Term<'_>, operands: &[Term<'_>], used: Use, role: Role) -> Option<Fault> {
        Some(match (term.operator(), operands) {
            ("TlaNatSet" | "TlaIntSet", _) if !matches!(used, Use::Tested | Use::Chosen) => Fault::InfiniteSet,
            ("FUN_SET", _) if used == Use::Value => Fault::LazyFunctionSet,
            ("FUN_SET", sets) if !self.has_empty_function_sets && !sets.iter().any(Term::is_surely_inhabited) => {
                let is_written_empty = sets[1].head().operator() == "SET_ENUM";
                (used != Use::Tested || is_written_empty).then_some(Fault::EmptyFunctionSet)?
            }
            ("ENABLED", _) => Fault::Enabled,
            ("Apalache!Skolem" | "Apalache!ConstCardinality", _) if role == Role::Goal => Fault::SolverHint,
            ("GLOBALLY", [step]) if role == Role::Start => {
                let mut named = BTreeSet::new();
                mentions(step.head().operands().get(1)?, &mut named);
                (!self.variables.is_subset(&named)).then_some(Fault::IgnoredSubscript)?
            }
            _ => return None,
        })
    }

    /// The most connectives on a way down to a temporal operator, if there is one. Apalache gives each of them the
    /// value that it had a step earlier.
    fn connectives(&mut self, term: &Term<'_>, parent: &str) -> Option<u32> {
        let head = term.head();
        let operator = head.operator();
        let below = head.operands().iter().map(|operand| self.connectives(operand, operator)).max().flatten();
        let count = match operator {
            "GLOBALLY" | "EVENTUALLY" => below.unwrap_or(0),
            "LEADS_TO" => below.unwrap_or(0) + 1,
            "AND" | "OR" if operator == parent => return below,
            _ => return Some(below? + 1),
        };
        if count > 1 {
            self.doubt(Fault::NestedConnectives, &head);
        }
        Some(count)
    }
}

fn repairable_fault(term: &Term<'_>, operands: &[Term<'_>], used: Use) -> Option<Fault> {
    Some(match (term.operator(), operands) {
        ("INT_RANGE", _) if !matches!(used, Use::Tested | Use::Counted) && !term.is_surely_inhabited() => {
            Fault::EmptyRange
        }
        (operator @ ("DIV" | "MOD"), [dividend, divisor]) => match divisor.number() {
            Number::Varying => return None,
            Number::Known(..0) if operator == "DIV" => Fault::NegativeDivision,
            _ => dividend.number().may_be_a_negative_constant().then_some(Fault::NegativeDivision)?,
        },
        ("EXCEPT", _) if repair::has_stale_at(term.node) => Fault::ExceptAt,
        ("Variants!VariantFilter", _) => Fault::VariantFilter,
        ("SET_POWERSET", _) if used == Use::Value => Fault::LazyPowerset,
        _ => return None,
    })
}

/// The use of the operand at `index`, when the whole is `used` so.
fn use_of(operator: &str, operands: &[Term<'_>], index: usize, used: Use, role: Role) -> Use {
    // Apalache moves a test or a choice into the sets from which a set is built.
    let passed_on = if matches!(used, Use::Tested | Use::Chosen) { used } else { Use::Expanded };
    match (operator, index) {
        ("SET_IN" | "SET_NOT_IN", 1) => {
            let element = operands[0].head();
            let is_assigned = element.operator() == "PRIME" || (role == Role::Start && element.free_name().is_some());
            if is_assigned && operator == "SET_IN" { Use::Chosen } else { Use::Tested }
        }
        ("SET_SUBSET_EQ" | "SET_INTERSECT" | "SET_MINUS", 1) => Use::Tested,
        ("EXISTS3" | "FORALL3", 1) | ("SET_SUBSET_EQ" | "Apalache!Guess", 0) => Use::Chosen,
        ("SET_FILTER" | "FUN_SET", 1) | ("SET_INTERSECT" | "SET_MINUS", 0) => passed_on,
        ("RECORD_SET" | "SET_TIMES", _) | ("SET_MAP", 1..) => passed_on,
        ("SET_POWERSET", _) if matches!(used, Use::Tested | Use::Counted) => used,
        ("FiniteSets!Cardinality", _) => Use::Counted,
        ("SET_POWERSET" | "SET_UNION2" | "SET_UNARY_UNION" | "FUN_SET" | "SET_IN" | "SET_NOT_IN", _)
        | ("FUN_CTOR", 1..)
        | ("Apalache!ApaFoldSet", 2)
        | ("Apalache!Expand", _) => Use::Expanded,
        _ => Use::Value,
    }
}
