//! The module and the cfg for a target's goals.

use crate::code::Code;
use crate::helpers::Checker;
use crate::origin;
use crate::scopes::{Scope, World};
use crate::translator::{Context, Translator};
use anyhow::{Context as _, Result, ensure};
use quint::bridge::Subject;
use quint::sources::Sources;
use quint::tree::{Goal, Kind, Program, Role};

pub struct Options<'a> {
    /// The name of the TLA+ module.
    pub name: &'a str,
    pub checker: Checker,
    /// Whether to leave out line numbers, so that the bytes stay the same when lines come and go.
    pub ignores_layout: bool,
}

pub struct Translated {
    pub module: String,
    pub config: String,
}

pub fn translate(program: &Program, sources: &Sources, subject: &Subject, options: &Options<'_>) -> Result<Translated> {
    let mut translator = Translator::new(program, sources, options.checker);
    let module = translator.scopes.module(&program.main).context("Quint lost the main module")?;
    let main = Scope { world: World::MAIN, module };
    // The first pass only finds the global names.
    goals(&mut translator, program, main)?;
    translator.output = Default::default();
    let config = goals(&mut translator, program, main)?;
    ensure!(
        !translator.output.variables.is_empty(),
        "`init` and `step` use no variable, so there is no state to check."
    );

    let variants = if options.checker == Checker::Apalache { ", Variants" } else { "" };
    let header =
        format!("---- MODULE {} ----\nEXTENDS Integers, Sequences, FiniteSets, TLC, Apalache{variants}", options.name);
    let mut lines = vec![Code::plain(header)];
    if options.checker == Checker::Tlc {
        // TLC compares fields in the order in which it first met their names, and contents of two types do not compare.
        lines.push(Code::plain("q_tag_comes_first == [tag |-> 0, value |-> 0]"));
    }
    lines.extend(translator.output.helpers.values().map(Code::plain));
    for (name, variable) in &translator.output.variables {
        let (annotation, name) = (translator.annotation(variable.of_type), Code::plain(name));
        let name = name.marked(variable.place.as_ref(), variable.of_type);
        lines.push(Code::filled("VARIABLE\n$0$1", &[Code::plain(annotation), name]));
    }
    lines.append(&mut translator.output.definitions);
    lines.push(Code::plain("===="));
    let code = Code::joined(&lines, "\n");
    let origin = origin::of(&code, &translator.output, program, sources, subject, options.ignores_layout);
    Ok(Translated { module: code.text + &origin.as_trailer(), config })
}

/// Translates the goals and the assumptions that bear on them, and returns the cfg.
fn goals<'a>(translator: &mut Translator<'a>, program: &'a Program, main: Scope<'a>) -> Result<String> {
    translator.output.scopes.push(main);
    let mut config = String::new();
    // The actions of `step` go first, so that they keep their names if `init` uses them too.
    let (steps, others): (Vec<_>, Vec<_>) = program.goals.iter().partition(|goal| goal.role == Role::Step);
    for goal in steps.into_iter().chain(others) {
        let name = define(translator, program, main, goal)?;
        config += &match goal.role {
            Role::Init => format!("INIT {name}\n"),
            Role::Step => format!("NEXT {name}\n"),
            Role::Invariant => format!("INVARIANT {name}\n"),
            Role::Property => format!("PROPERTY {name}\n"),
            Role::Witness | Role::Inductive | Role::Definition => String::new(),
        };
    }
    let mut next = 0;
    while let Some(&scope) = translator.output.scopes.get(next) {
        for assumption in scope.module.definitions.iter().filter(|each| each.kind == Kind::Assume) {
            translator.assume(scope, assumption, assumption.body.context("an assumption has no body")?)?;
        }
        next += 1;
    }
    Ok(config)
}

/// The rules name witnesses and the inductive invariant by their numbers, since a cfg has no place for them.
fn define<'a>(translator: &mut Translator<'a>, program: &'a Program, main: Scope<'a>, goal: &Goal) -> Result<String> {
    let definition = main.module.definitions.iter().find(|each| each.id == goal.id).context("Quint lost a goal")?;
    let (body, context) = (definition.body.context("a goal has no body")?, Context::new(main, goal.role == Role::Init));
    match (goal.role, translator.named_definition(body, &context)?) {
        (Role::Init | Role::Step | Role::Definition, Some(name)) => return Ok(name),
        (Role::Invariant | Role::Property, Some(name)) if name == goal.text => return Ok(name),
        _ => {}
    }
    let number =
        program.goals.iter().filter(|each| each.role == goal.role).take_while(|each| each.id != goal.id).count();
    let name = format!("q_{:?}_{}", goal.role, number + 1).to_lowercase();
    translator.define(&name, definition, body, context)?;
    translator.output.quint_names.insert(name.clone(), goal.text.clone());
    Ok(name)
}
