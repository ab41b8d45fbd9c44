//! Python: a fault is an exception, and a resource is a `with`. The recorder checks each guard, as the program runs.
//!
//! No line may be added, so the copies join statements with `;`, and watch them with a `with` on the same line.

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Spelling, Stability};
use crate::dialect::{require, require_mentioned, require_no_hook_before};
use crate::edits::Edits;
use crate::operand;
use crate::plan::{Event, State};
use link_table::annotation::{Point, ValueType};

pub struct Python;

/// An `import` statement could only follow a simple statement, which a file may lack.
const RECORDER: &str = "__import__(\"formal_recorder\").";

static SPELLING: Spelling = Spelling {
    recorder: RECORDER,
    capitalizes: false,
    borrow: "",
    wide: "",
    escape: |character| format!("\\U{:08x}", u32::from(character)),
    booleans: ["False", "True"],
    call_variable: "_formal_call",
    declare: ("", ":="),
    functions: "function_definition lambda",
    statement_lists: "block",
    preamble: "",
};

const SCOPES: &str = "function_definition class_definition";
const EFFECTS: &str = "expression_statement delete_statement assert_statement pass_statement";
const JUMPS: &str = "return_statement raise_statement break_statement continue_statement";

fn is_docstring(statement: Code<'_>) -> bool {
    let is_text = statement.first_child().is_some_and(|value| value.is("string concatenated_string"));
    statement.is("expression_statement") && is_text && statement.earlier().is_empty()
}

