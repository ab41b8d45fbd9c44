//! Records the events of instrumented copies, for `tla_trace_check`. Compile it as the crate `formal_recorder`.
//!
//! A harness calls [`complete`] once its work is joined, and may use [`set_hook`] and hand-offs. The rest is for the
//! copies. Recording never panics: a failure is kept, and [`complete`] returns it and leaves the trace unfinished.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{cell::Cell, env, mem, path::Path, process, thread};

const BUFFER_BYTES: usize = 1 << 16;

type Hook = Arc<dyn Fn(&str, &str, &str) + Send + Sync>;

static TRACE: Mutex<Trace> = Mutex::new(Trace {
    binding: "",
    output: None,
    buffer: String::new(),
    events: 0,
    guards: BTreeMap::new(),
    accepted: BTreeMap::new(),
    failure: None,
    complete: false,
});
static HOOK: Mutex<Option<Hook>> = Mutex::new(None);
static CALLS: AtomicU64 = AtomicU64::new(1);
static THREADS: AtomicU64 = AtomicU64::new(1);

thread_local! {
    // Neither has a destructor, so both still work while a thread ends.
    static THREAD: u64 = THREADS.fetch_add(1, Ordering::Relaxed);
    static LAST_EVENT: Cell<u64> = const { Cell::new(0) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finishes the trace. It fails if there is no event, an accepted hand-off is unused, or recording failed.
pub fn complete() -> io::Result<()> {
    let mut trace = lock(&TRACE);
    if trace.complete {
        trace.fail("the trace was completed twice");
    } else if trace.events == 0 {
        trace.fail("no event was recorded. Was the program built from the instrumented copies?");
    } else if trace.accepted.values().any(|accepted| !accepted.passed_on) {
        trace.fail("a thread accepted a hand-off, and recorded no event after it");
    }
    if trace.failure.is_none() {
        let end = format!("{{\"end\":{{\"events\":{}}}}}\n", trace.events);
        trace.buffer += &end;
    }
    trace.complete = true;
    trace.flush();
    trace.failure.clone().map_or(Ok(()), |failure| Err(io::Error::other(failure)))
}

/// Has `hook(step, point, actor)` called at each capture with a `hook`, on the thread that reached it.
pub fn set_hook(hook: impl Fn(&str, &str, &str) + Send + Sync + 'static) {
    *lock(&HOOK) = Some(Arc::new(hook));
}

/// Stands for all that one thread had recorded at some moment.
#[derive(Clone, Debug)]
pub struct Handoff(Vec<u64>);

/// Call it before passing work to another thread, and send the result along.
pub fn capture_handoff() -> Handoff {
    let mut causes = Vec::from_iter(Some(LAST_EVENT.with(Cell::get)).filter(|&last| last != 0));
    if let Some(accepted) = lock(&TRACE).accepted.get_mut(&THREAD.with(|id| *id)) {
        accepted.passed_on = true;
        causes.extend(&accepted.causes);
    }
    Handoff(causes)
}

/// Orders this thread's next event after all that `handoff` stands for.
pub fn accept_handoff(handoff: &Handoff) {
    if !handoff.0.is_empty() {
        let mut trace = lock(&TRACE);
        let accepted = trace.accepted.entry(THREAD.with(|id| *id)).or_default();
        accepted.passed_on = false;
        accepted.causes.extend(&handoff.0);
        accepted.causes.sort_unstable();
        accepted.causes.dedup();
    }
}

#[derive(Default)]
struct Accepted {
    causes: Vec<u64>,
    passed_on: bool,
}

struct Trace {
    binding: &'static str,
    output: Option<Box<dyn Write + Send>>,
    /// Whole lines only, so that the program's own output never splits one.
    buffer: String,
    events: u64,
    guards: BTreeMap<usize, usize>,
    accepted: BTreeMap<u64, Accepted>,
    failure: Option<String>,
    complete: bool,
}

impl Trace {
    fn fail(&mut self, cause: &str) {
        if self.failure.is_none() {
            let _ = writeln!(io::stderr(), "rules_formal recorder: {cause}");
            self.failure = Some(cause.to_owned());
        }
    }

    fn flush(&mut self) {
        let Some(output) = &mut self.output else { return self.buffer.clear() };
        let written = output.write_all(self.buffer.as_bytes()).and_then(|()| output.flush());
        self.buffer.clear();
        if let Err(error) = written {
            self.fail(&format!("cannot write the trace: {error}"));
        }
    }

    fn record(&mut self, event: &Event) {
        if self.events == 0 {
            self.binding = event.binding;
            self.output = open().map_err(|error| self.fail(&format!("cannot create the trace: {error}"))).ok();
            self.buffer = format!("{{\"header\":{{\"version\":1,\"binding_id\":\"{}\"}}}}\n", event.binding);
        } else if self.binding != event.binding {
            self.fail("the program holds instrumented copies of two different bindings");
        }
        self.events += 1;
        LAST_EVENT.with(|last| last.set(self.events));
        let thread = THREAD.with(|id| *id);
        let _ = write!(self.buffer, "{{\"sequence\":{},{}{}", self.events, event.fields, event.closer);
        if let Some(address) = event.guard {
            let next = self.guards.len() + 1;
            let _ = write!(self.buffer, ",\"guard\":{}", self.guards.entry(address).or_insert(next));
        }
        if let Some(accepted) = self.accepted.remove(&thread) {
            let _ = write!(self.buffer, ",\"causes\":{:?}", accepted.causes);
        }
        let _ = writeln!(self.buffer, ",\"thread\":{thread}}}");
        // An event after the end must reach the file, so that the check refuses the trace.
        if self.complete || self.buffer.len() >= BUFFER_BYTES {
            self.flush();
        }
    }
}

fn open() -> io::Result<Box<dyn Write + Send>> {
    let Some(directory) = env::var_os("FORMAL_TRACE_DIR").filter(|directory| !directory.is_empty()) else {
        return Ok(Box::new(io::stdout()));
    };
    let mut attempt = 0;
    loop {
        let path = Path::new(&directory).join(format!("trace-{}-{attempt}.ndjson", process::id()));
        match OpenOptions::new().write(true).create_new(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            file => return Ok(Box::new(file?)),
        }
    }
}

/// What an event can hold.
#[diagnostic::on_unimplemented(
    message = "a capture records integers, Booleans and strings, and `{Self}` is none of these",
    note = "in the model's `capture`, name one of its fields, or write `as i64` after an enum"
)]
pub trait Value {
    fn write_json(&self, json: &mut String);
}

