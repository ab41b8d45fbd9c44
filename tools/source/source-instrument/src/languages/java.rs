//! Java: a fault is an exception, and a resource is a `try` with one.

use super::java_names::{self, TYPE_BODIES, has_modifier};
use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Spelling, Stability};
use crate::dialect::{emit, require, required_guard};
use crate::edits::Edits;
use crate::locks::Locking;
use crate::operand;
use crate::plan::{Event, State};
use link_table::annotation::{Point, ValueType};

pub struct Java;

static SPELLING: Spelling = Spelling {
    recorder: "rules_formal.Recorder.",
    capitalizes: false,
    borrow: "",
    wide: "L",
    // A `\u` escape is read before the tokens are, so one for a line end would end the string.
    escape: |character| match character {
        '\0'..='\x7f' => format!("\\{:03o}", u32::from(character)),
        _ => character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    },
    booleans: ["false", "true"],
    call_variable: "formalCall",
    declare: ("final var ", "="),
    functions: "method_declaration constructor_declaration compact_constructor_declaration lambda_expression \
                static_initializer class_body",
    statement_lists: "block constructor_body switch_block_statement_group",
    preamble: "explicit_constructor_invocation",
};

static LOCKING: Locking = Locking {
    spelling: &SPELLING,
    method_call: |call| Some((call.field("object").filter(|_| call.is("method_invocation"))?, call.field_text("name"))),
    acquire: "lock lockInterruptibly",
    attempt: "tryLock",
    release: "unlock",
};

/// What a `synchronized` statement locks.
fn monitor(statement: Code<'_>) -> Option<Code<'_>> {
    statement.part("parenthesized_expression").filter(|_| statement.is("synchronized_statement"))?.first_child()
}

impl Java {
    /// One spelling for each lock that always is the same object.
    fn lock_name(&self, place: Place<'_>, expression: &str) -> Option<String> {
        match operand::path(expression)?[..] {
            ["this"] => Some("this".into()),
            [owner, "class"] => Some(format!("{owner}.class")),
            [first, ..] if self.local(place, first).is_some() => None,
            ref path => {
                let field = java_names::field(place, path).filter(|field| field.is_final)?;
                Some(field.qualified(path.last()?))
            }
        }
    }
}

impl Dialect for Java {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn is_resource(&self, statement: Code<'_>, _has_cleanup: bool) -> bool {
        statement.is("try_with_resources_statement")
    }

    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()> {
        require(!statement.is(SPELLING.preamble), "nothing may be put around a call of another constructor")?;
        match point {
            Point::Invoke => Ok(()),
            Point::Fault => require(
                statement.is("expression_statement"),
                "only an expression statement or a `try` with a resource can fault here",
            ),
            _ => require(
                statement.is("expression_statement local_variable_declaration"),
                "only an expression statement or a declaration has an end to observe",
            ),
        }
    }

    fn scope_of<'a>(&self, identifier: Code<'a>) -> Option<Code<'a>> {
        java_names::scope_of(identifier)
    }

    fn stability(&self, place: Place<'_>, path: &[&str], cast: Option<&str>) -> Checked<Stability> {
        require(cast.is_none(), "this is not Java")?;
        if path == ["this"] || self.local(place, path[0]).is_some() {
            let cause =
                format!("`{}` reads a field of another object. Name a local or one of its own.", path.join("."));
            return require(path.len() == 1, &cause).map(|()| Stability::Fixed);
        }
        let missing =
            || format!("`{}` is no local, no field of an enclosing class and no static field", path.join("."));
        let field = java_names::field(place, path).ok_or_else(missing)?;
        Ok(if field.is_final { Stability::Fixed } else { Stability::Shared })
    }

    fn held(&self, place: Place<'_>) -> Vec<String> {
        let mut locks = LOCKING.held(place.statement);
        let outer = place.statement.ancestors().take_while(|each| !each.is(SPELLING.functions));
        locks.extend(outer.filter_map(monitor));
        let name = |lock: Code<'_>| self.lock_name(place, &lock.compact()).unwrap_or(format!("({})", lock.compact()));
        let mut held: Vec<_> = locks.into_iter().map(name).collect();
        if let Some(method) =
            place.statement.enclosing(SPELLING.functions).filter(|it| has_modifier(*it, "synchronized"))
        {
            let class = format!("{}.class", java_names::owner(method));
            held.push(if has_modifier(method, "static") { class } else { "this".into() });
        }
        held
    }

    fn is_left_to_the_run(&self, place: Place<'_>, guard: &str) -> bool {
        let (Some(name), Some(method)) = (self.lock_name(place, guard), LOCKING.outermost_function(place.statement))
        else {
            return false;
        };
        let is_lock = |lock: Code<'_>| self.lock_name(place, &lock.compact()).as_ref() == Some(&name);
        let mut monitors = method.descendants().filter_map(monitor);
        let lacks_this = has_modifier(method, "static") && name.split('.').any(|part| part == "this");
        !lacks_this
            && !self.held(place).contains(&name)
            && !monitors.any(is_lock)
            && LOCKING.may_be_callers(place.statement, is_lock)
    }

    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String> {
        let name = self.lock_name(place, guard);
        let name = name.ok_or(format!("the guard `{guard}` is not `this`, a class literal or a final field"))?;
        let advice =
            "it must be synchronized on, or locked and not yet unlocked, in this method or lambda, or in its caller";
        let is_held = self.held(place).contains(&name) || self.is_left_to_the_run(place, guard);
        require(is_held, &format!("`{guard}` is not certainly held here: {advice}"))?;
        Ok(name)
    }

    fn field_type(&self, declared: &str) -> FieldType {
        match declared.trim_start_matches("java.lang.") {
            "byte" | "short" | "int" | "long" | "Byte" | "Short" | "Integer" | "Long" => {
                FieldType::Known(ValueType::Int)
            }
            "boolean" | "Boolean" => FieldType::Known(ValueType::Bool),
            "String" => FieldType::Known(ValueType::String),
            "float" | "double" | "Float" | "Double" => FieldType::Unsupported,
            other if other.contains("Atomic") || other.ends_with("Adder") => FieldType::Unsupported,
            other if other.contains(['<', '[']) => FieldType::Compound,
            _ => FieldType::Unknown,
        }
    }

    /// Its `argument` gives an enum's ordinal.
    fn parameter_method(&self) -> &'static str {
        "parameter"
    }

    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation> {
        let is_own = field.enclosing(TYPE_BODIES) == place.statement.enclosing(TYPE_BODIES);
        require(is_own, &format!("{} is not a field of the class that holds the statement", state.id))?;
        let owner = if has_modifier(field, "static") { java_names::owner(field) } else { "this" };
        let guard = self.guard(place, required_guard(event, state)?)?;
        Ok(Observation { value: format!("{owner}.{}", state.field.name), guard })
    }

    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
        let (mut open, mut close) = (emit(&events.before, "emit"), emit(&events.after, "emit"));
        if statement.is("try_with_resources_statement") {
            if !(events.fault.is_empty() && events.cleanup.is_empty()) {
                lower_resource(statement, events, edits)?;
            }
        } else if !events.fault.is_empty() {
            let fault = format!("formalFault{}", statement.start());
            open += " try {";
            close = format!(
                " }} catch (final java.lang.Throwable {fault}) {{{} throw {fault}; }}{close}",
                emit(&events.fault, "emit")
            );
        }
        edits.before(statement.bytes(), open + " ");
        edits.after(statement.bytes(), close);
        Ok(())
    }
}

