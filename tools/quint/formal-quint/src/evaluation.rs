//! What the tests that run Quint's evaluator have in common.

use anyhow::{Result, bail, ensure};
use diagnostics::Diagnostic;
use harness::Context;
use model_values::itf::Scanner;
use model_values::quint::{SECTION, Shown};
use model_values::trace::{Step, Trace};
use model_values::value::Value;
use quint::answers::{self, Answer};
use quint::bridge::{Bridge, Runtime, Session, Subject};
use quint::sources::Sources;
use serde::Deserialize;
use serde_json::json;
use std::path::absolute;
use system::files;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::fingerprint::Fingerprint;
use verdicts::result::{Input, Tool};

/// Quint's code for an `assert` or an `expect` that is false.
pub const ASSERTION_FAILED: &str = "QNT508";

#[derive(Deserialize)]
struct RuntimeFiles {
    node: String,
    bundle: String,
    /// The Rust evaluator, which takes the place of the TypeScript one.
    evaluator: Option<String>,
}

#[derive(Deserialize)]
pub struct Evaluation {
    runtime: RuntimeFiles,
    sources: String,
    subject: Subject,
    heap_megabytes: u64,
}

impl Evaluation {
    pub fn is_in_rust(&self) -> bool {
        self.runtime.evaluator.is_some()
    }

    pub fn run(
        &self,
        command: &str,
        mut options: serde_json::Value,
        context: &Context,
        finding: &mut Finding,
    ) -> Result<(Sources, Session)> {
        let Context { test, runfiles, .. } = context;
        let sources: Sources = files::read_json(&runfiles.path(&self.sources)?)?;
        let inputs = sources.files.values();
        finding
            .inputs
            .extend(inputs.map(|file| Input { path: file.shown.clone(), sha256: files::sha256(file.code.as_bytes()) }));
        // The evaluator's states need no restating.
        finding.sections.insert(SECTION, json!({}));
        if !sources.edited.is_empty() {
            finding.raise(Caveat::EditedModel { paths: Vec::from_iter(sources.edited.clone()).join(" and ") });
        }
        if let Some(evaluator) = &self.runtime.evaluator {
            options["evaluator"] = json!(absolute(runfiles.path(evaluator)?)?);
        }
        let runtime =
            Runtime { node: runfiles.path(&self.runtime.node)?, bundle: runfiles.path(&self.runtime.bundle)? };
        let (scratch, heap_megabytes, deadline) = (&test.scratch, self.heap_megabytes, test.deadline());
        let session = Bridge { runtime: &runtime, sources: &sources, scratch, heap_megabytes, deadline }.ask(
            command,
            &self.subject,
            options,
        )?;
        if let Some(Answer::Versions { quint, node }) = session.answers.first() {
            finding.tools = tools(quint, if self.is_in_rust() { "rust" } else { "typescript" }, node);
        }
        if !session.output.is_empty() {
            finding.diagnostics.push(Diagnostic::note(format!("Quint printed:\n{}", session.output.join("\n"))));
        }
        Ok((sources, session))
    }
}

fn tools(quint: &str, evaluator: &str, node: &str) -> Vec<Tool> {
    let parts = Fingerprint::of_this_test().map(|fingerprint| fingerprint.parts).unwrap_or_default();
    let tool = |name: &str, version: &str| {
        let part = parts.iter().find(|part| part.kind == "tool" && part.name.trim_end_matches(".exe") == name);
        Tool { name: name.to_owned(), version: Some(version.to_owned()), sha256: part.map(|part| part.value.clone()) }
    };
    vec![
        tool("quint", quint),
        tool("quint evaluator", evaluator),
        tool("node", node),
        tool("formal-quint", env!("CARGO_PKG_VERSION")),
    ]
}

pub fn refuse_arguments(arguments: &[String]) -> Result<()> {
    ensure!(arguments.is_empty(), "this test does not know the argument {}. Use its attributes.", arguments[0]);
    Ok(())
}

fn value(itf: &str) -> Result<Value> {
    Ok(Scanner::over(itf.as_bytes()).value().map_err(|error| error.in_file("Quint's trace"))?.normalized())
}

pub fn trace(steps: &[answers::Step], sources: &Sources) -> Result<Option<Trace<'static>>> {
    let mut shown = Vec::new();
    for (index, answers::Step { state, action }) in steps.iter().enumerate() {
        let Value::Record(state) = value(state)? else { bail!("Quint gave a state that is no record") };
        let action = action.as_ref().filter(|_| index > 0);
        let arguments = action.iter().flat_map(|action| &action.arguments);
        let arguments = arguments.map(|itf| Ok(Shown(&value(itf)?).to_string())).collect::<Result<Vec<_>>>()?;
        let name = action.map_or("a step", |action| &action.name);
        let label = if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) };
        let location = action.and_then(|action| sources.location(action.place.as_ref()?)).map(|at| at.to_string());
        shown.push(Ok(Step { action: (index > 0).then_some(label), location, state }));
    }
    Ok((!shown.is_empty()).then(|| Trace { len: shown.len(), steps: Box::new(shown.into_iter()), lasso: None }))
}