/// What can name an actor, an operation, a connection or an entity.
#[diagnostic::on_unimplemented(
    message = "an identity is an integer or a string, and `{Self}` is neither",
    note = "in the model's `capture`, name one of its fields, or write `as i64` after an enum"
)]
pub trait Identity: Value {}

macro_rules! displayed {
    ($($type:ty)*) => {$(
        impl Value for $type {
            fn write_json(&self, json: &mut String) {
                let _ = write!(json, "{self}");
            }
        }
    )*};
}
macro_rules! identities {
    ($($type:ty)*) => {$(impl Identity for $type {})*};
}
macro_rules! pointers {
    ($($type:ty),*) => {$(
        impl<T: Value + ?Sized> Value for $type {
            fn write_json(&self, json: &mut String) {
                T::write_json(self, json);
            }
        }
        impl<T: Identity + ?Sized> Identity for $type {}
    )*};
}
displayed!(bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
identities!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize str String Call);
pointers!(&T, &mut T, Box<T>, std::rc::Rc<T>, Arc<T>);

impl Value for str {
    fn write_json(&self, json: &mut String) {
        json.push('"');
        for character in self.chars() {
            match character {
                '"' | '\\' | '\0'..='\x1f' => json.push_str(&format!("\\u{:04x}", character as u32)),
                _ => json.push(character),
            }
        }
        json.push('"');
    }
}

impl Value for String {
    fn write_json(&self, json: &mut String) {
        self.as_str().write_json(json);
    }
}

#[doc(hidden)]
pub struct Call(u64);

