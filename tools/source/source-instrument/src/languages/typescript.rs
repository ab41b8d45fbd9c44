//! TypeScript: a fault is an exception, or a generator's early end. One thread runs all the code, so there is no lock.

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Spelling, Stability};
use crate::dialect::{emit, require, require_mentioned, require_no_hook_before};
use crate::edits::Edits;
use crate::operand;
use crate::plan::{Event, State};
use link_table::annotation::{Point, ValueType};

pub struct Typescript;

static SPELLING: Spelling = Spelling {
    // An import would be spelt differently for each module system and bundler, and would turn a script into a module.
    recorder: "(globalThis as any).formalRecorder.",
    capitalizes: false,
    borrow: "",
    wide: "",
    escape: |character| format!("\\u{{{:x}}}", u32::from(character)),
    booleans: ["false", "true"],
    call_variable: "formalCall",
    declare: ("; const ", "="),
    functions: "function_declaration function_expression generator_function generator_function_declaration \
                method_definition arrow_function class_static_block",
    statement_lists: "statement_block switch_case switch_default program",
    preamble: "",
};

const DECLARATIONS: &str = "lexical_declaration variable_declaration";
const NAMES: &str = "identifier this shorthand_property_identifier_pattern";

fn has_own(statement: Code<'_>, kinds: &str) -> bool {
    statement.descendants_outside(SPELLING.functions).any(|each| each.is(kinds))
}

fn calls_super(statement: Code<'_>) -> bool {
    statement.first_child().and_then(|call| call.field("function")).is_some_and(|function| function.is("super"))
}

/// The one variable of a declaration, and its value.
fn only_variable(declaration: Code<'_>) -> Option<(Code<'_>, Code<'_>)> {
    let [variable] = declaration.children()[..] else { return None };
    Some((variable, variable.field("value")?))
}

/// A value from which a pattern takes what its variables already hold. That is the pattern without its defaults.
fn put_together(pattern: Code<'_>) -> String {
    match pattern.field("left").filter(|_| pattern.is("assignment_pattern object_assignment_pattern")) {
        Some(variable) => put_together(variable),
        None if pattern.is("object_pattern array_pattern pair_pattern rest_pattern") => {
            pattern.parts().into_iter().map(put_together).collect()
        }
        None => pattern.text().to_owned(),
    }
}

/// Whether `this` is an object of the class that declares `field`, or of one that may inherit it.
fn has_this(statement: Code<'_>, field: Code<'_>) -> bool {
    let binds_this = |each: &Code<'_>| {
        (each.is(SPELLING.functions) && !each.is("arrow_function")) || each.is("public_field_definition")
    };
    let member = statement.ancestors().find(binds_this).filter(|member| member.part("static").is_none());
    member.and_then(Code::parent).filter(|body| body.is("class_body")).is_some_and(|body| {
        let heritage = body.parent().and_then(|class| class.part("class_heritage"));
        field.enclosing("class_body") == Some(body) || heritage.is_some_and(|it| it.part("extends_clause").is_some())
    })
}

/// Whether a function or a block around the statement may declare `name`.
fn may_hide(statement: Code<'_>, name: &str) -> bool {
    let outermost = statement.ancestors().filter(|each| !each.is("program")).last();
    let declared = outermost.into_iter().flat_map(Code::descendants).filter_map(|each| match each {
        _ if each.is("variable_declarator") => each.field("name"),
        _ if each.is("required_parameter optional_parameter") => each.field("pattern"),
        _ if each.is("for_in_statement") => each.field("left"),
        _ => each.field("parameter"),
    });
    declared.flat_map(Code::descendants).any(|each| each.is(NAMES) && each.text() == name)
}

impl Dialect for Typescript {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn is_resource(&self, _statement: Code<'_>, _has_cleanup: bool) -> bool {
        false
    }

    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()> {
        require(!self.is_preamble(statement), "a directive does not run")?;
        let is_using = has_own(statement, "using") && statement.is("expression_statement");
        require(
            !is_using || point < Point::Fault,
            "the release of a `using` cannot be seen. Bind a statement in its dispose method.",
        )?;
        let is_simple = statement.is("expression_statement") || statement.is(DECLARATIONS);
        match point {
            Point::Invoke | Point::Fault if calls_super(statement) => Err("nothing may come before `super`".into()),
            Point::Invoke => Ok(()),
            Point::Fault if statement.is("return_statement") => {
                require(!has_own(statement, "yield_expression"), "give the `yield` a statement of its own")
            }
            Point::Fault if statement.is(DECLARATIONS) => {
                let is_plain = only_variable(statement).is_some_and(|(variable, _)| {
                    let sign = variable.part("=");
                    sign.is_some_and(|sign| sign.line() == statement.line())
                });
                require(is_plain, "a declaration that may fault has one name or pattern, with `=` on its first line")
            }
            Point::Fault => require(is_simple, "only an expression, a declaration or a `return` can fault here"),
            _ => require(is_simple, "only an expression statement or a declaration has an end to observe"),
        }
    }

