//! What differs between the languages that are instrumented from their syntax alone.

use crate::code::Code;
use crate::edits::Edits;
use crate::operand::quote;
use crate::plan::{Event, State};
use link_table::annotation::{Hook, Point, ValueType};

/// Says why something cannot be instrumented soundly.
pub type Checked<T> = Result<T, String>;

/// How a language writes calls of the recorder, and which of its nodes matter everywhere.
pub struct Spelling {
    /// Qualifies the recorder's functions.
    pub recorder: &'static str,
    pub capitalizes: bool,
    /// Goes before each recorded value.
    pub borrow: &'static str,
    /// Follows an integer, to make it 64 bits wide.
    pub wide: &'static str,
    pub escape: fn(char) -> String,
    /// False and true.
    pub booleans: [&'static str; 2],
    /// Begins the name of the variable behind `$call`, and goes around that name to declare it.
    pub call_variable: &'static str,
    pub declare: (&'static str, &'static str),
    /// The kinds of node whose code runs at another time than the code around them.
    pub functions: &'static str,
    pub statement_lists: &'static str,
    /// What has to stay at the start of a function's body.
    pub preamble: &'static str,
}

impl Spelling {
    /// Of one of the recorder's functions or methods.
    pub fn call(&self, function: &str, arguments: &str) -> String {
        let (first, rest) = function.split_at(1);
        let first = if self.capitalizes { first.to_uppercase() } else { first.to_owned() };
        format!("{first}{rest}({arguments})")
    }
}

/// Where an event is recorded.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub statement: Code<'a>,
    /// Whether the statement's own variables exist by then.
    pub is_after: bool,
    /// The roots of all files in this language.
    pub files: &'a [Code<'a>],
}

pub enum Stability {
    /// No other thread can change it.
    Fixed,
    Shared,
}

/// Expressions for a field, and for what identifies its lock.
pub struct Observation {
    pub value: String,
    pub guard: String,
}

pub enum FieldType {
    Known(ValueType),
    /// Certainly no integer, Boolean or string.
    Compound,
    /// Left to the compiler or the recorder.
    Unknown,
    Unsupported,
}

/// The expressions that build one statement's events, by when they are recorded.
#[derive(Default)]
pub struct Events {
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub fault: Vec<String>,
    /// Of a resource. With any, or on a statement that can only be a resource, `fault` is about releasing it too.
    pub cleanup: Vec<String>,
}

pub trait Dialect {
    fn spelling(&self) -> &'static Spelling;

    /// Whether the statement's `fault` and `cleanup` are about releasing a resource.
    fn is_resource(&self, statement: Code<'_>, has_cleanup: bool) -> bool;

    /// Whether this point can be observed on this statement. It is not asked for a resource's `fault` and `cleanup`.
    fn allows(&self, statement: Code<'_>, point: Point) -> Checked<()>;

    /// The scope of the variable that an identifier declares, if it declares a local one.
    fn scope_of<'a>(&self, _identifier: Code<'a>) -> Option<Code<'a>> {
        None
    }

