//! An expression as Apalache sees it once it has put each definition in the place of its uses.

use crate::ir::{self, items, text};
use serde_json::Value as Json;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use tla_model::source_map::Span;

/// Only a recursion nests this many definitions.
const MAX_DEPTH: u32 = 500;

pub struct Module<'a> {
    /// An `OVERRIDE_Name` stands under the name that it replaces.
    definitions: BTreeMap<&'a str, &'a Json>,
    pub is_recursive: Cell<bool>,
}

impl<'a> Module<'a> {
    pub fn new(root: &'a Json) -> Self {
        let operators = ir::declarations(root).iter().filter(|each| each["kind"] == "TlaOperDecl");
        let named = operators.map(|each| (text(&each["name"]), each));
        let overrides = named.clone().filter_map(|(name, each)| Some((name.strip_prefix("OVERRIDE_")?, each)));
        Self { definitions: named.chain(overrides).collect(), is_recursive: Cell::new(false) }
    }

    pub fn term(&'a self, node: &'a Json) -> Term<'a> {
        Term { node, module: self, scope: None, depth: 0, span: &Json::Null }.at(node)
    }

    pub fn body_of(&'a self, name: &str) -> Option<Term<'a>> {
        self.definitions.get(name).map(|definition| self.term(&definition["body"]))
    }
}

enum Meaning<'a> {
    Argument(Term<'a>),
    Definition(&'a Json),
    /// With the set that it ranges over, unless Apalache may put another expression in its place.
    Bound(Option<Term<'a>>),
}

struct Binding<'a> {
    name: &'a str,
    meaning: Meaning<'a>,
    outer: Scope<'a>,
}

type Scope<'a> = Option<Rc<Binding<'a>>>;

#[derive(Clone)]
pub struct Term<'a> {
    pub node: &'a Json,
    module: &'a Module<'a>,
    scope: Scope<'a>,
    depth: u32,
    span: &'a Json,
}

/// What Apalache's folding of constants can make of an integer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Known(i64),
    /// It is left to the solver.
    Varying,
    NotNegative,
    Unknown,
}

impl Number {
    pub fn may_be_a_negative_constant(self) -> bool {
        matches!(self, Self::Known(..0) | Self::Unknown)
    }
}

