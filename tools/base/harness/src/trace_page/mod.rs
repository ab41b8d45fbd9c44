//! One self-contained HTML page for stepping through a behaviour.

mod edits;

use edits::Variables;
use model_values::trace::{Graph, Lanes, Lasso, StateJson, Step};
use model_values::value::ModelValues;
use serde_json::json;
use std::io::{self, Write};
use verdicts::result::CheckResult;

/// Escapes `<`, so that no text of a user's can end the script element that holds the data.
struct InScript<W>(W);

impl<W: Write> Write for InScript<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (index, part) in bytes.split(|&byte| byte == b'<').enumerate() {
            self.0.write_all(if index == 0 { b"" } else { b"\\u003c" })?;
            self.0.write_all(part)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The page is one file, so its modules become one. Each import is on a line of its own.
fn script() -> String {
    let modules = [
        include_str!("script/elements.js"),
        include_str!("script/values.js"),
        include_str!("script/edits.js"),
        include_str!("script/state.js"),
        include_str!("script/table.js"),
        include_str!("script/steps.js"),
        include_str!("script/layout.js"),
        include_str!("script/graph.js"),
        include_str!("script/viewer.js"),
    ];
    modules.iter().flat_map(|module| module.split_inclusive('\n')).filter(|line| !line.starts_with("import ")).collect()
}

/// Writes the page one step at a time.
pub struct PageWriter<W> {
    data: InScript<W>,
    after_data: String,
    steps: usize,
    variables: Variables,
}

impl<W: Write> PageWriter<W> {
    pub fn begin(mut out: W, result: &CheckResult, lanes: Option<&Lanes>) -> io::Result<Self> {
        let (before, after) = include_str!("page.html").split_once("/*DATA*/").expect("the template has a marker");
        let filled = |part: &str| part.replace("/*STYLE*/", include_str!("page.css")).replace("/*SCRIPT*/", &script());
        out.write_all(filled(before).as_bytes())?;
        let details: Vec<_> = result.diagnostics.iter().map(ToString::to_string).collect();
        let (title, verdict, headline) = (json!(result.label), json!(result.verdict), json!(result.summary));
        let mut data = InScript(out);
        write!(
            data,
            r#"{{"title":{title},"verdict":{verdict},"headline":{headline},"check":{},"is_quint":{},"details":{},"lanes":{},"trace":"#,
            json!(result.check),
            result.sections.contains_key(model_values::quint::SECTION),
            json!(details),
            json!(lanes)
        )?;
        Ok(Self { data, after_data: filled(after), steps: 0, variables: Variables::default() })
    }

    pub fn step(&mut self, step: &Step) -> io::Result<()> {
        self.data.write_all(if self.steps == 0 { br#"{"steps":["# } else { b"," })?;
        self.steps += 1;
        let edits = self.variables.edits_to(&step.state)?;
        Ok(serde_json::to_writer(&mut self.data, &(&step.action, &step.location, edits))?)
    }

    pub fn end(mut self, vars: &[String], lasso: Option<&Lasso>, graph: Option<Graph<'_>>) -> io::Result<()> {
        if self.steps == 0 {
            write!(self.data, "null")?;
        } else {
            let (start, action) = (json!(lasso.map(|lasso| lasso.start)), json!(lasso.map(|lasso| &lasso.action)));
            write!(self.data, r#"],"vars":{},"loop":{start},"loop_action":{action}}}"#, json!(vars))?;
        }
        write!(self.data, r#","graph":"#)?;
        match graph {
            Some(graph) => self.graph(graph)?,
            None => write!(self.data, "null")?,
        }
        write!(self.data.0, "}}{}", self.after_data)?;
        self.data.flush()
    }

    fn graph(&mut self, graph: Graph<'_>) -> io::Result<()> {
        write!(self.data, r#"{{"truncated":{},"edges":"#, graph.truncated)?;
        serde_json::to_writer(&mut self.data, &graph.edges)?;
        write!(self.data, r#","states":["#)?;
        for (index, state) in graph.states.enumerate() {
            let (state, initial) = state?;
            write!(self.data, r#"{}{{"initial":{initial},"values":"#, if index == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut self.data, &StateJson(&state, ModelValues::Tagged))?;
            write!(self.data, "}}")?;
        }
        write!(self.data, "]}}")
    }
}
