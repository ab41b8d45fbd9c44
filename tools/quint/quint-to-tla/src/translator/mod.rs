//! Translates definitions on first use, so that each follows those that it needs.

mod builtins;
mod data;
mod expressions;

use crate::annotations::annotation;
use crate::code::Code;
use crate::facts::Analysis;
use crate::helpers::Checker;
use crate::names::Names;
use crate::scopes::{Scope, Scopes, World};
use anyhow::Result;
use diagnostics::Diagnostic;
use quint::sources::Sources;
use quint::tree::{Call, Definition, Form, Id, Kind, Node, Parameter, Place, Program, TypeIndex};
use std::collections::{BTreeMap, HashSet};

/// One copy of a definition. An action has a second if `init` uses it, in which `x' = e` gives `x` its first value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    world: World,
    id: Id,
    is_initial: bool,
}

/// Where an expression stands.
#[derive(Clone)]
pub struct Context<'a> {
    scope: Scope<'a>,
    is_initial: bool,
    /// A name that the translation itself binds has no id.
    locals: Vec<(Option<Id>, String)>,
}

impl<'a> Context<'a> {
    pub fn new(scope: Scope<'a>, is_initial: bool) -> Self {
        Self { scope, is_initial, locals: Vec::new() }
    }
}

#[derive(Default)]
pub struct Output<'a> {
    /// Each with its name in TLA+.
    pub variables: Vec<(String, &'a Definition)>,
    /// By name. They come before the variables, so their parameters clash with nothing.
    pub helpers: BTreeMap<String, String>,
    pub definitions: Vec<Code<'a>>,
    /// By the name in TLA+.
    pub quint_names: BTreeMap<String, String>,
    pub parameters: BTreeMap<String, Vec<TypeIndex>>,
    /// Those of which something is used.
    pub scopes: Vec<Scope<'a>>,
    done: HashSet<Entity>,
}

pub struct Translator<'a> {
    program: &'a Program,
    sources: &'a Sources,
    checker: Checker,
    analysis: Analysis<'a>,
    pub scopes: Scopes<'a>,
    names: Names,
    /// These outlast `output`, so that on a second pass each local name avoids every global one.
    global_names: BTreeMap<Entity, String>,
    pub output: Output<'a>,
}

impl<'a> Translator<'a> {
    pub fn new(program: &'a Program, sources: &'a Sources, checker: Checker) -> Self {
        let (analysis, scopes) = (Analysis::new(program), Scopes::new(program));
        let (names, global_names, output) = Default::default();
        Self { program, sources, checker, analysis, scopes, names, global_names, output }
    }

    fn error(&self, place: Option<&Place>, message: &str) -> anyhow::Error {
        Diagnostic::into(self.sources.error_at(place, message))
    }

    fn error_at(&self, node: Node, message: &str) -> anyhow::Error {
        self.error(self.program.expressions[node].place.as_ref(), message)
    }

    fn resolve(&mut self, node: Node, call: &Call, scope: Scope<'a>) -> Result<(Scope<'a>, &'a Definition)> {
        let mut found = self.scopes.find(scope, &call.name);
        found.retain(|(_, definition)| Some(definition.id) == call.meaning);
        let Some(&(first, definition)) = found.first() else {
            return Err(
                self.error_at(node, &format!("cannot tell which import brings {}. Import it directly.", call.name))
            );
        };
        if self.analysis.of_definition(definition).is_open && found.iter().any(|(other, _)| other.world != first.world)
        {
            let message = format!("{} comes from two instances. Import one of them with `as`.", call.name);
            return Err(self.error_at(node, &message));
        }
        Ok((first, definition))
    }

