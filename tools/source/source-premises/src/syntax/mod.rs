//! The front end for Rust, Go and Java. It has no types, so it goes by names, and must account for each of them:
//! wherever a name of the premise occurs and the lowering did not say what it means, the premise is undecided.

mod calls;
mod control;
mod flow;
mod go;
mod java;
mod program;
mod rust;
mod rust_guards;
mod subject;

use crate::Task;
use crate::graph::{Finding, Lowered};
use crate::premise::Rule;
use flow::Flow;
use link_table::Language;
use program::{FUNCTIONS, Syntax};
pub use program::{File, Program, parse};
use std::collections::HashSet;
use subject::Subject;

pub fn lower<'a>(program: &'a Program<'a>, task: &'a Task<'a>) -> Lowered {
    let mut lowered = Lowered::default();
    let subject = match Subject::find(program, task) {
        Ok(subject) => subject,
        Err(cause) => {
            lowered.findings.push(Finding::unsupported(task.source.node.location.clone(), cause));
            return lowered;
        }
    };
    let watched = watched(program, &subject);
    let mut functions = Vec::from_iter(subject.function);
    for function in watched.iter().filter_map(|(name, _)| program.function_of(*name)) {
        if !functions.contains(&function) {
            functions.push(function);
        }
    }
    let mut understood = HashSet::new();
    for function in functions {
        let flow = Flow::lower_function(program, &subject, function);
        understood.extend(flow.understood);
        lowered.findings.extend(flow.findings);
        lowered.graphs.push(flow.graph);
    }
    if lowered.findings.is_empty() {
        let unknown = watched.iter().filter(|(name, _)| !understood.contains(&name.id()));
        lowered.findings.extend(unknown.map(|(name, cause)| {
            Finding::unsupported(name.location(), format!("`{}` {}", name.name(), cause.unwrap_or(misuse(*name))))
        }));
    }
    lowered
}

fn misuse(name: Syntax<'_>) -> &'static str {
    let within = |kinds| name.ancestors().any(|each| each.is(kinds));
    match () {
        () if within("token_tree") => "is used inside a macro",
        () if within("closure_expression async_block func_literal lambda_expression") => "is used inside a closure",
        () if within("go_statement") => "is used in another goroutine",
        () => "is used other than directly on the method's own receiver, so it may be an alias or be replaced",
    }
}

/// The occurrences that the lowering must account for, some with the reason why it cannot.
fn watched<'a>(program: &Program<'a>, subject: &Subject<'a>) -> Vec<(Syntax<'a>, Option<&'static str>)> {
    let inside: HashSet<_> = subject.function.into_iter().flat_map(Syntax::names).map(Syntax::id).collect();
    let is_inside = |name: &Syntax<'a>| inside.contains(&name.id());
    let uses = |name: &str| program.occurrences(name).iter().copied().filter(|each| !is_declaration(*each));
    let fields = [subject.storage].into_iter().chain(subject.field.map(|field| field.name));
    let mut names: Vec<_> = fields.flat_map(uses).filter(|name| may_be_field(program.language, *name)).collect();
    if let Rule::GuardedEffect { .. } = subject.rule {
        names.retain(is_inside);
    }
    names.extend(subject.premise.requires_guard.iter().flat_map(|name| uses(name)));
    let uses_inside =
        |name: &str| program.occurrences(name).iter().copied().filter(is_inside).filter(|each| !is_declaration(*each));
    names.extend([subject.gate(), subject.effect()].into_iter().flat_map(uses_inside));
    let mut watched: Vec<_> = names.into_iter().map(|name| (name, None)).collect();
    if let Rule::GuardedEffect { .. } = subject.rule {
        let mut callers = vec![subject.effect()];
        for next in 0.. {
            let Some(callee) = callers.get(next).copied() else { break };
            let outside = program.occurrences(callee).iter().filter(|name| !is_inside(name));
            for caller in outside.filter_map(|name| program.function_of(*name)) {
                if !callers.contains(&caller.text_of("name")) {
                    callers.push(caller.text_of("name"));
                }
            }
        }
        let indirect = callers[1..].iter().flat_map(|name| uses_inside(name));
        watched.extend(indirect.map(|name| (name, Some("may run the effect, and calls are not followed"))));
        if callers[1..].contains(&subject.gate()) {
            watched.extend(subject.function.map(|function| (function.get("name").unwrap_or(function), Some(GATE))));
        }
    }
    watched
}

const GATE: &str = "asks a gate that may itself run the effect";

fn is_declaration(name: Syntax<'_>) -> bool {
    let is_field = |parent: Syntax<'_>| parent.is("field_declaration");
    name.fills(FUNCTIONS, "name")
        || name.fills("function_signature_item method_elem", "name")
        || name.fills("field_initializer", "field")
        || name.parent().is_some_and(is_field)
        || (name.fills("variable_declarator", "name") && name.ancestors().nth(1).is_some_and(is_field))
}

fn may_be_field(language: Language, name: Syntax<'_>) -> bool {
    let parent_is = |kinds| name.parent().is_some_and(|parent| parent.is(kinds));
    let call = name.ancestors().find(|each| each.is("method_invocation call_expression"));
    match language {
        Language::Java => {
            let makes_condition = |call: Syntax<'_>| call.text_of("name") == "newCondition";
            !name.fills("method_invocation", "name")
                && !parent_is("scoped_identifier")
                && !call.is_some_and(|call| makes_condition(call) && call.get("object") == Some(name))
        }
        Language::Go => {
            let makes_condition = |call: Syntax<'_>| call.text_of("function") == "sync.NewCond";
            name.is("field_identifier") && !call.is_some_and(makes_condition)
        }
        _ if name.is("identifier") => parent_is("token_tree token_repetition"),
        _ => !name.parent().is_some_and(|access| access.fills("call_expression", "function")),
    }
}
