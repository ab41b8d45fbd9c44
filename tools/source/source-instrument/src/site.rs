//! Instruments one statement, in any language that has a [`Dialect`].

use crate::code::Code;
use crate::dialect::{Checked, Dialect, Events, FieldType, Observation, Place, Stability, require};
use crate::edits::Edits;
use crate::operand::{Operand, quote};
use crate::plan::{Event, Site, State};
use diagnostics::Diagnostic;
use link_table::SourceNode;
use link_table::annotation::{Hook, Point};

pub struct Instrumenter<'a> {
    pub dialect: &'a dyn Dialect,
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
            let has_cleanup = |other: &Event<'_>| other.binding_id == event.binding_id && other.point == Point::Cleanup;
            if is_release && !self.dialect.is_resource(statement, site.events.iter().any(has_cleanup)) {
                let cause = "another binding captures its `cleanup`, which makes a fault one of the release";
                refusals.push(event.refusal(site.node, cause));
            }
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
        let arguments = format!("\"{}\", \"{}\", \"{}\"", event.binding_id, event.step, event.point.name());
        let mut calls = vec![spelling.call("event", &arguments)];
        // It comes before all that the lock guards is read.
        let named_guard = event.guard.or(event.observed.iter().find_map(|state| state.guard));
        let unproven = named_guard.filter(|guard| self.dialect.is_left_to_the_run(place, guard));
        if let Some(guard) = unproven {
            calls.push(spelling.call("held", &self.dialect.guard(place, guard)?));
        }
        for (key, expression) in &event.identities {
            let value =
                self.operand(place, event, expression, edits).map_err(|cause| format!("in `{key}`, {cause}"))?;
            require(!spelling.booleans.contains(&value.as_str()), &format!("`{key}` cannot be a Boolean"))?;
            calls.push(spelling.call("identity", &format!("\"{key}\", {borrow}{value}")));
        }
        for expression in event.arguments {
            let value = self.operand(place, event, expression, edits);
            let value = value.map_err(|cause| format!("in `arguments`, {cause}"))?;
            calls.push(spelling.call("argument", &format!("{borrow}{value}")));
        }
        for (name, expression) in &event.parameters {
            let value = self.operand(place, event, expression, edits);
            let value = value.map_err(|cause| format!("in the parameter `{name}`, {cause}"))?;
            let value = self.dialect.whole_value(place, &value, &[]);
            calls.push(spelling.call(self.dialect.parameter_method(), &format!("{borrow}{value}")));
        }
        let mut guard = None;
        for state in &event.observed {
            let field = (self.find)(&state.field.node).ok_or(STALE)?;
            let is_scalar = self.is_scalar(state, field)?;
            let Observation { value, guard: own } = self.dialect.observe(place, event, state, field)?;
            require(*guard.get_or_insert(own.clone()) == own, "the observed fields do not share one guard")?;
            let value = if is_scalar { value } else { self.dialect.whole_value(place, &value, state.fields) };
            calls.push(spelling.call("observe", &format!("\"{}\", {borrow}{value}", state.id)));
        }
        match (guard, event.guard) {
            (Some(guard), _) => calls.push(spelling.call("guard", &guard)),
            (None, Some(guard)) => drop(self.dialect.guard(place, guard)?),
            (None, None) => {}
        }
        if event.is_serial && self.dialect.spares_threads() {
            calls.push(spelling.call("serial", ""));
        }
        if let Some(hook) = event.hook {
            if let Some(lock) = self.dialect.held(place).first().map(String::as_str).or(unproven) {
                return Err(format!("a `hook` that waits while `{lock}` is held would stop the other threads too"));
            }
            calls.push(spelling.call("hook", if hook == Hook::Before { "\"before\"" } else { "\"after\"" }));
        }
        Ok(spelling.recorder.to_owned() + &calls.join("."))
    }

    /// Whether its declaration shows an integer, a Boolean or a string. It fails if the field cannot be observed.
    fn is_scalar(&self, state: &State<'_>, field: Code<'_>) -> Checked<bool> {
        let declared = field.field_text("type").trim_start_matches([':', ' ']);
        let refuse = |cause: &str| Err(format!("{} is a `{declared}`, which {cause}", state.id));
        let misfit = "is not the `type` that its capture gives";
        match self.dialect.field_type(declared) {
            FieldType::Unsupported => refuse("cannot be observed: TLA+ has no fractions, and no lock guards an atomic"),
            FieldType::Known(actual) if state.value_type.is_some_and(|stated| stated != actual) => refuse(misfit),
            FieldType::Known(_) if !state.fields.is_empty() => refuse("has no `fields`"),
            FieldType::Known(_) => Ok(true),
            FieldType::Compound if state.value_type.is_some() => refuse(misfit),
            FieldType::Compound | FieldType::Unknown => Ok(false),
        }
    }

    fn operand(&self, place: Place<'_>, event: &Event<'_>, expression: &str, edits: &mut Edits) -> Checked<String> {
        let spelling = self.dialect.spelling();
        Ok(match Operand::parse(expression)? {
            Operand::Call => self.dialect.call_variable(place.statement, edits)?,
            Operand::Integer(number) => format!("{number}{}", spelling.wide),
            Operand::Boolean(truth) => spelling.booleans[usize::from(truth)].to_owned(),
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
}
