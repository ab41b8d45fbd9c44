//! Everything that a check leaves behind: its log, `result.json`, `test.xml`, and its trace as ITF and HTML.

use crate::junit;
use crate::trace_log::{Notation, TraceLog};
use crate::trace_page::PageWriter;
use anyhow::Result;
use model_values::quint;
use model_values::trace::{Graph, ItfWriter, Lanes, Step, Trace};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use system::bazel_test::BazelTest;
use system::files;
use verdicts::result::{CheckResult, Verdict};

pub const RESULT_FILE: &str = "result.json";
pub const COUNTEREXAMPLE_FILE: &str = "counterexample.itf.json";
pub const PAGE_FILE: &str = "trace.html";

/// Writes a line to the test's log. A closed pipe must not change a verdict.
pub fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// A recorded execution, or the end of one.
pub struct Execution {
    pub steps: Vec<Step>,
    pub lanes: Lanes,
    /// How many of the steps are a behaviour of the model.
    pub behaviour: usize,
}

/// What a check shows beside its result.
#[derive(Default)]
pub struct Exhibit {
    pub trace: Option<Trace<'static>>,
    pub graph: Option<Graph<'static>>,
    pub execution: Option<Execution>,
    /// For the log, after the errors and the steps of `trace`.
    pub text: Option<String>,
}

impl Exhibit {
    /// Writes the page and the ITF file, and returns the text for the log.
    pub fn write(mut self, directory: &Path, result: &CheckResult) -> Result<Option<String>> {
        if let Some(section) = result.sections.get(quint::SECTION) {
            self.restate(serde_json::from_value(section.clone())?);
        }
        if let Some(execution) = &self.execution {
            write_execution(directory, result, execution)?;
        }
        let steps = write_trace_files(directory, result, self.trace, self.graph)?;
        Ok([steps, self.text].into_iter().flatten().reduce(|steps, text| format!("{steps}\n{text}")))
    }

    /// Gives the states of a translated model the names and the types that they have in Quint.
    fn restate(&mut self, variables: quint::Variables) {
        for step in self.execution.iter_mut().flat_map(|execution| &mut execution.steps) {
            step.state = variables.restate(std::mem::take(&mut step.state));
        }
        self.graph = self.graph.take().map(|graph| {
            let variables = variables.clone();
            let states = graph.states.map(move |each| each.map(|(state, first)| (variables.restate(state), first)));
            Graph { states: Box::new(states), ..graph }
        });
        self.trace = self.trace.take().map(|trace| {
            let restate = move |step: Step| Step { state: variables.restate(step.state), ..step };
            Trace { steps: Box::new(trace.steps.map(move |step| step.map(&restate))), ..trace }
        });
    }
}

/// `steps` follow the errors in the log.
pub(crate) fn log(result: &CheckResult, steps: Option<&str>) -> String {
    let mut log = format!("{}: {}\n", result.verdict, result.summary);
    let (errors, remarks): (Vec<_>, Vec<_>) = result.diagnostics.iter().partition(|each| each.is_error());
    errors.iter().for_each(|error| log += &format!("{error}\n"));
    if let Some(steps) = steps {
        log += &format!("\n{steps}\n");
    }
    remarks.iter().for_each(|remark| log += &format!("{remark}\n"));
    if let Some(remark) = result.expectation_remark() {
        log += &format!("{remark}\n");
    }
    log
}

pub(crate) fn publish(test: &BazelTest, result: &CheckResult, steps: Option<&str>) -> Result<()> {
    let mut log = log(result, steps);
    if test.outputs.join(PAGE_FILE).exists() {
        log += &format!(
            "To step through it: bazel run @rules_formal//:formal -- open {}\n",
            shlex::try_quote(&result.label)?
        );
    }
    say(log.trim_end());

    files::write_json(&test.outputs.join(RESULT_FILE), result)?;
    if let Some(path) = &test.xml_file {
        files::write(path, junit::render(result, &log))?;
    }
    Ok(())
}

/// Writes the page for the end of a recorded execution, and its behaviour as ITF.
fn write_execution(directory: &Path, result: &CheckResult, execution: &Execution) -> Result<()> {
    let Execution { steps, lanes, behaviour } = execution;
    let create = |name| File::create(directory.join(name)).map(BufWriter::new);
    let vars: Vec<_> = steps.iter().take(1).flat_map(|step| &step.state).map(|(name, _)| name.clone()).collect();
    let mut page = PageWriter::begin(create(PAGE_FILE)?, result, Some(lanes))?;
    steps.iter().try_for_each(|step| page.step(step))?;
    page.end(&vars, None, None)?;
    if result.verdict == Verdict::Rejected {
        let mut itf = ItfWriter::begin(create(COUNTEREXAMPLE_FILE)?, &result.label, &result.summary)?;
        steps[..*behaviour].iter().try_for_each(|step| itf.step(step))?;
        itf.end(&vars, None)?;
    }
    Ok(())
}

/// Returns the trace as text.
fn write_trace_files(
    directory: &Path,
    result: &CheckResult,
    trace: Option<Trace<'_>>,
    graph: Option<Graph<'_>>,
) -> io::Result<Option<String>> {
    if trace.is_none() && graph.is_none() {
        return Ok(None);
    }
    let create = |name| File::create(directory.join(name)).map(BufWriter::new);
    let mut page = PageWriter::begin(create(PAGE_FILE)?, result, None)?;
    let Some(trace) = trace else {
        return page.end(&[], None, graph).map(|()| None);
    };
    // The steps that lead to an evaluation error are no counterexample.
    let mut itf = match result.verdict {
        Verdict::Rejected => Some(ItfWriter::begin(create(COUNTEREXAMPLE_FILE)?, &result.label, &result.summary)?),
        _ => None,
    };
    let mut log = TraceLog::new(trace.len, trace.lasso.clone());
    if result.sections.contains_key(quint::SECTION) {
        log.notation = Notation::Quint;
    }
    let mut vars = Vec::new();
    for step in trace.steps {
        let step = step?;
        if vars.is_empty() {
            vars = step.state.iter().map(|(name, _)| name.clone()).collect();
        }
        page.step(&step)?;
        itf.iter_mut().try_for_each(|itf| itf.step(&step))?;
        log.step(step);
    }
    page.end(&vars, trace.lasso.as_ref(), graph)?;
    itf.into_iter().try_for_each(|itf| itf.end(&vars, trace.lasso.as_ref()))?;
    Ok(Some(log.finish()))
}
