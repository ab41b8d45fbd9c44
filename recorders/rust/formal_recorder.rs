//! Records the events of instrumented copies, for `tla_trace_check`. Compile it as the crate `formal_recorder`.
//!
//! A harness calls [`complete`] once its work is joined, and may use [`set_hook`] and hand-offs. The rest is for the
//! copies. Recording never panics: a failure is kept, and [`complete`] returns it and leaves the trace unfinished.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Write as _};
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, mem, path::Path, process, thread};

const BUFFER_BYTES: usize = 1 << 16;

type Hook = Arc<dyn Fn(&str, &str, &str) + Send + Sync>;

static RECORDING: Mutex<Recording> = Mutex::new(Recording {
    traces: Vec::new(),
    guards: BTreeMap::new(),
    unused_handoffs: BTreeSet::new(),
    failure: Failure(None),
    complete: false,
});
static HOOK: Mutex<Option<Hook>> = Mutex::new(None);
static CALLS: AtomicU64 = AtomicU64::new(1);
static THREADS: AtomicU64 = AtomicU64::new(1);
/// The events that are being built or wait in a hook. The program may catch a panic that cuts one short.
static UNDER_WAY: AtomicU64 = AtomicU64::new(0);

thread_local! {
    // It has no destructor, so it still works while a thread ends.
    static THREAD: u64 = THREADS.fetch_add(1, Ordering::Relaxed);
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finishes each binding's trace. It fails if there is no event, an accepted hand-off is unused, or recording failed.
pub fn complete() -> io::Result<()> {
    let Recording { traces, unused_handoffs, failure, complete, .. } = &mut *lock(&RECORDING);
    if mem::replace(complete, true) {
        failure.set("the trace was completed twice");
    } else if UNDER_WAY.load(Ordering::Relaxed) > 0 {
        failure.set("an event is lost: reading a value or a hook panicked, or its thread was not joined");
    } else if traces.is_empty() {
        failure.set("no event was recorded. Was the program built from the instrumented copies?");
    } else if !unused_handoffs.is_empty() {
        failure.set("a thread accepted a hand-off, and recorded no event after it");
    }
    for trace in traces {
        if failure.0.is_none() {
            let _ = writeln!(trace.buffer, "{{\"end\":{{\"events\":{}}}}}", trace.events);
        }
        trace.flush(failure);
    }
    failure.0.clone().map_or(Ok(()), |failure| Err(io::Error::other(failure)))
}

/// Has `hook(step, point, actor)` called at each capture with a `hook`, on the thread that reached it.
pub fn set_hook(hook: impl Fn(&str, &str, &str) + Send + Sync + 'static) {
    *lock(&HOOK) = Some(Arc::new(hook));
}

/// Stands for all that one thread had recorded at some moment.
#[derive(Clone, Debug)]
pub struct Handoff(Vec<BTreeSet<u64>>);

/// Call it before passing work to another thread, and send the result along.
pub fn capture_handoff() -> Handoff {
    let (mut recording, thread) = (lock(&RECORDING), THREAD.with(|id| *id));
    recording.unused_handoffs.remove(&thread);
    let causes = |trace: &Trace| {
        trace.accepted.get(&thread).into_iter().flatten().chain(trace.last.get(&thread)).copied().collect()
    };
    Handoff(recording.traces.iter().map(causes).collect())
}

/// Orders this thread's next event after all that `handoff` stands for.
pub fn accept_handoff(handoff: &Handoff) {
    let Recording { traces, unused_handoffs, .. } = &mut *lock(&RECORDING);
    let thread = THREAD.with(|id| *id);
    for (trace, causes) in traces.iter_mut().zip(&handoff.0).filter(|(_, causes)| !causes.is_empty()) {
        trace.accepted.entry(thread).or_default().extend(causes);
        unused_handoffs.insert(thread);
    }
}

struct Recording {
    traces: Vec<Trace>,
    guards: BTreeMap<usize, usize>,
    /// The threads that accepted one, and have neither recorded an event since nor passed it on.
    unused_handoffs: BTreeSet<u64>,
    failure: Failure,
    complete: bool,
}

/// The first one.
struct Failure(Option<String>);

impl Failure {
    fn set(&mut self, cause: &str) {
        if self.0.is_none() {
            let _ = writeln!(io::stderr(), "rules_formal recorder: {cause}");
            self.0 = Some(cause.to_owned());
        }
    }
}

/// The events of one binding.
#[derive(Default)]
struct Trace {
    binding: &'static str,
    output: Option<Box<dyn Write + Send>>,
    /// Whole lines only, so that the program's own output never splits one.
    buffer: String,
    events: u64,
    /// By thread, as is `accepted`.
    last: BTreeMap<u64, u64>,
    accepted: BTreeMap<u64, BTreeSet<u64>>,
}

impl Trace {
    fn flush(&mut self, failure: &mut Failure) {
        let Some(output) = &mut self.output else { return self.buffer.clear() };
        let written = output.write_all(self.buffer.as_bytes()).and_then(|()| output.flush());
        self.buffer.clear();
        if let Err(error) = written {
            failure.set(&format!("cannot write the trace: {error}"));
        }
    }
}

impl Recording {
    fn begin(&mut self, binding: &'static str) -> usize {
        let output = open(self.traces.is_empty());
        let output = output.map_err(|error| self.failure.set(&format!("cannot create the trace: {error}"))).ok();
        let buffer = format!("{{\"header\":{{\"version\":1,\"binding_id\":\"{binding}\"}}}}\n");
        self.traces.push(Trace { binding, output, buffer, ..Trace::default() });
        self.traces.len() - 1
    }

    fn record(&mut self, event: &Event) {
        let known = self.traces.iter().position(|trace| trace.binding == event.binding);
        let index = known.unwrap_or_else(|| self.begin(event.binding));
        let (trace, thread) = (&mut self.traces[index], THREAD.with(|id| *id));
        trace.events += 1;
        trace.last.insert(thread, trace.events);
        self.unused_handoffs.remove(&thread);
        let _ = write!(trace.buffer, "{{\"sequence\":{}{}{}", trace.events, event.fields, event.closer);
        if let Some(address) = event.guard {
            let next = self.guards.len() + 1;
            let _ = write!(trace.buffer, ",\"guard\":{}", self.guards.entry(address).or_insert(next));
        }
        if let Some(causes) = trace.accepted.remove(&thread) {
            let _ = write!(trace.buffer, ",\"causes\":{:?}", Vec::from_iter(causes));
        }
        let _ = writeln!(trace.buffer, ",\"thread\":{thread}}}");
        // The check must see that a killed program began a trace, and that an event came after the end.
        if trace.events == 1 || self.complete || trace.buffer.len() >= BUFFER_BYTES {
            trace.flush(&mut self.failure);
        }
    }
}

fn open(is_first: bool) -> io::Result<Box<dyn Write + Send>> {
    let Some(directory) = env::var_os("FORMAL_TRACE_DIR").filter(|directory| !directory.is_empty()) else {
        let cause = "a program that records for several bindings needs $FORMAL_TRACE_DIR";
        return if is_first { Ok(Box::new(io::stdout())) } else { Err(io::Error::other(cause)) };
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
    message = "`arguments` are integers, Booleans and strings, and `{Self}` is none of these",
    note = "in the model's `capture`, use `parameters`, which takes any value that implements `Debug`"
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

impl Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"call:{}\"", self.0)
    }
}