    fn stability(&self, place: Place<'_>, path: &[&str], cast: Option<&str>) -> Checked<Stability>;

    /// The locks that are held at a place.
    fn held(&self, place: Place<'_>) -> Vec<String>;

    /// Whether only a run can show that `guard` is held, as in a helper whose caller holds it.
    fn is_left_to_the_run(&self, _place: Place<'_>, _guard: &str) -> bool {
        false
    }

    /// Fails unless `guard` is held or left to the run, and gives what the recorder takes for it.
    fn guard(&self, place: Place<'_>, guard: &str) -> Checked<String>;

    fn field_type(&self, declared: &str) -> FieldType;

    fn observe(&self, place: Place<'_>, event: &Event<'_>, state: &State<'_>, field: Code<'_>) -> Checked<Observation>;

    fn rewrite(&self, statement: Code<'_>, events: &Events, edits: &mut Edits) -> Checked<()>;

    /// What the recorder takes for a value that may be compound. With any `fields`, structs keep only those.
    fn whole_value(&self, _place: Place<'_>, value: &str, fields: &[String]) -> String {
        fields.iter().fold(value.to_owned(), |all, field| format!("{all}, {}", quote(field, self.spelling().escape)))
    }

    /// The recorder's method for one of `parameters`.
    fn parameter_method(&self) -> &'static str {
        "argument"
    }

    /// Whether it is costly to learn which thread runs, so that the recorder is told where that is needless.
    fn spares_threads(&self) -> bool {
        false
    }

    /// Whether a statement has to stay at the start of a function's body.
    fn is_preamble(&self, statement: Code<'_>) -> bool {
        statement.is(self.spelling().preamble)
    }

    /// The variable behind `$call`. It is declared where the enclosing function begins.
    fn call_variable(&self, statement: Code<'_>, edits: &mut Edits) -> Checked<String> {
        let spelling = self.spelling();
        let function = statement.enclosing(spelling.functions).filter(|function| !function.is("class_body"));
        let body = function.and_then(|function| function.field("body").or(function.part("block")));
        let open =
            body.filter(|body| body.is("block constructor_body statement_block")).and_then(|body| body.part("{"));
        let open = open.ok_or("`$call` needs an enclosing function whose body is a block")?;
        let preamble = open.later().into_iter().rfind(|each| self.is_preamble(*each));
        let offset = preamble.unwrap_or(open).token_bytes().end;
        require(offset <= statement.start(), "`$call` does not exist until the other constructor has returned")?;
        // Java lets no lambda hide a variable, so the depth tells nested functions apart.
        let depth = statement.ancestors().filter(|each| each.is(spelling.functions)).count();
        let name = format!("{}{depth}", spelling.call_variable);
        let (keyword, sign) = spelling.declare;
        edits.prologue(offset, format!(" {keyword}{name} {sign} {}{};", spelling.recorder, spelling.call("call", "")));
        Ok(name)
    }

    /// The declaration of the local variable or parameter that `name` means at a place.
    fn local<'a>(&self, place: Place<'a>, name: &str) -> Option<Code<'a>> {
        let Place { statement, is_after, .. } = place;
        let function = statement.ancestors().filter(|each| each.is(self.spelling().functions)).last()?;
        let limit = if is_after { statement.bytes().end } else { statement.start() };
        let named = function.descendants().take_while(|each| each.start() < limit).filter(|each| each.text() == name);
        named.filter(|each| self.scope_of(*each).is_some_and(|scope| scope.contains(statement))).last()
    }
}

/// The guard that a language with explicit locks needs for an observation.
pub fn required_guard<'a>(event: &Event<'a>, state: &State<'a>) -> Checked<&'a str> {
    let missing = || format!("{} needs a `guard`, in its own capture or in this one", state.id);
    event.guard.or(state.guard).ok_or_else(missing)
}

pub fn require(condition: bool, cause: &str) -> Checked<()> {
    if condition { Ok(()) } else { Err(cause.to_owned()) }
}

/// For languages whose scopes are not followed. A name that is out of scope leaves the trace unfinished.
pub fn require_mentioned(place: Place<'_>, name: &str, kinds: &str) -> Checked<()> {
    let is_mentioned = place.statement.root().descendants().any(|each| each.is(kinds) && each.text() == name);
    require(is_mentioned, &format!("there is no variable `{name}` here"))
}

/// For languages that observe without a lock, where a hook could change a field after it was read.
pub fn require_no_hook_before(event: &Event<'_>) -> Checked<()> {
    let cause = "the fields are read before a `hook` that comes `before`, which may change them. Hook another capture.";
    require(event.hook != Some(Hook::Before), cause)
}

/// Statements that record these events.
pub fn emit(events: &[String], method: &str) -> String {
    events.iter().map(|event| format!(" {event}.{method}();")).collect()
}
