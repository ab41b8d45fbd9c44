//! A library's definitions, from SANY's tree as the bridge's `Terms.java` writes it.

use crate::form::Form;
use crate::term::{Name, Term};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use tla_syntax::types::Type;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    /// As SANY names it.
    pub operator: String,
    pub names: Vec<String>,
    pub operands: Vec<Node>,
}

/// By `Module!Operator`. Each is a `Lambda`, which may have no parameters.
#[derive(Default)]
pub struct Definitions(HashMap<String, Term>);

impl Definitions {
    pub fn new(nodes: &BTreeMap<String, Node>) -> Self {
        Self(nodes.iter().map(|(name, node)| (name.clone(), term(node))).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Term> {
        self.0.get(name)
    }

    /// Whether the language may leave open the value of `term`, or of a definition that it uses.
    pub fn may_choose(&self, term: &Term) -> bool {
        let (mut pending, mut seen) = (vec![term], Vec::new());
        while let Some(term) = pending.pop() {
            if term.subterms().any(|each| matches!(each.form, Form::Choose | Form::Case | Form::FoldSet)) {
                return true;
            }
            for name in term.calls() {
                if !seen.contains(&name) {
                    seen.push(name);
                    pending.extend(self.get(name));
                }
            }
        }
        false
    }
}

fn term(node: &Node) -> Term {
    let names: Vec<Name> = node.names.iter().map(|name| name.as_str().into()).collect();
    let operands = node.operands.iter().map(term).collect();
    let number = match &*node.operator {
        "$Numeral" => names[0].parse().ok(),
        word => Some((word == "TRUE").into()),
    };
    let form = if number.is_some() { form(&node.operator) } else { Form::Opaque };
    Term { form, names, operands, number: number.unwrap_or_default(), ty: Type::Unknown }
}

fn form(operator: &str) -> Form {
    use crate::form::Syntax;
    match operator {
        "TRUE" | "FALSE" => Form::Boolean,
        "$Numeral" => Form::Integer,
        "$String" => Form::Text,
        "$Name" => Form::Name,
        "$Call" => Form::Call,
        "$Let" => Form::Let,
        "$Lambda" => Form::Lambda,
        "$Seq" => Form::Path,
        "$ConjList" | "\\land" => Form::And,
        "$DisjList" | "\\lor" => Form::Or,
        "\\lnot" => Form::Not,
        "\\equiv" => Form::Equivalent,
        "/=" => Form::NotEqual,
        "\\leq" => Form::LessEqual,
        "\\geq" => Form::GreaterEqual,
        "-." => Form::Negate,
        "\\union" => Form::Union,
        "\\intersect" => Form::Intersection,
        "UNION" => Form::UnionAll,
        "SUBSET" => Form::PowerSet,
        "DOMAIN" => Form::Domain,
        "$IfThenElse" => Form::If,
        "$Case" => Form::Case,
        "$SetEnumerate" => Form::EnumSet,
        "$SubsetOf" => Form::Filter,
        "$SetOfAll" => Form::Map,
        "$BoundedForall" => Form::Forall,
        "$BoundedExists" => Form::Exists,
        "$BoundedChoose" => Form::Choose,
        "$Tuple" => Form::Tuple,
        "$CartesianProd" => Form::Product,
        "$FcnConstructor" | "$NonRecursiveFcnSpec" | "$RecursiveFcnSpec" => Form::Function,
        "$FcnApply" | "$RcdSelect" => Form::Apply,
        "$Except" => Form::Except,
        "$SetOfFcns" => Form::Functions,
        "$RcdConstructor" => Form::Record,
        "$SetOfRcds" => Form::Records,
        _ => {
            let is_spelt =
                |form: &Form| matches!(form.syntax(), Syntax::Infix(word) | Syntax::Named(word) if word == operator);
            Form::ALL.iter().copied().find(is_spelt).unwrap_or(Form::Opaque)
        }
    }
}
