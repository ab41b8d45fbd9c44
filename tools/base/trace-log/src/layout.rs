//! Where a log's events have their fields, and which actions their names stand for.

use crate::json;
use crate::order::Order;
use anyhow::{Result, bail};
use diagnostics::text::did_you_mean;
use model_values::value::Value;
use regex::Regex;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Action,
    Args,
    State,
    Before,
    Actor,
    Source,
    Timestamp,
    Start,
    End,
    Id,
    Predecessors,
    Clock,
}

const NAMES: [&str; 12] = [
    "action",
    "args",
    "state",
    "before",
    "actor",
    "source",
    "timestamp",
    "start",
    "end",
    "id",
    "predecessors",
    "clock",
];

pub enum Argument {
    /// `_`
    Any,
    Literal(Value),
    Field(String),
}

/// An entry of `events`.
pub struct Call {
    pub action: String,
    /// Without any, they are where `args` is.
    pub arguments: Option<Vec<Argument>>,
}

impl Call {
    fn parse(text: &str) -> Option<Self> {
        let Some((action, list)) = text.trim().split_once('(') else {
            return Some(Self { action: text.trim().to_owned(), arguments: None })
                .filter(|call| !call.action.is_empty());
        };
        let list = list.strip_suffix(')')?;
        let item = Regex::new(r#"^\s*("(?:[^"\\]|\\.)*"|[^,"]*[^,"\s])\s*(?:,|$)"#).ok()?;
        let (mut arguments, mut rest) = (Vec::new(), list.trim());
        while !rest.is_empty() {
            let groups = item.captures(rest)?;
            arguments.push(match &groups[1] {
                "_" => Argument::Any,
                flag @ ("TRUE" | "FALSE") => Argument::Literal(Value::Bool(flag == "TRUE")),
                text => json::parse(text).map_or_else(|| Argument::Field(text.to_owned()), Argument::Literal),
            });
            rest = &rest[groups[0].len()..];
        }
        Some(Self { action: action.trim().to_owned(), arguments: Some(arguments) })
    }
}

/// An entry of `fields` for one variable, such as `"state.term[node]": "term"`.
pub struct Variable {
    pub is_before: bool,
    pub name: String,
    /// The paths of the keys that lead to the entry.
    pub keys: Vec<String>,
    pub path: String,
}

impl Variable {
    fn parse(key: &str, path: &str) -> Option<Self> {
        let (section @ ("state" | "before"), rest) = key.split_once('.')? else { return None };
        let mut parts = rest.split('[');
        let name = parts.next().filter(|name| !name.is_empty())?.to_owned();
        let keys = parts.map(|key| Some(key.strip_suffix(']')?.trim().to_owned())).collect::<Option<_>>()?;
        Some(Self { is_before: section == "before", name, keys, path: path.to_owned() })
    }
}

pub struct Layout {
    paths: [String; NAMES.len()],
    pub variables: Vec<Variable>,
    pub calls: BTreeMap<String, Call>,
}

impl Layout {
    pub fn new(fields: &BTreeMap<String, String>, events: &BTreeMap<String, String>) -> Result<Self> {
        let (mut variables, mut calls) = (Vec::new(), BTreeMap::new());
        for (key, path) in fields.iter().filter(|(key, _)| !NAMES.contains(&key.as_str())) {
            let Some(variable) = Variable::parse(key, path) else {
                let (names, hint) = (NAMES.join(", "), did_you_mean(key, NAMES));
                bail!(
                    "`fields` has the key `{key}`, but takes only: {names}, state.VARIABLE and state.VARIABLE[FIELD].{hint}"
                );
            };
            variables.push(variable);
        }
        for (name, text) in events {
            let Some(call) = Call::parse(text) else {
                bail!(
                    "`events` gives `{text}` for {name}, but must give an action, or a call such as `Take(worker, job.size)`"
                );
            };
            calls.insert(name.clone(), call);
        }
        Ok(Self { paths: NAMES.map(|name| fields.get(name).map_or(name, |path| path).to_owned()), variables, calls })
    }

    pub fn get<'a>(&self, event: &'a Value, field: Field) -> Option<&'a Value> {
        json::at(event, self.path(field))
    }

    pub fn path(&self, field: Field) -> &str {
        &self.paths[field as usize]
    }

    pub fn is_moved(&self, field: Field) -> bool {
        self.path(field) != NAMES[field as usize]
    }
}

/// The fields that put events in this order.
pub fn fields_of(order: Order) -> &'static [Field] {
    match order {
        Order::File => &[],
        Order::Timestamp => &[Field::Timestamp],
        Order::Interval => &[Field::Start, Field::End],
        Order::Causal => &[Field::Id, Field::Predecessors, Field::Clock],
    }
}
