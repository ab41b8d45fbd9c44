//! A program as Quint's parser and type checker leave it.

use model_values::quint::Type;
use serde::{Deserialize, Serialize};

/// Quint's own number for a definition, a parameter or an import.
pub type Id = u64;
/// An index into [`Program::expressions`].
pub type Node = usize;
/// An index into [`Program::types`].
pub type TypeIndex = usize;

/// Each end is a line and a column, from 1. `end` is that of the last character.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Place {
    /// The key of a file, or the name of an attribute's expression.
    pub source: String,
    pub start: (u32, u32),
    pub end: (u32, u32),
}

#[derive(Debug, Deserialize)]
pub struct Program {
    pub main: String,
    pub goals: Vec<Goal>,
    pub modules: Vec<Module>,
    pub expressions: Vec<Expression>,
    pub types: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Init,
    Step,
    Invariant,
    Property,
    Witness,
    Inductive,
    /// It is only to be translated.
    Definition,
}

/// A definition that the bridge added to the main module, for one of the target's expressions.
#[derive(Debug, Deserialize)]
pub struct Goal {
    pub role: Role,
    pub text: String,
    pub id: Id,
}

#[derive(Debug, Deserialize)]
pub struct Module {
    pub name: String,
    pub definitions: Vec<Definition>,
    pub imports: Vec<Link>,
    pub exports: Vec<Link>,
}

/// An import, an instance or an export.
#[derive(Debug, Deserialize)]
pub struct Link {
    pub id: Id,
    pub module: String,
    pub alias: Option<String>,
    /// One name, or `*`. Without it, names are qualified.
    pub only: Option<String>,
    /// For an instance: the value of each constant.
    pub overrides: Option<Vec<(Id, Node)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Def,
    Nondet,
    Var,
    Const,
    Assume,
}

#[derive(Debug, Deserialize)]
pub struct Definition {
    pub id: Id,
    pub name: String,
    pub kind: Kind,
    #[serde(rename = "type")]
    pub of_type: TypeIndex,
    pub place: Option<Place>,
    pub body: Option<Node>,
}

#[derive(Debug, Deserialize)]
pub struct Expression {
    pub form: Form,
    pub place: Option<Place>,
    #[serde(rename = "type")]
    pub of_type: TypeIndex,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Bool(bool),
    /// In decimal.
    Int(String),
    Str(String),
    /// A name is a call with no arguments.
    Call(Call),
    Lambda(Vec<Parameter>, Node),
    Let(Definition, Node),
}

#[derive(Debug, Deserialize)]
pub struct Call {
    pub name: String,
    /// None for a built-in operator.
    pub meaning: Option<Id>,
    pub arguments: Vec<Node>,
}

#[derive(Debug, Deserialize)]
pub struct Parameter {
    pub id: Id,
    pub name: String,
    #[serde(rename = "type")]
    pub of_type: TypeIndex,
}