    /// Returns its name in TLA+.
    fn global(&mut self, mut scope: Scope<'a>, definition: &'a Definition, is_initial: bool) -> Result<String> {
        let facts = self.analysis.of_definition(definition);
        if !facts.is_open {
            scope.world = World::MAIN;
        } else if !self
            .output
            .scopes
            .iter()
            .any(|each| each.world == scope.world && each.module.name == scope.module.name)
        {
            self.output.scopes.push(scope);
        }
        let entity = Entity { world: scope.world, id: definition.id, is_initial: is_initial && facts.assigns };
        let own_name = self.scopes.qualified(scope.world, &definition.name);
        let name = self.global_names.entry(entity).or_insert_with(|| self.names.free(&own_name, |_| false)).clone();
        self.names.globals.insert(name.clone());
        if !self.output.done.insert(entity) {
            return Ok(name);
        }
        self.output.quint_names.insert(name.clone(), own_name);
        match (definition.kind, definition.body) {
            (Kind::Var, _) => self.output.variables.push((name.clone(), definition)),
            (_, Some(body)) => self.define(&name, definition, body, Context::new(scope, entity.is_initial))?,
            (_, None) => self.constant(&name, scope, definition)?,
        }
        Ok(name)
    }

    fn constant(&mut self, name: &str, scope: Scope<'a>, definition: &'a Definition) -> Result<()> {
        if let Some((around, value)) = self.scopes.value_of(scope.world, definition.id) {
            return self.define(name, definition, value, Context::new(around, false));
        }
        // An instance with `*` takes the rest from the module around it.
        let around = self.scopes.around(scope.world).map(|around| self.scopes.find(around, &definition.name));
        match around.unwrap_or_default().into_iter().find(|(other, _)| other.world != scope.world) {
            Some((around, same)) => {
                let same = self.global(around, same, false)?;
                self.output.definitions.push(Code::plain(format!("{name} == {same}")));
                Ok(())
            }
            None => {
                let advice = "Give it one in `constants`, or set `main` to a module that makes an instance.";
                Err(self.error(
                    definition.place.as_ref(),
                    &format!("the constant {} has no value. {advice}", definition.name),
                ))
            }
        }
    }

    pub fn define(&mut self, name: &str, definition: &'a Definition, body: Node, context: Context<'a>) -> Result<()> {
        let code = self.definition(name, body, &context)?.marked(definition.place.as_ref(), definition.of_type);
        let types = self.parameters_of(body).0.iter().map(|each| each.of_type).collect();
        self.output.parameters.insert(name.to_owned(), types);
        self.output.definitions.push(Code::filled("$0$1", &[Code::plain(self.annotation(definition.of_type)), code]));
        Ok(())
    }

    pub fn assume(&mut self, scope: Scope<'a>, assumption: &'a Definition, body: Node) -> Result<()> {
        let code = Code::filled("ASSUME $0", &[self.value(body, &Context::new(scope, false))?]);
        self.output.definitions.push(code.marked(assumption.place.as_ref(), assumption.of_type));
        Ok(())
    }

    /// A line that comes before a declaration, or nothing.
    pub fn annotation(&self, of_type: TypeIndex) -> String {
        let text = annotation(&self.program.types[of_type]).filter(|_| self.checker == Checker::Apalache);
        text.map(|text| format!("\\* @type: {text};\n")).unwrap_or_default()
    }

    fn parameters_of(&self, body: Node) -> (&'a [Parameter], Node) {
        match &self.program.expressions[body].form {
            Form::Lambda(parameters, body) => (parameters, *body),
            _ => (&[], body),
        }
    }

    /// The name in TLA+ of the definition that `body` merely names, if it is one.
    pub fn named_definition(&mut self, body: Node, context: &Context<'a>) -> Result<Option<String>> {
        match &self.program.expressions[body].form {
            Form::Call(call) if call.meaning.is_some() && call.arguments.is_empty() => {
                let (scope, definition) = self.resolve(body, call, context.scope)?;
                let name = self.global(scope, definition, context.is_initial)?;
                Ok((definition.kind == Kind::Def).then_some(name))
            }
            _ => Ok(None),
        }
    }
}
