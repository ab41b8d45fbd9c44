//! What an expression may do, through all that it calls.

use quint::tree::{Definition, Form, Id, Kind, Node, Program};
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub assigns: bool,
    /// It has an `or` or an `exists`. In an action, TLC would follow each way through those, and not stop at the first.
    pub branches: bool,
    /// It reads a constant or a variable, so each instance has its own.
    pub is_open: bool,
    pub is_temporal: bool,
}

/// These speak of an action, and do not take it.
pub const ABOUT_ACTIONS: [&str; 8] =
    ["always", "enabled", "eventually", "leadsTo", "mustChange", "orKeep", "strongFair", "weakFair"];

impl Facts {
    fn and(self, other: Self) -> Self {
        Self {
            assigns: self.assigns || other.assigns,
            branches: self.branches || other.branches,
            is_open: self.is_open || other.is_open,
            is_temporal: self.is_temporal || other.is_temporal,
        }
    }
}

pub struct Analysis<'a> {
    program: &'a Program,
    /// Local ones too.
    definitions: HashMap<Id, &'a Definition>,
    known: Vec<Option<Facts>>,
}

impl<'a> Analysis<'a> {
    pub fn new(program: &'a Program) -> Self {
        let locals = program
            .expressions
            .iter()
            .filter_map(|each| if let Form::Let(local, _) = &each.form { Some(local) } else { None });
        let all = program.modules.iter().flat_map(|module| &module.definitions).chain(locals);
        Self {
            program,
            definitions: all.map(|each| (each.id, each)).collect(),
            known: vec![None; program.expressions.len()],
        }
    }

    pub fn of_definition(&mut self, definition: &Definition) -> Facts {
        let own = Facts { is_open: matches!(definition.kind, Kind::Var | Kind::Const), ..Facts::default() };
        definition.body.map_or(own, |body| own.and(self.of(body)))
    }

    /// None for a parameter.
    pub fn definition(&self, id: Id) -> Option<&'a Definition> {
        self.definitions.get(&id).copied()
    }

    pub fn of(&mut self, node: Node) -> Facts {
        if let Some(facts) = self.known[node] {
            return facts;
        }
        let facts = match &self.program.expressions[node].form {
            Form::Bool(_) | Form::Int(_) | Form::Str(_) => Facts::default(),
            Form::Lambda(_, body) => self.of(*body),
            Form::Let(local, body) => Facts { assigns: false, ..self.of_definition(local) }.and(self.of(*body)),
            Form::Call(call) => {
                let is_about_actions = call.meaning.is_none() && ABOUT_ACTIONS.contains(&&*call.name);
                let own = match call.meaning {
                    Some(id) => self.definition(id).map(|each| self.of_definition(each)).unwrap_or_default(),
                    None => Facts {
                        assigns: call.name == "assign",
                        branches: ["or", "exists"].contains(&&*call.name),
                        is_open: false,
                        is_temporal: is_about_actions && call.name != "enabled",
                    },
                };
                let all = call.arguments.iter().fold(own, |facts, argument| facts.and(self.of(*argument)));
                Facts { assigns: all.assigns && !is_about_actions, ..all }
            }
        };
        self.known[node] = Some(facts);
        facts
    }
}
