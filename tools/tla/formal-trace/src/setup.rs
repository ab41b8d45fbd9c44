//! Adapts a prepared model to following traces: its cfg, and the constants that a trace brings.

use crate::request::Following;
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use diagnostics::text::did_you_mean;
use model_values::value::Value;
use std::collections::BTreeSet;
use tla_model::model::Model;
use tla_model::uses::SymbolKind;
use tla_syntax::config::{Assigned, Config, Constant, Keyword};
use tla_syntax::module::{end_of_first_module, words};
use tla_syntax::{Name, Position};
use tlc::jvm::Jvm;
use tlc::sany::{self};
use tlc::settings::Settings;
use trace_log::{Header, Options};
use verdicts::caveat::Caveat;
use verdicts::policy::Terms;

/// Machine.java uses the first, and FormalSupport.java takes the place of the second.
const SUPPORT: &str =
    "---- MODULE FormalSupport ----\nFormalAnd(a, b) == a /\\ b\nFormalConstant(index) == index\n====\n";
const FOLLOWED: [Keyword; 5] =
    [Keyword::Specification, Keyword::Init, Keyword::Next, Keyword::Invariant, Keyword::Property];
/// A predicate of the mapping's that narrows the initial states.
const MAPPED_INIT: &str = "TraceInit";

pub type Constants = Vec<(String, Value)>;

/// What a model reads of a trace through module FormalTrace.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Nothing,
    Header,
    Events,
}

pub struct Setup<'a> {
    pub model: &'a Model,
    pub following: &'a Following,
    pub reads: Reads,
    /// The parts of the cfg that have no bearing on a trace.
    pub set_aside: Vec<String>,
    /// Whether a reading of a trace could violate anything.
    pub has_obligations: bool,
    tries_every_reading: bool,
    id_sets: Vec<String>,
    config: Config,
    hidden_constraints: Vec<String>,
    declared_constants: Option<BTreeSet<String>>,
}

impl<'a> Setup<'a> {
    pub fn new(model: &'a Model, following: &'a Following, reading: &Options, terms: &Terms) -> Result<Self> {
        if !model.has_behaviour {
            bail!("the configuration names no behaviours, so there is nothing for a trace to follow");
        }
        let mut config = model.config.clone();
        let own = [Keyword::Constraint, Keyword::ActionConstraint].into_iter().zip(following.own_constraints);
        let hidden_constraints =
            own.filter(|(_, is_own)| *is_own).flat_map(|(keyword, _)| config.sections.remove(&keyword));
        let hidden_constraints = hidden_constraints.flatten().map(|name| name.text).collect();
        // A view or a symmetry would merge states that a trace tells apart, and real runs exceed a search's bounds.
        let others = config.sections.extract_if(.., |keyword, _| !FOLLOWED.contains(keyword));
        let spelt = |(keyword, names): (Keyword, Vec<Name>)| {
            names.into_iter().map(move |name| format!("{} {}", keyword.spelling(), name.text))
        };
        let set_aside = others.flat_map(spelt).collect();

        let is_used = |name: &str| {
            let others = model.sources.iter().filter(|source| source.module != "FormalTrace");
            model.sources.iter().any(|source| source.module == "FormalTrace")
                && (others.map(|source| &source.code).chain([&model.config.to_string()]))
                    .any(|code| words(code).any(|word| word == name))
        };
        let reads = [("TraceEvents", Reads::Events), ("TraceHeader", Reads::Header)];
        let reads = reads.iter().find(|(name, _)| is_used(name)).map_or(Reads::Nothing, |(_, reads)| *reads);
        if reads == Reads::Events && following.mapping_action.is_none() {
            bail!("the model reads TraceEvents, which only a target with a `mapping` has");
        }
        if reads == Reads::Events && !(reading.partition_by.is_empty() && reading.meanings.ids.is_empty()) {
            bail!("the model reads TraceEvents, which is one constant, so `partition_by` and `ids` cannot apply to it");
        }
        let has_obligations = model.has_assertions || !model.invariants.is_empty() || !model.properties.is_empty();
        Ok(Self {
            model,
            following,
            reads,
            set_aside,
            has_obligations,
            tries_every_reading: has_obligations
                && terms.refuses(&Caveat::UntriedReadings { trace: String::new() }.into()),
            id_sets: reading.meanings.ids.values().cloned().collect(),
            config,
            hidden_constraints,
            declared_constants: None,
        })
    }

