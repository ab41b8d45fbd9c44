//! A trace: its header, then its states.

use super::scanner::{self, Scanner};
use crate::trace::State;
use crate::value::Value;
use diagnostics::{Diagnostic, Location};
use std::fs::File;
use std::path::Path;

/// All of a trace but its states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub vars: Vec<String>,
    /// Constants, whose values are in the first state.
    pub params: Vec<String>,
    /// ModelMirrors' list of the variables that hold an action's arguments.
    pub param_vars: Vec<String>,
    /// The state that follows the last one.
    pub loop_start: Option<u64>,
    /// The members of `#meta` that are strings.
    pub meta: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItfState {
    /// Every member whose name does not start with `#`, sorted by name. All of `vars` are among them.
    pub values: State,
    /// The members of `#meta` that are strings, such as our `action`.
    pub meta: Vec<(String, String)>,
    /// The line and the column where it starts.
    pub position: (u32, u32),
}

/// Iterates over a trace's states. The first error ends it. Only its end shows that the whole file is sound.
pub struct ItfReader<'a> {
    json: Scanner<'a>,
    shown_path: String,
    header: Header,
    has_states: bool,
    is_done: bool,
}

impl ItfReader<'static> {
    /// Errors call the file `shown_path`.
    pub fn open(path: &Path, shown_path: &str) -> Result<Self, Diagnostic> {
        let unreadable = |error| Diagnostic::error(format!("cannot read {shown_path}: {error}"));
        Self::start(|| File::open(path).map(Scanner::reading).map_err(unreadable), shown_path, false)
    }
}

impl<'a> ItfReader<'a> {
    pub fn over(text: &'a [u8], shown_path: &str) -> Result<Self, Diagnostic> {
        Self::start(|| Ok(Scanner::over(text)), shown_path, true)
    }

    fn start(
        scan: impl Fn() -> Result<Scanner<'a>, Diagnostic>,
        shown_path: &str,
        always_looks_ahead: bool,
    ) -> Result<Self, Diagnostic> {
        let located = |error: Box<scanner::Error>| error.in_file(shown_path);
        let (mut json, mut header) = (scan()?, Header::default());
        let (has_vars, has_states) = read_up_to_states(&mut json, &mut header).map_err(located)?;
        if !has_vars || always_looks_ahead {
            look_ahead(&mut scan()?, &mut header).map_err(located)?;
        }
        Ok(Self { json, shown_path: shown_path.to_owned(), header, has_states, is_done: false })
    }

    /// `vars` is known from the start. What follows both `vars` and `states` in a file is known after the last state.
    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn bytes_read(&self) -> u64 {
        self.json.offset()
    }

    pub fn location_of(&self, state: &ItfState) -> Location {
        Location::new(&self.shown_path, state.position.0, state.position.1)
    }

    fn read_state(&mut self) -> scanner::Result<Option<ItfState>> {
        let json = &mut self.json;
        if !self.has_states {
            return read_after_states(json, &mut self.header).map(|_| None);
        }
        json.start_piece();
        json.peek()?;
        let (position, mut meta) = (json.position(), Vec::new());
        let values = json.state(|json, name| if name == "#meta" { read_meta(json, &mut meta) } else { json.skip() })?;
        let is_missing = |name: &&String| values.binary_search_by(|(other, _)| other.cmp(name)).is_err();
        // Quint lists its own bookkeeping, or leaves it out, as it likes.
        if let Some(name) = self.header.vars.iter().filter(is_missing).find(|name| !name.starts_with("mbt::")) {
            return json.error_at(position, format!("this state has no value for `{name}`, which is in `vars`"));
        }
        self.has_states = json.next_item()?;
        Ok(Some(ItfState { values, meta, position }))
    }
}

impl Iterator for ItfReader<'_> {
    type Item = Result<ItfState, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let state = self.read_state().map_err(|error| error.in_file(&self.shown_path)).transpose();
        self.is_done = !matches!(state, Some(Ok(_)));
        state
    }
}

/// Returns whether `vars` came first, and whether there is a first state.
fn read_up_to_states(json: &mut Scanner<'_>, header: &mut Header) -> scanner::Result<(bool, bool)> {
    json.skip_byte_order_mark()?;
    let (mut has_vars, mut has_more) = (false, json.open_object()?);
    while has_more {
        let key = json.key()?;
        if key == "states" {
            return Ok((has_vars, json.open_array()?));
        }
        has_vars |= key == "vars";
        read_member(json, &key, header)?;
        has_more = json.next_member()?;
    }
    json.error_at((1, 1), "this is not an ITF trace: it has no `states`")
}

/// Returns whether `vars` was there.
fn read_after_states(json: &mut Scanner<'_>, header: &mut Header) -> scanner::Result<bool> {
    let mut has_vars = false;
    while json.next_member()? {
        let key = json.key()?;
        if key == "states" {
            return json.error("this trace has `states` twice");
        }
        has_vars |= key == "vars";
        read_member(json, &key, header)?;
    }
    json.end().map(|()| has_vars)
}

fn look_ahead(json: &mut Scanner<'_>, header: &mut Header) -> scanner::Result<()> {
    let (has_vars, mut has_states) = read_up_to_states(json, header)?;
    while has_states {
        json.start_piece();
        json.skip()?;
        has_states = json.next_item()?;
    }
    if read_after_states(json, header)? || has_vars {
        return Ok(());
    }
    json.error_at((1, 1), "this is not an ITF trace: it has no `vars`")
}

fn read_member(json: &mut Scanner<'_>, key: &str, header: &mut Header) -> scanner::Result<()> {
    json.start_piece();
    match key {
        "vars" => header.vars = json.array(Scanner::string)?,
        _ if json.peek()? == Some(b'n') => json.skip()?,
        "params" => header.params = json.array(Scanner::string)?,
        "param_vars" => header.param_vars = json.array(Scanner::string)?,
        "#meta" => read_meta(json, &mut header.meta)?,
        "loop" => match (json.position(), json.value()?) {
            (_, Value::Int(index @ 0..)) => header.loop_start = Some(index as u64),
            (start, _) => return json.error_at(start, "`loop` must be the index of a state"),
        },
        _ => json.skip()?,
    }
    Ok(())
}

fn read_meta(json: &mut Scanner<'_>, strings: &mut Vec<(String, String)>) -> scanner::Result<()> {
    strings.clear();
    if json.peek()? != Some(b'{') {
        return json.skip();
    }
    json.object(|json, key| match json.peek()? {
        Some(b'"') => json.string().map(|text| strings.push((key, text))),
        _ => json.skip(),
    })
}
