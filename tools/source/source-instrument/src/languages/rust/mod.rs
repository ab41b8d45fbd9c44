//! Rust: a statement faults when it begins and never ends, and a resource is a variable that is dropped.
//!
//! Whatever the borrow checker lets the copies read is free of races, so only a lock's identity has to be found.

mod cleanup;
mod locks;

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Spelling, Stability, emit, require};
use crate::edits::Edits;
use crate::operand::{self, quote};
use crate::plan::{Event, State};
use link_table::annotation::{Point, ValueType};
use std::collections::BTreeSet;

pub struct Rust;

pub static SPELLING: Spelling = Spelling {
    recorder: "::formal_recorder::",
    capitalizes: false,
    borrow: "&",
    wide: "i64",
    escape: |character| character.escape_unicode().to_string(),
    booleans: ["false", "true"],
    call_variable: "formal_call_",
    declare: ("let ", "="),
    functions: "function_item closure_expression async_block",
    statement_lists: "block",
    preamble: "inner_attribute_item",
};

const JUMPS: &str = "return_expression break_expression continue_expression";
const DIVERGING_MACROS: [&str; 5] = ["panic", "unreachable", "todo", "unimplemented", "bail"];

/// `T`, for a type such as `Arc<Mutex<T>>`.
fn locked_type(declared: &str) -> Option<&str> {
    let (_, inner) = declared.split_once("Mutex<").or(declared.split_once("RwLock<"))?;
    Some(inner.trim_end_matches('>').trim())
}

/// Whether the statement is in a method of the struct that declares `field`.
fn is_in_method_of(statement: Code<'_>, field: Code<'_>) -> bool {
    let owner = field.enclosing("struct_item").map(|owner| owner.field_text("name"));
    let method = statement.enclosing("function_item");
    let has_self = method.and_then(|it| it.field("parameters")).is_some_and(|it| it.part("self_parameter").is_some());
    let own_type = statement.enclosing("impl_item").and_then(|block| block.field_text("type").split('<').next());
    has_self && owner.is_some() && own_type.and_then(|path| path.rsplit("::").next()) == owner
}

impl Dialect for Rust {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn is_resource(&self, statement: Code<'_>, has_cleanup: bool) -> bool {
        has_cleanup && statement.is("let_declaration")
    }

    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()> {
        if point == Point::Invoke {
            return Ok(());
        }
        let value = if statement.is("expression_statement") { statement.first_child() } else { Some(statement) };
        let diverges = value.is_some_and(|value| DIVERGING_MACROS.contains(&value.field_text("macro")));
        require(!diverges, "the statement never ends normally. Capture its `invoke`.")?;
        // Leaving by the `else` of a `let` is no fault, and nothing has been committed then.
        let judged = statement.field("value").filter(|_| statement.is("let_declaration") && point != Point::Fault);
        match judged.unwrap_or(statement).descendants_outside(SPELLING.functions).find(|each| each.is(JUMPS)) {
            Some(jump) => Err(format!("line {} jumps, so the statement's end may not be reached", jump.line())),
            None => Ok(()),
        }
    }