/// A value in JSON.
#[doc(hidden)]
pub struct Debugged(String);

impl Value for Debugged {
    fn write_json(&self, json: &mut String) {
        json.push_str(&self.0);
    }
}

/// Reads a value from its `Debug` text, since Rust has no reflection. `structs` names the types that are no variants,
/// and a struct with any field in `kept` keeps only those. Both are separated by spaces.
#[doc(hidden)]
pub fn debugged(value: &(impl Debug + ?Sized), structs: &str, kept: &str) -> Debugged {
    let text = format!("{value:?}");
    let mut reader = DebugReader { rest: &text, structs, kept };
    Debugged(reader.value().filter(|_| reader.rest.is_empty()).unwrap_or_else(|| unserializable(&text)))
}

fn quoted(text: &str) -> String {
    let mut json = String::new();
    text.write_json(&mut json);
    json
}

/// The check refuses it, and says where it is.
fn unserializable(text: &str) -> String {
    format!("{{\"#unserializable\":{}}}", quoted(text))
}

/// Each method gives JSON, or None for text that `derive(Debug)` and the standard collections would not write.
struct DebugReader<'a> {
    rest: &'a str,
    structs: &'a str,
    kept: &'a str,
}

impl<'a> DebugReader<'a> {
    fn take(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find([',', ':', ' ', '(', ')', '[', ']', '{', '}']).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    fn until<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(closer) {
            items.push(item(self)?);
            (self.take(", ") || self.take(",") || self.rest.starts_with(closer)).then_some(())?;
        }
        Some(items)
    }