    /// Those of the header's constants that the model is to have. Remarks go to `notes`.
    pub fn constants_of(&mut self, header: &Header, jvm: &Jvm, notes: &mut BTreeSet<String>) -> Result<Constants> {
        if header.constants.is_empty() || (header.is_free_form && self.reads != Reads::Nothing) {
            return Ok(Vec::new());
        }
        let declared = match &self.declared_constants {
            Some(declared) => declared,
            None => {
                jvm.write_sources(&self.model.sources)?;
                let symbols = sany::parse(jvm, &[&self.model.root])?.symbols.into_values();
                let constants = symbols.filter(|symbol| symbol.kind == SymbolKind::Constant && symbol.arity == 0);
                self.declared_constants.insert(constants.map(|symbol| symbol.name).collect())
            }
        };
        let mut constants = Vec::new();
        for (name, value) in &header.constants {
            if self.following.own_constants.contains(name) {
                notes.insert(format!("The target sets {name}, so the value in a trace's header was not used."));
            } else if declared.contains(name) {
                constants.push((name.clone(), value.clone()));
            } else if !header.is_free_form {
                let hint = did_you_mean(name, declared.iter().map(String::as_str));
                let cause = format!("module {} declares no constant {name}.{hint}", self.model.root);
                bail!(Diagnostic::error(cause).at(header.location.clone()));
            }
        }
        Ok(constants)
    }

    /// Writes the modules and the cfg.
    pub fn write(&self, jvm: &Jvm, constants: &Constants) -> Result<()> {
        let (mut config, mut additions) = (self.config.clone(), "INSTANCE FormalSupport\n".to_owned());
        for (index, (name, _)) in constants.iter().enumerate() {
            let definition = format!("FormalTraceConstant{index}");
            additions += &format!("{definition} == FormalConstant({index})\n");
            let name = Name { text: name.clone(), position: Position { line: 1, column: 1 } };
            // The model values of the old value stay, so that strings in the trace still mean them.
            for old in config.constants.iter_mut().filter(|old| old.name.text == name.text) {
                old.name.text = format!("FormalReplaced{index}");
                additions += &format!("CONSTANT {}\n", old.name.text);
            }
            config.constants.push(Constant { name, module: None, assigned: Assigned::Definition(definition) });
        }
        jvm.write_sources(&self.model.sources)?;
        for root in self.model.sources.iter().filter(|source| source.module == self.model.root) {
            let (body, end) = root.code.split_at(end_of_first_module(&root.code));
            jvm.write(&format!("{}.tla", root.module), &format!("{body}\n{additions}{end}"))?;
        }
        jvm.write("FormalSupport.tla", SUPPORT)?;
        jvm.write(&format!("{}.cfg", self.model.root), &config.to_string())
    }

    /// What TraceSettings.java reads.
    pub fn settings(&self) -> Settings {
        let Self { model, following, .. } = self;
        Settings::default()
            .list("invariants", model.invariants.iter().map(|goal| &goal.definition))
            .list("properties", model.properties.iter().map(|goal| &goal.definition))
            .list("hiddenActions", &following.hidden_actions)
            .list("constraints", &self.hidden_constraints)
            .list("idSets", &self.id_sets)
            .list("mapping", &following.mapping_action)
            .list("mappedInit", following.mapping_action.as_ref().map(|_| MAPPED_INIT))
            .set("trustsInitialState", following.trust_initial_state)
            .set("triesEveryReading", self.tries_every_reading)
            .set("maxStates", following.max_states)
            .set("maxHiddenSteps", following.max_hidden_steps)
    }
}