#[doc(hidden)]
pub fn call() -> Call {
    Call(CALLS.fetch_add(1, Ordering::Relaxed))
}

impl Value for Call {
    fn write_json(&self, json: &mut String) {
        let _ = write!(json, "\"call:{}\"", self.0);
    }
}

/// Takes identities, the actor first; then arguments; then observations.
#[doc(hidden)]
pub struct Event {
    binding: &'static str,
    step: &'static str,
    point: &'static str,
    fields: String,
    /// Ends the list or object that `fields` is in.
    closer: &'static str,
    actor: (usize, usize),
    guard: Option<usize>,
    hook: &'static str,
}

#[doc(hidden)]
pub fn event(binding: &'static str, step: &'static str, point: &'static str) -> Event {
    let mut fields = String::with_capacity(192);
    fields.extend(["\"step\":\"", step, "\",\"point\":\"", point, "\""]);
    Event { binding, step, point, fields, closer: "", actor: (0, 0), guard: None, hook: "" }
}

impl Event {
    pub fn identity(mut self, key: &str, value: &(impl Identity + ?Sized)) -> Self {
        self.fields.extend([",\"", key, "\":"]);
        let start = self.fields.len();
        value.write_json(&mut self.fields);
        if key == "actor" {
            self.actor = (start, self.fields.len());
        }
        self
    }

    pub fn argument(mut self, value: &(impl Value + ?Sized)) -> Self {
        self.enter(",\"arguments\":[", "]");
        value.write_json(&mut self.fields);
        self
    }

    pub fn observe(mut self, state: &str, value: &(impl Value + ?Sized)) -> Self {
        self.enter(",\"observations\":{", "}");
        self.fields.extend(["\"", state, "\":"]);
        value.write_json(&mut self.fields);
        self
    }

    fn enter(&mut self, opener: &str, closer: &'static str) {
        let previous = mem::replace(&mut self.closer, closer);
        self.fields.extend(if previous == closer { ["", ","] } else { [previous, opener] });
    }

    pub fn guard<T: ?Sized>(self, guarded: &T) -> Self {
        Self { guard: Some((guarded as *const T).cast::<()>() as usize), ..self }
    }

    pub fn hook(self, when: &'static str) -> Self {
        Self { hook: when, ..self }
    }

    pub fn emit(self) {
        self.call_hook("before");
        lock(&TRACE).record(&self);
        self.call_hook("after");
    }

    fn call_hook(&self, when: &str) {
        let hook = if self.hook == when { lock(&HOOK).clone() } else { None };
        if let Some(hook) = hook {
            hook(self.step, self.point, self.fields[self.actor.0..self.actor.1].trim_matches('"'));
        }
    }
}

/// Lives while a statement runs, and records its event unless the statement reaches its end.
#[doc(hidden)]
pub struct Fault(Option<Event>);

impl Fault {
    pub fn watch(event: Event) -> Self {
        Self(Some(event))
    }

    pub fn ended(mut self) {
        self.0 = None;
    }
}

impl Drop for Fault {
    fn drop(&mut self) {
        if let Some(event) = self.0.take() {
            event.emit();
        }
    }
}

/// Declared just before a resource, and so dropped just after it.
#[doc(hidden)]
#[derive(Default)]
pub struct Cleanup {
    returned: Vec<Event>,
    panicked: Vec<Event>,
    was_panicking: bool,
}

/// Declared just after a resource, and so dropped just before it.
#[doc(hidden)]
pub struct Closing<'a>(&'a mut Cleanup);

impl Cleanup {
    pub fn watch<T>(&mut self, _resource: &T, returned: Vec<Event>, panicked: Vec<Event>) -> Closing<'_> {
        const { assert!(mem::needs_drop::<T>(), "`cleanup` is captured on a value whose drop does nothing") };
        (self.returned, self.panicked) = (returned, panicked);
        Closing(self)
    }
}

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.was_panicking = thread::panicking();
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let panicked = thread::panicking() && !self.was_panicking;
        mem::take(if panicked { &mut self.panicked } else { &mut self.returned }).into_iter().for_each(Event::emit);
    }
}
