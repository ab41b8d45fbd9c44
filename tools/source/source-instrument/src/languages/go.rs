//! Go: a fault is a panic, and a resource is a `defer`. The copies never call `recover`.

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Spelling, Stability};
use crate::dialect::{require, required_guard};
use crate::edits::Edits;
use crate::locks::Locking;
use crate::operand::{self, quote};
use crate::plan::{Event, State};
use link_table::annotation::{Point, ValueType};

pub struct Go<'a> {
    pub recorder_path: &'a str,
}

static SPELLING: Spelling = Spelling {
    recorder: "formalRecorder.",
    capitalizes: true,
    borrow: "",
    wide: "",
    escape: |character| format!("\\U{:08x}", u32::from(character)),
    booleans: ["false", "true"],
    call_variable: "formalCall",
    declare: ("", ":="),
    functions: "function_declaration method_declaration func_literal",
    statement_lists: "statement_list",
    preamble: "",
};

static LOCKING: Locking = Locking {
    spelling: &SPELLING,
    method_call: |call| {
        let function = call.field("function").filter(|function| function.is("selector_expression"))?;
        Some((function.field("operand")?, function.field_text("field")))
    },
    acquire: "Lock RLock",
    attempt: "TryLock TryRLock",
    release: "Unlock RUnlock",
};

const EFFECTS: &str = "expression_statement assignment_statement inc_statement dec_statement send_statement";

fn calls(statement: Code<'_>, builtin: &str) -> bool {
    statement.descendants_outside("func_literal").any(|each| each.field_text("function") == builtin)
}

/// Whether any file assigns to something whose name ends so, or takes its address.
fn is_written(files: &[Code<'_>], name: &str, kind: &str) -> bool {
    let targets = |code: Code<'_>| match code {
        _ if code.is("assignment_statement range_clause receive_statement") && code.part(":=").is_none() => {
            code.field("left").map(Code::children).unwrap_or_default().iter().any(|each| names(*each, name, kind))
        }
        _ if code.is("inc_statement dec_statement") || (code.is("unary_expression") && code.part("&").is_some()) => {
            code.first_child().is_some_and(|each| names(each, name, kind))
        }
        _ => false,
    };
    files.iter().any(|file| file.descendants().any(targets))
}

fn names(target: Code<'_>, name: &str, kind: &str) -> bool {
    target
        .descendants()
        .filter(|each| each.is("identifier field_identifier"))
        .last()
        .is_some_and(|last| last.is(kind) && last.text() == name)
}