    fn scope_of<'a>(&self, identifier: Code<'a>) -> Option<Code<'a>> {
        if !identifier.is("identifier shorthand_field_identifier") {
            return None;
        }
        let kinds = "let_declaration let_condition parameter closure_parameters for_expression match_arm block";
        let owner = identifier.enclosing(kinds)?;
        let is_bound = owner.is("closure_parameters") || owner.field("pattern")?.contains(identifier);
        match owner {
            _ if !is_bound => None,
            _ if owner.is("for_expression match_arm") => Some(owner),
            _ if owner.is("let_declaration") => owner.parent(),
            _ if owner.is("let_condition") => owner.enclosing("if_expression while_expression match_arm"),
            _ => owner.enclosing(SPELLING.functions),
        }
    }

    fn stability(&self, place: Place<'_>, path: &[&str], _cast: Option<&str>) -> Checked<Stability> {
        require(path != ["self"], "Rust values move, so `self` has no identity. Name one of its fields.")?;
        let is_item = path[0].contains("::") || path[0].starts_with(char::is_uppercase);
        let is_known = is_item || path[0] == "self" || self.local(place, path[0]).is_some();
        require(is_known, &format!("there is no variable `{}` here", path[0])).map(|()| Stability::Fixed)
    }

    fn held(&self, place: Place<'_>) -> Vec<String> {
        locks::held(place).into_iter().map(|held| held.lock).collect()
    }

    /// Gives the variable through which the guarded value is reached.
    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String> {
        let guard = operand::path(guard).ok_or(format!("the guard `{guard}` is not a variable or a field"))?.join(".");
        let held = locks::held(place).into_iter().rfind(|held| held.lock == guard || held.variable == guard);
        match held {
            Some(held) if held.is_hidden => Err(format!("a later `{}` hides the guard of `{guard}`", held.variable)),
            Some(held) => Ok(held.variable.to_owned()),
            None if guard == "self" || locks::is_reference(place, &guard) => Ok(guard),
            None => Err(format!(
                "`{guard}` is not certainly held here: an earlier `let` in this function must lock it. For any other \
                 variable that leads to the locked value, give its name as this capture's `guard`."
            )),
        }
    }

    fn field_type(&self, declared: &str) -> FieldType {
        let declared = locked_type(declared).unwrap_or(declared);
        match declared.trim_end_matches(|last: char| last.is_ascii_digit()) {
            "i" | "u" | "isize" | "usize" => FieldType::Known(ValueType::Int),
            "bool" => FieldType::Known(ValueType::Bool),
            "String" => FieldType::Known(ValueType::String),
            other if other == "f" || other.contains("Atomic") => FieldType::Unsupported,
            _ => FieldType::Unknown,
        }
    }

    /// The recorder reads its `Debug` text, where only their names tell structs from variants.
    fn whole_value(&self, place: Place<'_>, value: &str, fields: &[String]) -> String {
        let names = |kind: &str| -> BTreeSet<&str> {
            let all = place.files.iter().flat_map(|file| file.descendants());
            all.filter(|each| each.is(kind)).map(|each| each.field_text("name")).collect()
        };
        let list = |names: Vec<&str>| quote(&names.join(" "), SPELLING.escape);
        let structs = list(names("struct_item").difference(&names("enum_variant")).copied().collect());
        let fields = list(fields.iter().map(String::as_str).collect());
        format!("::formal_recorder::debugged(&{value}, {structs}, {fields})")
    }

    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation> {
        let name = &state.field.name;
        let is_lock = locked_type(field.field_text("type")).is_some();
        let is_static = field.is("static_item const_item");
        require(is_lock || !is_static, &format!("{} is a static that is not in a `Mutex` or an `RwLock`", state.id))?;
        let holder = match event.guard {
            None if !is_lock && is_in_method_of(place.statement, field) => "self".to_owned(),
            _ => {
                let own = is_lock.then(|| if is_static { name.clone() } else { format!("self.{name}") });
                let guard = event.guard.or(state.guard).or(own.as_deref());
                self.guard(place, guard.ok_or(format!("{} needs a `guard`: the mutex that holds it", state.id))?)?
            }
        };
        let value = if is_lock { format!("*{holder}") } else { format!("{holder}.{name}") };
        Ok(Observation { value, guard: format!("&*{holder}") })
    }

    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
        let has_attribute = statement.earlier().first().is_some_and(|each| each.is("attribute_item"));
        require(!has_attribute, "the statement has an attribute, which may leave it out. Put both in a block.")?;
        let modifiers = statement.enclosing(SPELLING.functions).and_then(|it| it.part("function_modifiers"));
        require(modifiers.is_none_or(|it| it.part("const").is_none()), "a `const fn` cannot record")?;

        let (mut open, mut close) = (emit(&events.before, "emit"), String::new());
        if events.cleanup.is_empty() {
            for (number, event) in events.fault.iter().enumerate() {
                open += &format!(" let formal_fault_{number} = ::formal_recorder::Fault::watch({event});");
                close += &format!(" formal_fault_{number}.ended();");
            }
        } else {
            let name = cleanup::pin(statement, edits)?;
            let (returned, panicked) = (events.cleanup.join(", "), events.fault.join(", "));
            open += " let mut formal_cleanup = ::formal_recorder::Cleanup::default();";
            close += &format!(
                " let _formal_closing = formal_cleanup.watch(&{name}, [{returned}].into(), [{panicked}].into());"
            );
        }
        close += &emit(&events.after, "emit");

        // A macro's semicolon is a node of its own.
        let semicolon = statement.later().first().copied().filter(|next| next.is("empty_statement"));
        let bytes = statement.start()..semicolon.unwrap_or(statement).bytes().end;
        let is_value = statement.later().is_empty() && !statement.text().ends_with(';');
        if is_value && !close.is_empty() {
            open += " let formal_value =";
            close = format!(";{close} formal_value");
        }
        edits.before(bytes.clone(), open + " ");
        edits.after(bytes, close);
        Ok(())
    }
}
