//! Instruments one statement, in any language that has a [`Dialect`].

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Place, Stability, require};
use crate::edits::Edits;
use crate::operand::{Operand, quote};
use crate::plan::{Event, Site, State};
use diagnostics::Diagnostic;
use link_table::SourceNode;
use link_table::annotation::{Hook, Point};

pub struct Instrumenter<'a> {
    pub dialect: &'a dyn Dialect,
    pub binding_id: &'a str,
    /// The names of all bound fields.
    pub bound_fields: &'a [&'a str],
    pub files: &'a [Code<'a>],
    pub find: &'a dyn Fn(&SourceNode) -> Option<Code<'a>>,
}

const STALE: &str = "the source is not the one that the binding read";

impl Instrumenter<'_> {
    /// Returns its refusals.
    pub fn instrument(&self, site: &Site<'_>, edits: &mut Edits) -> Vec<Diagnostic> {
        let last = site.events.last().expect("a site has an event");
        let Some(statement) = (self.find)(site.node) else { return vec![last.refusal(site.node, STALE)] };
        let is_resource = self.dialect.is_resource(statement, last.point == Point::Cleanup);
        let (mut events, mut refusals) = (Events::default(), Vec::new());
        for event in &site.events {
            let is_release = is_resource && event.point >= Point::Fault;
            match self.build(statement, event, is_release, edits) {
                Ok(code) => match event.point {
                    Point::Invoke => events.before.push(code),
                    Point::Fault => events.fault.push(code),
                    Point::Cleanup if is_release => events.cleanup.push(code),
                    _ => events.after.push(code),
                },
                Err(cause) => refusals.push(event.refusal(site.node, &cause)),
            }
        }
        if refusals.is_empty() {
            let rewritten = self.dialect.rewrite(statement, &events, edits);
            refusals.extend(rewritten.err().map(|cause| last.refusal(site.node, &cause)));
        }
        refusals
    }

    fn check_shape(&self, statement: Code<'_>, point: Point, is_release: bool) -> Checked<()> {
        let spelling = self.dialect.spelling();
        let is_listed = statement.is_in(spelling.statement_lists);
        require(is_listed, "the statement does not stand directly in a block. Put braces around it.")?;
        if is_release {
            return Ok(());
        }
        self.dialect.allows(statement, point)?;
        let nested = statement.descendants().filter(|each| each.is(spelling.functions)).flat_map(Code::descendants);
        match nested.into_iter().find(|each| self.bound_fields.contains(&each.text())) {
            Some(field) => Err(format!(
                "a function inside the statement uses `{}` on line {}, and may run at another time. Bind the statement \
                 in that function.",
                field.text(),
                field.line()
            )),
            None => Ok(()),
        }
    }

    /// The expression that builds an event.
    fn build(&self, statement: Code<'_>, event: &Event<'_>, is_release: bool, edits: &mut Edits) -> Checked<String> {
        self.check_shape(statement, event.point, is_release)?;
        let is_after = is_release || !matches!(event.point, Point::Invoke | Point::Fault);
        let place = Place { statement, is_after, files: self.files };
        if is_release || event.point == Point::Fault {
            let is_bare = event.observed.is_empty() && event.guard.is_none() && event.hook.is_none();
            require(is_bare, "a fault or the release of a resource takes no `observe`, `guard` or `hook`")?;
        }
        let spelling = self.dialect.spelling();
        let borrow = spelling.borrow;
        let arguments = format!("\"{}\", \"{}\", \"{}\"", self.binding_id, event.step, event.point.name());
        let mut calls = vec![self.call("event", &arguments)];
        for (key, expression) in &event.identities {
            let value =
                self.operand(place, event, expression, edits).map_err(|cause| format!("in `{key}`, {cause}"))?;
            require(!matches!(value.as_str(), "true" | "false"), &format!("`{key}` cannot be a Boolean"))?;
            calls.push(self.call("identity", &format!("\"{key}\", {borrow}{value}")));
        }
        for expression in event.arguments {
            let value = self.operand(place, event, expression, edits);
            let value = value.map_err(|cause| format!("in `arguments`, {cause}"))?;
            calls.push(self.call("argument", &format!("{borrow}{value}")));
        }
        let mut guard = None;
        for state in &event.observed {
            let field = (self.find)(&state.field.node).ok_or(STALE)?;
            self.check_type(state, field)?;
            let observation = self.dialect.observe(place, event, state, field)?;
            let shared = guard.get_or_insert(observation.guard.clone());
            require(*shared == observation.guard, "the observed fields do not share one guard")?;
            calls.push(self.call("observe", &format!("\"{}\", {borrow}{}", state.id, observation.value)));
        }
        match (guard, event.guard) {
            (Some(guard), _) => calls.push(self.call("guard", &guard)),
            (None, Some(guard)) => drop(self.dialect.guard(place, guard)?),
            (None, None) => {}
        }
        if let Some(hook) = event.hook {
            if let Some(lock) = self.dialect.held(place).first() {
                return Err(format!("a `hook` that waits while `{lock}` is held would stop the other threads too"));
            }
            calls.push(self.call("hook", if hook == Hook::Before { "\"before\"" } else { "\"after\"" }));
        }
        Ok(spelling.recorder.to_owned() + &calls.join("."))
    }

    fn call(&self, function: &str, arguments: &str) -> String {
        let (first, rest) = function.split_at(1);
        let first = if self.dialect.spelling().capitalizes { first.to_uppercase() } else { first.to_owned() };
        format!("{first}{rest}({arguments})")
    }

    fn check_type(&self, state: &State<'_>, field: Code<'_>) -> Checked<()> {
        let declared = field.field_text("type");
        match self.dialect.field_type(declared) {
            FieldType::Unsupported => {
                Err(format!("{} is a `{declared}`, and only integers, Booleans and strings are observed", state.id))
            }
            FieldType::Known(actual) if state.value_type.is_some_and(|stated| stated != actual) => {
                Err(format!("{} is a `{declared}`, which is not the `type` that its capture gives", state.id))
            }
            _ => Ok(()),
        }
    }

    fn operand(&self, place: Place<'_>, event: &Event<'_>, expression: &str, edits: &mut Edits) -> Checked<String> {
        let spelling = self.dialect.spelling();
        Ok(match Operand::parse(expression)? {
            Operand::Call => self.call_variable(place.statement, edits)?,
            Operand::Integer(number) => format!("{number}{}", spelling.wide),
            Operand::Boolean(truth) => truth.to_string(),
            Operand::Text(text) => quote(&text, spelling.escape),
            Operand::Path(path, cast) => {
                let name = path.join(".");
                let has_guard = event.guard.is_some() || !event.observed.is_empty();
                if matches!(self.dialect.stability(place, &path, cast)?, Stability::Shared) && !has_guard {
                    return Err(format!("another thread may change `{name}`, so the capture needs a held `guard`"));
                }
                cast.map_or(name.clone(), |cast| format!("({name} as {cast})"))
            }
        })
    }

    /// Declares it where the enclosing function begins.
    fn call_variable(&self, statement: Code<'_>, edits: &mut Edits) -> Checked<String> {
        let spelling = self.dialect.spelling();
        let function = statement.enclosing(spelling.functions).filter(|function| !function.is("class_body"));
        let body = function.and_then(|function| function.field("body").or(function.part("block")));
        let open = body.filter(|body| body.is("block constructor_body")).and_then(|body| body.part("{"));
        let open = open.ok_or("`$call` needs an enclosing function whose body is a block")?;
        let preamble = open.later().into_iter().rfind(|each| each.is(spelling.preamble));
        let offset = preamble.unwrap_or(open).bytes().end;
        require(offset <= statement.start(), "`$call` does not exist until the other constructor has returned")?;
        // Java lets no lambda hide a variable, so the depth tells nested functions apart.
        let depth = statement.ancestors().filter(|each| each.is(spelling.functions)).count();
        let name = format!("{}{depth}", spelling.call_variable);
        let (keyword, sign) = spelling.declare;
        edits.prologue(offset, format!(" {keyword}{name} {sign} {}{};", spelling.recorder, self.call("call", "")));
        Ok(name)
    }
}