fn is_global(files: &[Code<'_>], name: &str) -> bool {
    let mut top = files.iter().flat_map(|file| file.descendants_outside(SPELLING.functions));
    top.any(|each| each.is("identifier") && each.text() == name && each.is_in("var_spec const_spec"))
}

/// The receiver's name, in a method of the type that declares `field`.
fn receiver<'a>(place: Place<'a>, field: Code<'_>) -> Option<&'a str> {
    let receiver = place.statement.enclosing("method_declaration")?.field("receiver")?.first_child()?;
    let own_type = receiver.field("type")?.descendants().find(|each| each.is("type_identifier"))?;
    (own_type.text() == field.enclosing("type_spec")?.field_text("name")).then_some(receiver.field("name")?.text())
}

/// Declares where the recorder keeps the goroutine's number, for the rest of the function's call.
fn declare_goroutine(statement: Code<'_>, edits: &mut Edits) -> Checked<&'static str> {
    // The body of a `range` loop is a function too. An iterator may call it on any goroutine, but not what it defers.
    if statement.is("defer_statement") {
        return Ok("new(formalRecorder.Goroutine)");
    }
    let is_range = |each: &Code<'_>| each.is("for_statement") && each.part("range_clause").is_some();
    let function = statement.ancestors().find(|each| each.is(SPELLING.functions) || is_range(each));
    let open = function.and_then(|function| function.field("body")?.part("{")).ok_or("it is in no function")?;
    edits.prologue(open.bytes().end, " var formalGoroutine formalRecorder.Goroutine;".to_owned());
    Ok("&formalGoroutine")
}

impl Dialect for Go<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn is_resource(&self, statement: Code<'_>, _has_cleanup: bool) -> bool {
        statement.is("defer_statement")
    }

    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()> {
        if point == Point::Invoke {
            return require(!statement.is("labeled_statement"), "a jump to the label would skip the event");
        }
        require(!statement.is("defer_statement"), "a deferred call runs later. Capture its `cleanup`.")?;
        require(!calls(statement, "panic"), "`panic` never ends normally. Capture its `invoke`.")?;
        if point == Point::Fault {
            require(!calls(statement, "recover"), "`recover` would no longer work there")?;
            return require(statement.is(EFFECTS), "only a call, an assignment, a send or a `defer` can fault here");
        }
        let is_simple = statement.is(EFFECTS) || statement.is("short_var_declaration var_declaration");
        require(is_simple, "only a call, an assignment, a send or a declaration has an end to observe")
    }

    fn scope_of<'a>(&self, identifier: Code<'a>) -> Option<Code<'a>> {
        let parent = identifier.parent().filter(|_| identifier.is("identifier"))?;
        if parent.is("parameter_declaration variadic_parameter_declaration") {
            return parent.parent()?.parent().filter(|function| function.is(SPELLING.functions));
        }
        if parent.is("var_spec const_spec") {
            return parent.enclosing("statement_list");
        }
        let declaration = parent.parent().filter(|_| parent.is("expression_list"))?;
        if declaration.field("alias") == Some(parent) {
            return Some(declaration);
        }
        let declares = declaration.field("left") == Some(parent) && declaration.part(":=").is_some();
        declaration.ancestors().find(|each| !each.is("for_clause labeled_statement")).filter(|_| declares)
    }

    fn stability(&self, place: Place<'_>, path: &[&str], cast: Option<&str>) -> Checked<Stability> {
        require(cast.is_none() && !path.concat().contains(':'), "this is not Go")?;
        let is_local = self.local(place, path[0]).is_some();
        require(is_local || is_global(place.files, path[0]), &format!("there is no variable `{}` here", path[0]))?;
        let is_shared = (!is_local && is_written(place.files, path[0], "identifier"))
            || path[1..].iter().any(|field| is_written(place.files, field, "field_identifier"));
        Ok(if is_shared { Stability::Shared } else { Stability::Fixed })
    }

    fn held(&self, place: Place<'_>) -> Vec<String> {
        // The lock's name must still mean the same.
        let is_same = |lock: &Code<'_>| {
            let root = lock.descendants().find(|each| each.is("identifier"));
            root.and_then(|root| self.local(place, root.text())).is_none_or(|local| local.start() < lock.start())
        };
        let mut held = LOCKING.held(place.statement);
        held.retain(is_same);
        held.into_iter().map(Code::compact).collect()
    }

    fn is_left_to_the_run(&self, place: Place<'_>, guard: &str) -> bool {
        let Some(path) = operand::path(guard) else { return false };
        let exists = self.local(place, path[0]).is_some() || is_global(place.files, path[0]);
        exists && LOCKING.may_be_callers(place.statement, |lock| lock.compact() == path.join("."))
    }

    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String> {
        let guard = operand::path(guard).ok_or(format!("the guard `{guard}` is not a variable or a field"))?.join(".");
        let advice = format!(
            "`{guard}.Lock()` must come earlier in this function or in its caller, with no `Unlock` on any way between"
        );
        let is_held = self.held(place).contains(&guard) || self.is_left_to_the_run(place, &guard);
        require(is_held, &format!("`{guard}` is not certainly held here: {advice}"))?;
        Ok(format!("&{guard}"))
    }

    fn field_type(&self, declared: &str) -> FieldType {
        match declared.trim_end_matches(|last: char| last.is_ascii_digit()) {
            "int" | "uint" | "uintptr" | "byte" | "rune" => FieldType::Known(ValueType::Int),
            "bool" => FieldType::Known(ValueType::Bool),
            "string" => FieldType::Known(ValueType::String),
            "float" | "complex" => FieldType::Unsupported,
            other if other.starts_with("atomic.") => FieldType::Unsupported,
            other if other.starts_with(['[', '*']) || other.starts_with("map[") || other.starts_with("struct") => {
                FieldType::Compound
            }
            _ => FieldType::Unknown,
        }
    }

    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation> {
        let guard = self.guard(place, required_guard(event, state)?)?;
        let name = &state.field.name;
        if field.is("field_declaration") {
            let owner = match guard[1..].rsplit_once('.') {
                Some((beside_lock, _)) => beside_lock,
                None if self.local(place, &guard[1..]).is_some() => &guard[1..],
                None => receiver(place, field).ok_or(format!("only a method of its type can observe {}", state.id))?,
            };
            return Ok(Observation { value: format!("{owner}.{name}"), guard });
        }
        require(self.local(place, name).is_none(), &format!("a local `{name}` hides {}", state.id))?;
        Ok(Observation { value: name.clone(), guard })
    }

    fn spares_threads(&self) -> bool {
        true
    }

    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()> {
        let package = statement.ancestors().last().and_then(|file| file.part("package_clause"));
        let import = format!("; import formalRecorder {}", quote(self.recorder_path, SPELLING.escape));
        edits.prologue(package.ok_or("the file has no package clause")?.bytes().end, import);

        let own = declare_goroutine(statement, edits)?;
        let emit = |events: &[String]| String::from_iter(events.iter().map(|event| format!(" {event}.Emit({own});")));
        let (fault, cleanup) = (emit(&events.fault), emit(&events.cleanup));
        let (open, close) = if fault.is_empty() && cleanup.is_empty() {
            (String::new(), "")
        } else if statement.is("defer_statement") {
            let ended = format!("if formalReturned {{{cleanup} }} else if formalPanicked {{{fault} }}");
            let end = format!("defer func() {{ formalReturned, formalPanicked := formalCleanup.End(); {ended} }}();");
            (format!(" {{ var formalCleanup formalRecorder.Cleanup; {end}"), "; defer formalCleanup.Begin() }")
        } else {
            let watch = format!("defer func() {{ if !formalEnded {{{fault} }} }}();");
            (format!(" func() {{ formalEnded := false; {watch}"), "; formalEnded = true }()")
        };
        edits.before(statement.bytes(), format!("{}{open} ", emit(&events.before)));
        let after: String = events.after.iter().map(|event| format!("; {event}.Emit({own})")).collect();
        edits.after(statement.bytes(), format!("{close}{after}"));
        Ok(())
    }
}
