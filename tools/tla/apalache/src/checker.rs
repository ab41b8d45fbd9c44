//! Puts queries about one prepared model to one JVM.

use crate::faults::survey::Survey;
use crate::faults::{Reached, repair};
use crate::finding::{self, Finding};
use crate::jvm::{self, Jvm};
use crate::pipe::{Pipe, RUN_DIRECTORY, Run};
use crate::query::{Behaviours, CONFIG_FILE, Query};
use crate::signatures;
use crate::transcript::Transcript;
use crate::{ir, naming};
use anyhow::{Context, Result, bail};
use model_values::value::Value;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;
use tla_model::model::{Model, Source, Symbolic};
use tla_syntax::config::Keyword;

const PARSED_MODULE: &str = "FormalParsed.json";
const TYPED_MODULE: &str = "FormalTyped.json";
const PROBE_MODULE: &str = "FormalProbe";
const REPAIRED_MODULE: &str = "FormalRepaired.json";
const NAMED_MODULE: &str = "FormalNamed.json";

pub struct Answer {
    pub finding: Finding,
    pub transcript: Transcript,
    /// The faults of Apalache's that can have made the finding wrong. Only [`Checker::verify`] looks for them.
    pub faults: Vec<Reached>,
}

/// What Apalache wrote for a command on the present sources.
struct Written {
    text: String,
    version: String,
}

pub struct Checker<'a> {
    pub pipe: Pipe,
    pub model: &'a Model,
    pub symbolic: Symbolic,
    /// The model's, with what [`Checker::define`] added.
    pub sources: Vec<Source>,
    pub deadline: Instant,
    /// For every search.
    pub flags: Vec<String>,
    /// Gets each command, after `$ `, and each line that Apalache prints.
    pub on_line: Box<dyn FnMut(&str) + 'a>,
    behaviours: Option<Behaviours>,
    written: BTreeMap<&'static str, Rc<Written>>,
}

impl<'a> Checker<'a> {
    pub fn new(jvm: Jvm, model: &'a Model) -> Result<Self> {
        let Some(symbolic) = model.symbolic.clone() else { bail!("this model was not prepared for Apalache") };
        let config = &model.config;
        let name = |keyword| config.names(keyword).first().map(|name| name.text.clone());
        let steps = name(Keyword::Init).zip(name(Keyword::Next)).map(|(init, next)| Behaviours::Steps { init, next });
        let behaviours = steps.or(name(Keyword::Specification).map(Behaviours::Specification));
        if let Some(Behaviours::Specification(name)) = &behaviours {
            jvm.write(CONFIG_FILE, &format!("SPECIFICATION {name}\n"))?;
        }
        let (sources, deadline, on_line) = (model.sources.clone(), jvm::never(), Box::new(|_: &str| {}));
        let (flags, written) = Default::default();
        Ok(Self { pipe: Pipe::new(jvm), model, symbolic, sources, deadline, flags, on_line, behaviours, written })
    }

    /// Adds a definition to the root module. Messages call it `description`.
    pub fn define(&mut self, description: &str, definition: String) {
        self.written.clear();
        if let Some(root) = self.sources.iter_mut().find(|source| source.module == self.model.root) {
            root.append([(description.to_owned(), definition)]);
        }
    }

    /// For a model that SANY has not described. If it is not well typed, the next search says so.
    pub fn discover_variables(&mut self) -> Result<()> {
        if let Ok(module) = self.written_by("typecheck", TYPED_MODULE) {
            self.symbolic.variables = signatures::variables(&module.text)?;
        }
        Ok(())
    }

    fn written_by(&mut self, command: &'static str, file: &str) -> Result<Rc<Written>> {
        if !self.written.contains_key(command) {
            let output = format!("{RUN_DIRECTORY}/{file}");
            let run =
                self.run(&[command.to_owned(), format!("--output={output}"), format!("{}.tla", self.model.root)])?;
            let text = std::fs::read_to_string(self.pipe.jvm.working_directory().join(output));
            let text = text.with_context(|| format!("its command `{command}` wrote no module"))?;
            self.written
                .insert(command, Rc::new(Written { text, version: run.transcript.version.unwrap_or_default() }));
        }
        Ok(Rc::clone(&self.written[command]))
    }

    /// A search of the model's behaviours that checks nothing yet. After the first search, they have their two names.
    pub fn query(&self, length: u32) -> Result<Query> {
        let Some(behaviours) = self.behaviours.clone() else {
            bail!("module {} has no variables, so there are no behaviours to search", self.model.root);
        };
        Ok(Query {
            input: format!("{}.tla", self.model.root),
            behaviours,
            cinit: self.symbolic.cinit.as_ref().map(|cinit| cinit.definition.clone()),
            invariants: Vec::new(),
            properties: Vec::new(),
            length,
            flags: self.flags.clone(),
            group: None,
        })
    }

    pub fn run(&mut self, arguments: &[String]) -> Result<Run> {
        self.sources.iter().try_for_each(|each| self.pipe.jvm.write(&format!("{}.tla", each.module), &each.code))?;
        (self.on_line)(&format!("$ {}", arguments.join(" ")));
        let run = self.pipe.run(arguments, self.deadline, &mut self.on_line)?;
        if let (Some(Behaviours::Specification(_)), Some(init), Some(next)) =
            (&self.behaviours, run.transcript.init.clone(), run.transcript.next.clone())
        {
            self.behaviours = Some(Behaviours::Steps { init, next });
        }
        Ok(run)
    }

    pub fn typecheck(&mut self) -> Result<Answer> {
        let run = self.run(&["typecheck".to_owned(), format!("{}.tla", self.model.root)])?;
        Ok(Answer { finding: finding::of_typecheck(&run), transcript: run.transcript, faults: Vec::new() })
    }