impl<'a> Term<'a> {
    /// The name of its operator, or the kind of its literal.
    pub fn operator(&self) -> &'a str {
        text(self.node.get("oper").unwrap_or(&self.node["value"]["kind"]))
    }

    /// Where it is written, or else the nearest expression around it.
    pub fn span(&self) -> Option<Span> {
        let number = |name: &str| self.span["from"][name].as_u64()?.try_into().ok();
        Some(Span { module: text(&self.span["filename"]).to_owned(), line: number("line")?, column: number("column")? })
    }

    /// Whether it means the same wherever it is met.
    pub fn is_closed(&self) -> bool {
        self.scope.is_none()
    }

    fn at(&self, node: &'a Json) -> Self {
        Self { node, span: node.get("source").filter(|span| span.is_object()).unwrap_or(self.span), ..self.clone() }
    }

    fn bind(&mut self, named: &'a Json, meaning: Meaning<'a>) {
        self.scope = Some(Rc::new(Binding { name: text(&named["name"]), meaning, outer: self.scope.take() }));
    }

    fn binding(&self) -> Option<&Binding<'a>> {
        let mut bindings = std::iter::successors(self.scope.as_deref(), |binding| binding.outer.as_deref());
        bindings.find(|binding| self.node["name"] == binding.name)
    }

    pub fn operands(&self) -> Vec<Self> {
        let (nodes, mut inside) = (items(&self.node["args"]), self.clone());
        let binders = match self.operator() {
            "EXISTS3" | "FORALL3" | "CHOOSE3" | "SET_FILTER" => nodes.get(..2),
            "SET_MAP" | "FUN_CTOR" => nodes.get(1..),
            _ => None,
        };
        for [pattern, set] in binders.unwrap_or_default().as_chunks().0 {
            for name in pattern.get("args").map_or(std::slice::from_ref(pattern), items) {
                inside.bind(name, Meaning::Bound((self.operator() != "SET_FILTER").then(|| self.at(set))));
            }
        }
        nodes.iter().map(|node| inside.at(node)).collect()
    }

    /// What a name, a call, a label or a `LET` stands for, and the definition if that is its body.
    pub fn unfolded(&self) -> Option<(Self, Option<&'a Json>)> {
        if self.operator() != "OPER_APP" {
            return self.applied_to(&[]);
        }
        let operands = self.operands();
        let (callee, arguments) = operands.split_first()?;
        let mut unfolded = callee.applied_to(arguments)?;
        while unfolded.1.is_none() && !arguments.is_empty() {
            unfolded = unfolded.0.applied_to(arguments)?;
        }
        Some(unfolded)
    }

    fn applied_to(&self, arguments: &[Self]) -> Option<(Self, Option<&'a Json>)> {
        match text(&self.node["kind"]) {
            "NameEx" => {}
            "LetInEx" => {
                let mut body = self.at(&self.node["body"]);
                items(&self.node["decls"]).iter().for_each(|each| body.bind(each, Meaning::Definition(each)));
                return Some((body, None));
            }
            _ => return (self.operator() == "LABEL").then(|| (self.at(&self.node["args"][0]), None)),
        }
        let (definition, scope) = match self.binding() {
            Some(Binding { meaning: Meaning::Argument(argument), .. }) => return Some((argument.clone(), None)),
            Some(Binding { meaning: Meaning::Definition(definition), outer, .. }) => (*definition, outer.clone()),
            Some(_) => return None,
            None => (*self.module.definitions.get(text(&self.node["name"]))?, None),
        };
        self.module.is_recursive.update(|is_recursive| is_recursive || self.depth > MAX_DEPTH);
        let mut body = Self { scope, depth: self.depth + 1, ..self.at(&definition["body"]) };
        // An operator that is handed to a fold has no arguments yet.
        for (index, parameter) in items(&definition["formalParams"]).iter().enumerate() {
            body.bind(parameter, arguments.get(index).cloned().map_or(Meaning::Bound(None), Meaning::Argument));
        }
        (!self.module.is_recursive.get()).then_some((body, Some(definition)))
    }

    /// Whether it calls a definition of a `LET`.
    pub fn is_local_call(&self) -> bool {
        let is_local = |callee: &Self| callee.binding().is_some_and(|it| matches!(it.meaning, Meaning::Definition(_)));
        self.operator() == "OPER_APP" && self.operands().first().is_some_and(is_local)
    }

    /// Unfolded as far as it goes.
    pub fn head(&self) -> Self {
        let mut head = self.clone();
        while let Some((next, _)) = head.unfolded() {
            head = next;
        }
        head
    }

    /// The name of a variable, or of a constant that has no value.
    pub fn free_name(&self) -> Option<&'a str> {
        let head = self.head();
        head.node["name"].as_str().filter(|_| head.binding().is_none())
    }

    pub fn number(&self) -> Number {
        use Number::*;
        let head = self.head();
        if head.node["kind"] == "NameEx" {
            let is_plain = |set: &Self| ["INT_RANGE", "DOMAIN", "TlaNatSet", "TlaIntSet", ""].contains(&set.operator());
            return match head.binding().map(|binding| &binding.meaning) {
                Some(Meaning::Bound(Some(set))) if is_plain(&set.head()) => Varying,
                Some(_) => Unknown,
                None => Varying,
            };
        }
        let operands = || head.operands().iter().map(Self::number).collect::<Vec<_>>();
        let exactly = |number: Option<i64>| number.map_or(Unknown, Known);
        match head.operator() {
            "TlaInt" => head.node["value"]["value"].as_i64().map_or(NotNegative, Known),
            "MOD" | "FiniteSets!Cardinality" => NotNegative,
            "Sequences!Len" => Varying,
            "FUN_APP" | "PRIME" if head.operands()[0].number() == Varying => Varying,
            operator @ ("PLUS" | "MINUS" | "MULT" | "DIV" | "UNARY_MINUS") => match (operator, &operands()[..]) {
                ("UNARY_MINUS", [Known(one)]) => exactly(one.checked_neg()),
                ("PLUS", [Known(one), Known(other)]) => exactly(one.checked_add(*other)),
                ("MINUS", [Known(one), Known(other)]) => exactly(one.checked_sub(*other)),
                ("MULT", [Known(one), Known(other)]) => exactly(one.checked_mul(*other)),
                // It folds `x - x` and `0 * x`.
                ("MINUS", [Varying, Varying]) | ("MULT", [Known(0), _] | [_, Known(0)]) => Unknown,
                (_, operands) if operands.contains(&Varying) => Varying,
                ("PLUS" | "MULT" | "DIV", [Known(0..) | NotNegative, Known(0..) | NotNegative]) => NotNegative,
                _ => Unknown,
            },
            _ => Unknown,
        }
    }

    pub fn is_surely_inhabited(&self) -> bool {
        let head = self.head();
        let operands = head.operands();
        match (head.operator(), &operands[..]) {
            ("TlaNatSet" | "TlaIntSet" | "TlaBoolSet" | "SET_POWERSET", _) | ("SET_ENUM", [_, ..]) => true,
            ("INT_RANGE", [from, to]) => match (from.number(), to.number()) {
                (Number::Known(from), Number::Known(to)) => from <= to,
                _ => false,
            },
            ("SET_UNION2", sets) => sets.iter().any(Self::is_surely_inhabited),
            ("SET_TIMES", sets) => sets.iter().all(Self::is_surely_inhabited),
            ("RECORD_SET", fields) => fields.iter().skip(1).step_by(2).all(Self::is_surely_inhabited),
            ("FUN_SET", [_, range]) => range.is_surely_inhabited(),
            _ => false,
        }
    }
}
