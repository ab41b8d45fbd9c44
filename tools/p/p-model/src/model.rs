//! A model's declarations and types.

use diagnostics::Location;
use serde::Deserialize;
use verdicts::result::Input;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// That of an event without a payload.
    Null,
    Any,
    Bool,
    Int,
    Float,
    String,
    Machine,
    Event,
    Enum(Vec<(String, i64)>),
    Seq(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Record(Vec<(String, Type)>),
    Foreign(String),
}

#[derive(Debug, Deserialize)]
pub struct Declaration {
    pub name: String,
    pub location: Location,
}

#[derive(Debug, Deserialize)]
pub struct Test {
    pub name: String,
    pub location: Location,
    /// What P runs: its own name or, if it has parameters, one name for each choice of them.
    pub instances: Vec<String>,
}

/// A machine or a spec.
#[derive(Debug, Deserialize)]
pub struct Machine {
    pub name: String,
    pub location: Location,
    pub last_line: u32,
    pub is_spec: bool,
    pub fields: Vec<(String, Type)>,
    pub states: Vec<Declaration>,
    pub observes: Vec<String>,
    /// The `param`s that a spec reads.
    pub params: Vec<String>,
}

impl Machine {
    pub fn location_of_state(&self, name: &str) -> Option<Location> {
        self.states.iter().find(|state| state.name == name).map(|state| state.location.clone())
    }
}

#[derive(Debug, Deserialize)]
pub struct Model {
    pub p_version: String,
    pub sources: Vec<Input>,
    pub tests: Vec<Test>,
    pub machines: Vec<Machine>,
    pub events: Vec<(String, Type)>,
    pub params: Vec<(String, Type)>,
}

impl Model {
    /// It also takes the name of an instance, such as `Client(3)`.
    pub fn machine(&self, name: &str) -> Option<&Machine> {
        self.machines.iter().find(|machine| machine.name == declared_name(name))
    }

    pub fn payload_of(&self, event: &str) -> Option<&Type> {
        self.events.iter().find(|(name, _)| name == event).map(|(_, payload)| payload)
    }
}

/// `Client` for `Client(3)`.
pub fn declared_name(instance: &str) -> &str {
    instance.split_once('(').map_or(instance, |(name, _)| name)
}