    fn value(&mut self) -> Option<String> {
        if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.take(quote)) {
            return self.text(quote);
        } else if let Some((_, closer)) = [("[", "]"), ("(", ")")].into_iter().find(|(opener, _)| self.take(opener)) {
            return Some(format!("[{}]", self.until(closer, Self::value)?.join(",")));
        } else if self.take("{") {
            return self.set_or_map();
        }
        let name = Some(self.word()).filter(|word| !word.is_empty())?;
        let content = if self.take("(") {
            let mut items = self.until(")", Self::value)?;
            if items.len() == 1 { items.remove(0) } else { format!("[{}]", items.join(",")) }
        } else if self.take(" { ") {
            self.fields()?
        } else {
            return Some(match name {
                "None" => "null".to_owned(),
                "true" | "false" => name.to_owned(),
                _ if name.parse::<i128>().is_ok_and(|number| number.to_string() == name) => name.to_owned(),
                _ if name.starts_with(char::is_uppercase) && name != "NaN" => quoted(name),
                _ => unserializable(name),
            });
        };
        let is_struct = name == "Some" || self.structs.split(' ').any(|each| each == name);
        Some(if is_struct { content } else { format!("{{\"tag\":{},\"value\":{content}}}", quoted(name)) })
    }

    fn text(&mut self, quote: &str) -> Option<String> {
        let mut text = String::new();
        while !self.take(quote) {
            let is_escaped = self.take("\\");
            let mut characters = self.rest.chars();
            let character = characters.next()?;
            self.rest = characters.as_str();
            text.push(match character {
                _ if !is_escaped => character,
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let digits;
                    (digits, self.rest) = self.rest.strip_prefix('{')?.split_once('}')?;
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                _ => character,
            });
        }
        Some(quoted(&text))
    }

    fn set_or_map(&mut self) -> Option<String> {
        let mut tag = "#set";
        let items = self.until("}", |reader| {
            let key = reader.value()?;
            if !reader.take(": ") {
                return Some(key);
            }
            tag = "#map";
            Some(format!("[{key},{}]", reader.value()?))
        })?;
        // An empty array fits both an empty set and an empty function.
        Some(if items.is_empty() { "[]".to_owned() } else { format!("{{\"{tag}\":[{}]}}", items.join(",")) })
    }

    fn fields(&mut self) -> Option<String> {
        let fields = self.until(" }", |reader| match reader.word() {
            ".." => Some(("..", unserializable("a field that `Debug` leaves out"))),
            name => reader.take(": ").then(|| Some((name, reader.value()?)))?,
        })?;
        let is_kept = |name: &str| self.kept.split(' ').any(|each| each == name);
        let keeps_all = !fields.iter().any(|(name, _)| is_kept(name));
        let shown = fields.iter().filter(|(name, _)| keeps_all || is_kept(name));
        let shown: Vec<_> = shown.map(|(name, value)| format!("{}:{value}", quoted(name))).collect();
        Some(format!("{{{}}}", shown.join(",")))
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
    UNDER_WAY.fetch_add(1, Ordering::Relaxed);
    let mut fields = String::with_capacity(192);
    fields.extend([",\"step\":\"", step, "\",\"point\":\"", point, "\""]);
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
        let event = self.built();
        lock(&RECORDING).record(&event);
        event.call_hook("after");
    }

    fn built(self) -> Self {
        UNDER_WAY.fetch_sub(1, Ordering::Relaxed);
        self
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
        Self(Some(event.built()))
    }

    pub fn ended(mut self) {
        self.0 = None;
    }
}

impl Drop for Fault {
    fn drop(&mut self) {
        if let Some(event) = self.0.take() {
            lock(&RECORDING).record(&event);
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
        [self.returned, self.panicked] = [returned, panicked].map(|all| all.into_iter().map(Event::built).collect());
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
        for event in if panicked { &self.panicked } else { &self.returned } {
            lock(&RECORDING).record(event);
        }
    }
}