/// Spells out what the language does for a resource, with the events around its `close`.
fn lower_resource(statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
    let parts = (statement.field("resources"), statement.field("body"), statement.part("try"));
    let (Some(resources), Some(body), Some(keyword)) = parts else { return Err("this `try` is not whole".into()) };
    let [resource] = resources.children()[..] else {
        return Err("the `try` has several resources. Nest one `try` for each.".into());
    };
    let id = statement.start();
    let (primary, thrown, copy) =
        (format!("formalPrimary{id}"), format!("formalThrown{id}"), format!("formalResource{id}"));
    let (declaration, name) = match resource.field("name") {
        Some(name) if name.text() == "_" => {
            edits.replace(name.bytes(), &copy);
            (String::new(), copy.as_str())
        }
        Some(name) => (String::new(), name.text()),
        None => (format!("var {copy} = "), copy.as_str()),
    };
    if statement.part("catch_clause finally_clause").is_none() {
        edits.replace(keyword.bytes(), "");
    }
    for token in resources.parts().into_iter().filter(|part| *part != resource) {
        let text = match token.text() {
            "(" => format!("{{ {declaration}"),
            ")" => format!("; java.lang.Throwable {primary} = null; try"),
            _ => String::new(),
        };
        edits.replace(token.bytes(), text);
    }
    let catch = format!("catch (final java.lang.Throwable {thrown})");
    let (fault, cleanup) = (emit(&events.fault, "emit"), emit(&events.cleanup, "emit"));
    let failed =
        format!("{catch} {{{fault} if ({primary} == null) {{ throw {thrown}; }} {primary}.addSuppressed({thrown}); }}");
    let close = format!("if ({name} != null) {{ try {{ {name}.close();{cleanup} }} {failed} }}");
    edits.after(body.bytes(), format!(" {catch} {{ {primary} = {thrown}; throw {thrown}; }} finally {{ {close} }} }}"));
    Ok(())
}
