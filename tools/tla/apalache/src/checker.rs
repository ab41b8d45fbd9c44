//! Puts queries about one prepared model to one JVM.

use crate::finding::{self, Finding};
use crate::jvm::{self, Jvm};
use crate::naming;
use crate::pipe::{Pipe, RUN_DIRECTORY, Run};
use crate::query::{Behaviours, CONFIG_FILE, Query};
use crate::signatures;
use crate::transcript::Transcript;
use anyhow::{Result, bail};
use model_values::value::Value;
use std::time::Instant;
use tla_model::model::{Model, Source, Symbolic};
use tla_syntax::config::Keyword;

const NAMED_MODULE: &str = "FormalNamed.json";

pub struct Answer {
    pub finding: Finding,
    pub transcript: Transcript,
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
        Ok(Self { pipe: Pipe::new(jvm), model, symbolic, sources, deadline, flags: Vec::new(), on_line, behaviours })
    }

    /// Adds a definition to the root module. Messages call it `description`.
    pub fn define(&mut self, description: &str, definition: String) {
        if let Some(root) = self.sources.iter_mut().find(|source| source.module == self.model.root) {
            root.append([(description.to_owned(), definition)]);
        }
    }

    /// For a model that SANY has not described. If it is not well typed, the next search says so.
    pub fn discover_variables(&mut self) -> Result<()> {
        if let Ok(module) = self.typed_module() {
            self.symbolic.variables = signatures::variables(&module)?;
        }
        Ok(())
    }

    fn typed_module(&mut self) -> Result<String> {
        let output = format!("{RUN_DIRECTORY}/{NAMED_MODULE}");
        self.typecheck(&[format!("--output={output}")])?;
        Ok(std::fs::read_to_string(self.pipe.jvm.working_directory().join(output))?)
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

    pub fn typecheck(&mut self, flags: &[String]) -> Result<Answer> {
        let run = self.run(&[&["typecheck".to_owned()], flags, &[format!("{}.tla", self.model.root)]].concat())?;
        Ok(Answer { finding: finding::of_typecheck(&run), transcript: run.transcript })
    }

    pub fn search(&mut self, query: &Query) -> Result<Answer> {
        let run = self.run(&query.arguments())?;
        Ok(self.answer(finding::of_search(&run, query.length), run.transcript))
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
        let typed = self.typed_module()?;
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
        Answer { finding, transcript }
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
