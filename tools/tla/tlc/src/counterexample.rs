//! The states that TLC prints, kept as text until they are written out.

use crate::message::{Message, code};
use model_values::trace::{Edge, Graph, Lasso, Step, Trace};
use std::collections::HashMap;
use std::io;
use std::path::Path;
use system::spool::Spool;
use tla_model::source_map::{SourceMap, Span, spans};
use tla_syntax::printed;

type Label = (String, Option<Span>);

/// Reads `<Take line 1, col 2 to ...>`.
fn label(heading: &str) -> Label {
    let heading = heading.split_once('<').map_or(heading, |(_, label)| label);
    match spans(heading).next_back() {
        Some((span, range)) => (heading[..range.start].trim().to_owned(), Some(span)),
        None => (heading.trim_end_matches('>').to_owned(), None),
    }
}

pub struct Counterexample {
    /// Each state's heading and text.
    states: Spool<(String, String)>,
    /// The bridge's names, which are better than those in the headings.
    names: HashMap<usize, Label>,
    lasso: Option<Lasso>,
    /// With several workers, a second behaviour may follow the first.
    is_complete: bool,
}

impl Counterexample {
    pub fn new(scratch: &Path) -> Self {
        Self { states: Spool::new_in(scratch), names: HashMap::new(), lasso: None, is_complete: false }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_endless(&self) -> bool {
        self.lasso.is_some()
    }

    pub fn message(&mut self, message: &Message) -> io::Result<()> {
        let (heading, state) = message.text.split_once('\n').unwrap_or((&message.text, ""));
        let number = heading.split(':').next().and_then(|number| number.trim().parse::<usize>().ok());
        let is_state = matches!(message.code, code::STATE | code::BARE_STATE);
        self.is_complete |= self.is_endless() || (is_state && number == Some(1) && self.len() > 0);
        if self.is_complete {
            return Ok(());
        }
        if is_state {
            return self.states.push(&(heading.to_owned(), state.to_owned()));
        }
        let (number, action) = match message.code {
            code::STUTTERING => (Some(self.len()), None),
            _ => (number, Some(label(heading).0)),
        };
        let number = number.filter(|number| (1..=self.len()).contains(number));
        let number = number.ok_or_else(|| io::Error::other(format!("`{heading}` leads to no state")))?;
        self.lasso = Some(Lasso { start: number - 1, action });
        Ok(())
    }

    pub fn only_state(&mut self, state: &str) -> io::Result<()> {
        let is_first = self.len() == 0 && !state.is_empty();
        self.is_complete = true;
        if is_first { self.states.push(&(String::new(), state.to_owned())) } else { Ok(()) }
    }

    pub fn name_step(&mut self, index: usize, action: String, location: &str) {
        // Long arguments come pretty-printed.
        let action = action.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        self.names.insert(index, (action, spans(location).next().map(|(span, _)| span)));
    }

    pub fn into_trace(self, map: SourceMap<'_>) -> io::Result<Option<Trace<'static>>> {
        let (sources, ignores_layout) = (map.sources.to_vec(), map.ignores_layout);
        let Self { states, mut names, mut lasso, .. } = self;
        let len = states.len();
        if let (Some(Lasso { action: Some(action), .. }), Some((name, _))) = (&mut lasso, names.remove(&len)) {
            *action = map.call(&name);
        }
        let steps = states.into_items()?.enumerate().map(move |(index, item)| {
            let ((heading, text), map) = (item?, SourceMap { sources: &sources, ignores_layout });
            let (action, span) = (index > 0).then(|| names.remove(&index).unwrap_or_else(|| label(&heading))).unzip();
            let action = action.map(|action| map.call(&action));
            Ok(Step { action, location: span.flatten().map(|span| map.describe(&span)), state: printed::state(&text) })
        });
        Ok((len > 0).then(|| Trace { len, steps: Box::new(steps), lasso }))
    }
}

pub struct PrintedGraph {
    states: Spool<(String, bool)>,
    edges: Vec<Edge>,
    truncated: bool,
}

impl PrintedGraph {
    pub fn new(scratch: &Path) -> Self {
        Self { states: Spool::new_in(scratch), edges: Vec::new(), truncated: true }
    }

    pub fn state(&mut self, text: String, is_initial: bool) -> io::Result<()> {
        self.states.push(&(text, is_initial))
    }

    pub fn edge(&mut self, from: usize, to: usize, action: String) {
        self.edges.push(Edge { from, to, action });
    }

    pub fn end(&mut self, truncated: bool) {
        self.truncated = truncated;
    }

    pub fn into_graph(self) -> io::Result<Option<Graph<'static>>> {
        if self.states.is_empty() {
            return Ok(None);
        }
        let states = self.states.into_items()?.map(|item| item.map(|(text, initial)| (printed::state(&text), initial)));
        Ok(Some(Graph { states: Box::new(states), edges: self.edges, truncated: self.truncated }))
    }
}