    pub fn search(&mut self, query: &Query) -> Result<Answer> {
        let run = self.run(&query.arguments())?;
        Ok(self.answer(finding::of_search(&run, query.length), run.transcript))
    }

    /// A search whose verdict counts. It repairs the known faults that it can reach, and lists the others.
    ///
    /// It lengthens a `query` whose properties need more steps.
    pub fn verify(&mut self, query: &mut Query) -> Result<Answer> {
        let (parsed, mut survey) = match self.survey(query) {
            Ok(surveyed) => surveyed,
            Err(cause) => {
                let answer = self.search(query)?;
                let finding = match answer.finding {
                    Finding::Holds(_) | Finding::Violated(_) => Finding::Unconfirmed(format!("{cause:#}")),
                    other => other,
                };
                return Ok(Answer { finding, ..answer });
            }
        };
        query.length += survey.lag;
        if !survey.marks.is_empty()
            && let Ok(module) = self.repaired(&parsed, &survey)
        {
            self.pipe.jvm.write(REPAIRED_MODULE, &module)?;
            let answer = self.search(&Query { input: REPAIRED_MODULE.to_owned(), ..query.clone() })?;
            if !matches!(answer.finding, Finding::Failed | Finding::Unsupported | Finding::Mistyped) {
                return Ok(Answer { faults: survey.unrepaired, ..answer });
            }
        }
        // Only the model as written gives errors with positions.
        survey.unrepaired.append(&mut survey.repaired);
        Ok(Answer { faults: survey.unrepaired, ..self.search(query)? })
    }

    /// The survey's marks point into the parsed module.
    fn survey(&mut self, query: &Query) -> Result<(Json, Survey)> {
        let written = self.written_by("parse", PARSED_MODULE)?;
        let parsed = ir::read(&written.text)?;
        let (trusting, wary) = (Survey::of(&parsed, &written.version, query)?, Survey::of(&parsed, "", query)?);
        let is_trusted = trusting.unrepaired == wary.unrepaired || self.shows_its_fix()?;
        Ok((parsed, if is_trusted { trusting } else { wary }))
    }

    /// Whether it finds the violation that its version says it now finds.
    fn shows_its_fix(&mut self) -> Result<bool> {
        let probe = include_str!("../probes/EmptyFunctionSet.tla").replace("EmptyFunctionSet", PROBE_MODULE);
        let query = Query {
            input: format!("{PROBE_MODULE}.tla"),
            behaviours: Behaviours::Steps { init: "Init".to_owned(), next: "Next".to_owned() },
            cinit: None,
            invariants: vec!["Inv".to_owned()],
            properties: Vec::new(),
            length: 1,
            flags: Vec::new(),
            group: None,
        };
        self.pipe.jvm.write(&query.input, &probe)?;
        let run = self.pipe.run(&query.arguments(), self.deadline, &mut |_: &str| {})?;
        Ok(matches!(finding::of_search(&run, query.length), Finding::Violated(_)))
    }

    fn repaired(&mut self, parsed: &Json, survey: &Survey) -> Result<String> {
        let typed = ir::read(&self.written_by("typecheck", TYPED_MODULE)?.text)?;
        Ok(repair::repaired(parsed, typed, &survey.marks)?.to_string())
    }

    /// The same search, with traces that name their steps. Its errors have no positions.
    ///
    /// Each of `whole` names a step even though it is a choice of other definitions.
    pub fn with_named_steps(&mut self, query: &Query, whole: &[String]) -> Result<Query> {
        if let Some(Behaviours::Specification(_)) = &self.behaviours {
            self.search(&self.query(0)?)?;
        }
        let is_named = |behaviours: &&Behaviours| matches!(behaviours, Behaviours::Steps { .. });
        let known = Some(&query.behaviours).filter(is_named).or(self.behaviours.as_ref()).cloned();
        let Some(Behaviours::Steps { init, next }) = known else {
            bail!("the specification has no next-state relation")
        };
        let (parsed, survey) = self.survey(query)?;
        let typed = self.repaired(&parsed, &survey)?;
        self.pipe.jvm.write(NAMED_MODULE, &naming::with_named_steps(&typed, &init, &next, whole)?)?;
        let behaviours = Behaviours::Steps { init: naming::INIT.to_owned(), next: naming::NEXT.to_owned() };
        Ok(Query { input: NAMED_MODULE.to_owned(), behaviours, ..query.clone() })
    }

    /// Puts a finding in the model's terms.
    pub fn answer(&self, mut finding: Finding, transcript: Transcript) -> Answer {
        let kept = self.symbolic.overridden.iter().find(|name| !transcript.replaced.contains(name));
        if let (Some(name), false) = (kept, transcript.outcomes.is_empty()) {
            finding = Finding::Unconfirmed(format!("it did not give {name} its value"));
        }
        for behaviour in finding.behaviours() {
            behaviour.values().for_each(|value| restore_model_values(value, &self.symbolic));
        }
        Answer { finding, transcript, faults: Vec::new() }
    }
}

fn restore_model_values(value: &mut Value, symbolic: &Symbolic) {
    let restore = |inner: &mut Value| restore_model_values(inner, symbolic);
    match value {
        Value::Str(text) => {
            if let Some(name) = symbolic.model_values.get(text) {
                *value = Value::Model(name.clone());
            }
        }
        Value::Seq(items) | Value::Tuple(items) | Value::Set(items) => items.iter_mut().for_each(restore),
        Value::Record(fields) => fields.iter_mut().map(|(_, value)| value).for_each(restore),
        Value::Map(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(restore),
        _ => {}
    }
}