    fn stability(&self, place: Place<'_>, path: &[&str], cast: Option<&str>) -> Checked<Stability> {
        require(cast.is_none() && !path.concat().contains(':'), "this is not TypeScript")?;
        if path[0] != "this" {
            require_mentioned(place, path[0], NAMES)?;
        }
        Ok(Stability::Fixed)
    }

    fn held(&self, _place: Place<'_>) -> Vec<String> {
        Vec::new()
    }

    /// It names the object that has the fields.
    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String> {
        let path = operand::path(guard).ok_or(format!("the guard `{guard}` is not a variable or a field"))?;
        self.stability(place, &path, None).map(|_| path.join("."))
    }

    fn field_type(&self, declared: &str) -> FieldType {
        match declared {
            "number" | "bigint" => FieldType::Known(ValueType::Int),
            "boolean" => FieldType::Known(ValueType::Bool),
            "string" => FieldType::Known(ValueType::String),
            _ => FieldType::Unknown,
        }
    }

    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation> {
        require_no_hook_before(event)?;
        let (name, id, statement) = (&state.field.name, state.id, place.statement);
        if field.is("variable_declarator") {
            require(field.root() == statement.root(), &format!("{id} is a variable of another module"))?;
            require(!may_hide(statement, name), &format!("a local `{name}` may hide {id}"))?;
            return Ok(Observation { value: name.clone(), guard: "globalThis".to_owned() });
        }
        let class = field.enclosing("class_body").and_then(Code::parent).and_then(|class| class.field("name"));
        let owner = match event.guard.or(state.guard) {
            Some(guard) => self.guard(place, guard)?,
            None if let Some(class) = class.filter(|_| field.part("static").is_some()) => class.text().to_owned(),
            None if has_this(statement, field) => "this".to_owned(),
            None => return Err(format!("`this` does not have {id} here. Name the object that does, as the `guard`.")),
        };
        Ok(Observation { value: format!("{owner}.{name}"), guard: owner })
    }

    /// A directive, such as `"use strict"`.
    fn is_preamble(&self, statement: Code<'_>) -> bool {
        let is_text = |each: Code<'_>| each.is("expression_statement") && each.part("string").is_some();
        is_text(statement) && statement.earlier().into_iter().all(is_text)
    }

    /// All that is added begins with `;`, since the code before it may have left that out.
    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
        let (id, fault) = (statement.start(), emit(&events.fault, "emit"));
        let (mut open, mut close) = (emit(&events.before, "emit"), String::new());
        if !fault.is_empty() && statement.is("return_statement") {
            open += " try {";
            close = format!(" }} catch (formalFault) {{{fault} throw formalFault; }}");
        } else if !fault.is_empty() {
            // Unlike `catch`, `finally` sees a generator's `return`, and leaves an uncaught error where it was thrown.
            open += &format!(" let formalEnded{id} = false; try {{");
            close = format!(" formalEnded{id} = true; }} finally {{ if (!formalEnded{id}) {{{fault} }} }}");
            if let Some((variable, _)) = only_variable(statement).filter(|_| statement.is(DECLARATIONS)) {
                // The `try` would hide the variable, so it is declared afterwards.
                let sign = variable.part("=").ok_or("this declaration is not whole")?.start();
                let (head, declared) = (&statement.text()[..sign - id], variable.field_text("type"));
                edits.replace(id..sign, format!("var formalValue{id}{declared} "));
                let declaration = format!(" {head}= formalValue{id};");
                if let Some(pattern) = variable.field("name").filter(|name| !name.is("identifier")) {
                    // Taking the value apart may fault too, or run its getters, so that happens once, in the `try`.
                    let parts = put_together(pattern);
                    close = format!(" {{{declaration} formalValue{id} = {parts} as any; }}{close}");
                }
                close += &declaration;
            }
        }
        close += &emit(&events.after, "emit");
        if !open.is_empty() {
            edits.before(statement.bytes(), format!(";{open} "));
        }
        if !close.is_empty() {
            let is_ended = statement.parts().last().is_some_and(|last| last.text() == ";");
            edits.after(statement.token_bytes(), format!("{}{close}", if is_ended { "" } else { ";" }));
        }
        Ok(())
    }
}