/// Each `lock` or `open(path) as file` of a `with`.
fn items(statement: Code<'_>) -> Vec<Code<'_>> {
    let listed = statement.part("with_clause").map(Code::children).unwrap_or_default();
    let values = listed.into_iter().filter_map(Code::first_child);
    values
        .map(|value| value.part("as_pattern").filter(|_| value.is("parenthesized_expression")).unwrap_or(value))
        .collect()
}

/// `self` or `cls`, in a method of the class that declares `field`, or of one that may inherit it.
fn receiver<'a>(statement: Code<'a>, field: Code<'_>) -> Option<&'a str> {
    let class = statement.enclosing("class_definition")?;
    let method = statement.ancestors().take_while(|each| *each != class).filter(|each| each.is(SCOPES)).last()?;
    let first = method.field("parameters")?.descendants().find(|each| each.is("identifier"))?.text();
    let is_related = field.enclosing("class_definition") == Some(class) || class.field("superclasses").is_some();
    Some(first).filter(|first| is_related && matches!(*first, "self" | "cls"))
}

fn checked_path<'a>(place: Place<'_>, text: &'a str) -> Checked<Vec<&'a str>> {
    let path = operand::path(text).ok_or(format!("the guard `{text}` is not a variable or an attribute"))?;
    Python.stability(place, &path, None).map(|_| path)
}

/// The events are built only if they come to be recorded.
fn later(events: &[String]) -> String {
    format!("lambda: [{}]", events.join(", "))
}

impl Dialect for Python {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn is_resource(&self, statement: Code<'_>, _has_cleanup: bool) -> bool {
        statement.is("with_statement")
    }

    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()> {
        require(!is_docstring(statement), "a docstring does not run")?;
        let is_simple = statement.is(EFFECTS) || statement.is(JUMPS);
        match point {
            Point::Invoke => require(
                is_simple || statement.is("with_statement"),
                "only a simple statement or a `with` is invoked. Bind a statement inside this one.",
            ),
            Point::Fault => {
                require(is_simple, "only a simple statement or a `with` can fault here")?;
                let is_alone = statement.line_before().trim().is_empty();
                let is_joined = statement.later().first().is_some_and(|next| !next.line_before().trim().is_empty());
                require(is_alone && !is_joined, "a statement that may fault needs a line of its own")
            }
            _ => require(statement.is(EFFECTS), "only an expression, an assignment or a `del` has an end to observe"),
        }
    }

    fn stability(&self, place: Place<'_>, path: &[&str], cast: Option<&str>) -> Checked<Stability> {
        require(cast.is_none() && !path.concat().contains([':', '$', '#']), "this is not Python")?;
        require_mentioned(place, path[0], "identifier").map(|()| Stability::Fixed)
    }

    /// A `with` that calls nothing and names nothing is almost always a lock's.
    fn held(&self, place: Place<'_>) -> Vec<String> {
        let around = place.statement.ancestors().take_while(|each| !each.is(SCOPES));
        around.flat_map(items).filter(|item| item.is("identifier attribute")).map(Code::compact).collect()
    }

    /// A condition and its lock have different names, so the source cannot even show that a lock is not held.
    fn is_left_to_the_run(&self, _place: Place<'_>, _guard: &str) -> bool {
        true
    }

    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String> {
        Ok(checked_path(place, guard)?.join("."))
    }

    fn field_type(&self, declared: &str) -> FieldType {
        match declared {
            "int" => FieldType::Known(ValueType::Int),
            "bool" => FieldType::Known(ValueType::Bool),
            "str" => FieldType::Known(ValueType::String),
            "float" | "complex" => FieldType::Unsupported,
            _ => FieldType::Unknown,
        }
    }

    /// Without a lock, the recorder takes the field's owner, which one thread must keep to itself.
    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation> {
        require_no_hook_before(event)?;
        let (name, id) = (&state.field.name, state.id);
        let lock = event.guard.or(state.guard).map(|guard| checked_path(place, guard)).transpose()?;
        let (owner, value) = if field.enclosing("class_definition").is_none() {
            require(field.root() == place.statement.root(), &format!("{id} is a global of another module"))?;
            ("globals()".to_owned(), format!("globals()[{}]", operand::quote(name, SPELLING.escape)))
        } else {
            let owner = match lock.as_deref() {
                Some([beside_lock @ .., _]) if !beside_lock.is_empty() => beside_lock.join("."),
                _ => receiver(place.statement, field)
                    .ok_or(format!("only a method of its class can observe {id}"))?
                    .into(),
            };
            let value = format!("{owner}.{name}");
            (owner, value)
        };
        Ok(Observation { value, guard: lock.map_or(owner, |lock| lock.join(".")) })
    }

    /// A function may begin with a statement that nothing can precede, so `rewrite` assigns it on first use.
    fn call_variable(&self, _statement: Code<'_>, _edits: &mut Edits) -> Checked<String> {
        Ok(SPELLING.call_variable.to_owned())
    }

    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
        let is_in_function = statement.enclosing(SCOPES).is_some_and(|scope| scope.is("function_definition"));
        require(is_in_function, "the statement is not in a function's body")?;
        let emitted = |events: &[String]| events.iter().map(|event| format!("{event}.emit()")).collect::<Vec<_>>();
        let (mut before, mut after) = (emitted(&events.before), emitted(&events.after));
        let call = SPELLING.call_variable;
        let all = [&events.before, &events.after, &events.fault, &events.cleanup];
        if all.into_iter().flatten().any(|event| event.contains(call)) {
            before.insert(0, format!("({call} := {RECORDER}call(lambda: {call}))"));
        }
        let first_item =
            if before.is_empty() { String::new() } else { format!("{RECORDER}Before({}), ", before.join(", ")) };
        if statement.is("with_statement") {
            return watch_items(statement, first_item, events, edits);
        }
        let open = if events.fault.is_empty() {
            before.iter().map(|each| format!("{each}; ")).collect()
        } else if after.is_empty() {
            format!("with {first_item}{RECORDER}Fault({}): ", later(&events.fault))
        } else {
            after.insert(0, "_formal_fault.ended()".to_owned());
            format!("with {first_item}{RECORDER}Fault({}) as _formal_fault: ", later(&events.fault))
        };
        edits.before(statement.bytes(), open);
        edits.after(statement.token_bytes(), after.iter().map(|each| format!("; {each}")).collect());
        Ok(())
    }
}

/// Puts a manager on each side of each item. A wrapper would add a frame to the stack traces of the item's methods.
fn watch_items(statement: Code<'_>, first_item: String, events: &Events, edits: &mut Edits) -> Checked<()> {
    let items = items(statement);
    require(items.iter().all(|item| !item.is("tuple")), "write the items of this `with` without parentheses")?;
    edits.before(items.first().ok_or("this `with` is not whole")?.bytes(), first_item);
    for item in items.iter().filter(|_| !(events.cleanup.is_empty() && events.fault.is_empty())) {
        let name = format!("_formal_release{}", item.start());
        let (returned, raised) = (later(&events.cleanup), later(&events.fault));
        edits.before(item.bytes(), format!("{RECORDER}Release({returned}, {raised}) as {name}, "));
        edits.after(item.token_bytes(), format!(", {name}"));
    }
    Ok(())
}
