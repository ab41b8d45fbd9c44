//! Turns the answers to a mode's queries into a finding. It starts nothing, and reads no file.

use crate::stages::Stage;
use apalache::behaviour::Behaviour;
use apalache::checker::Answer;
use apalache::explanation;
use apalache::faults::Reached;
use apalache::finding::Finding;
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use serde_json::json;
use tla_model::model::{Goal, Model};
use tla_model::source_map::SourceMap;
use verdicts::caveat::{Caveat, Raised};
use verdicts::finding::Scope;
use verdicts::policy::Terms;
use verdicts::result::{Property, PropertyResult, Status};

pub struct Judge<'a> {
    model: &'a Model,
    /// The target's `length`.
    length: u32,
    stages: &'a [Stage],
    terms: &'a Terms,
    pub finding: &'a mut verdicts::finding::Finding,
    /// The doubts that come from Apalache's own faults. They weaken a counterexample too.
    pub faults: Vec<Raised>,
}

pub enum Next {
    Continue,
    /// The finding is complete. These are the states to show.
    Stop(Option<Behaviour>),
}

fn listed(goals: &[&[Goal]]) -> String {
    match goals.iter().copied().flatten().map(|goal| &*goal.name).collect::<Vec<_>>()[..] {
        [ref others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        ref one_or_none => one_or_none.concat(),
    }
}

impl<'a> Judge<'a> {
    pub fn new(
        model: &'a Model,
        length: u32,
        stages: &'a [Stage],
        terms: &'a Terms,
        finding: &'a mut verdicts::finding::Finding,
    ) -> Self {
        for property in stages.iter().flat_map(|stage| stage.goals(model).iter().map(|goal| stage.property(goal))) {
            if !finding.properties.iter().any(|earlier| earlier.property == property) {
                finding.properties.push(PropertyResult { property, status: Status::Unknown });
            }
        }
        let cinit = model.symbolic.as_ref().and_then(|symbolic| symbolic.cinit.as_ref());
        finding.bounds.extend(cinit.map(|cinit| ("cinit", json!(cinit.name))));
        finding.bounds.extend((!model.constants.is_empty()).then(|| ("constants", json!(model.constants))));
        Self { model, length, stages, terms, finding, faults: Vec::new() }
    }

    /// Takes the answer of each stage in turn.
    pub fn hear(&mut self, stage: Stage, answer: Answer, map: SourceMap<'_>) -> Next {
        let news = explanation::diagnostics(&answer, map);
        let news: Vec<_> = news.into_iter().filter(|each| !self.finding.diagnostics.contains(each)).collect();
        self.finding.diagnostics.extend(news);
        self.finding
            .metrics
            .insert("queries", json!(self.stages.iter().take_while(|each| **each != stage).count() + 1));
        if let (Some(count), false) = (answer.transcript.transitions, stage == Stage::Properties) {
            self.finding.metrics.insert("symbolic_transitions", json!(count));
        }
        for warning in explanation::unknown_warnings(&answer) {
            let place = warning.span.as_ref().and_then(|span| map.location(span));
            self.finding.raise(Caveat::CheckerWarning { warning: warning.text.clone() }.at(place));
        }
        self.faults.extend(answer.faults.iter().map(|Reached { fault, span }| {
            let (mut subject, span) = (fault.subject().to_owned(), span.as_ref());
            let place = span.and_then(|span| map.location(span));
            subject.extend(span.filter(|_| place.is_none()).map(|span| format!(" ({})", map.describe(span))));
            Caveat::ApalacheFault { subject }.at(place)
        }));
        if let Some(fairness) = &answer.transcript.ignored_fairness {
            if !self.model.properties.is_empty() && !matches!(answer.finding, Finding::Violated(_)) {
                return self.stop(format!(
                    "The properties were not checked: Apalache would ignore the fairness in the specification \
                     ({fairness}). To check them without it, set `init` and `next`. To leave them to tla_check, set \
                     `properties = []`."
                ));
            }
            self.note("The specification's fairness was not used. Invariants do not depend on it.");
        }
        let has_cinit = self.finding.bounds.contains_key("cinit");
        match &answer.finding {
            Finding::WellTyped | Finding::Holds(_) => self.passed(stage),
            Finding::Violated(behaviours) => self.violated(stage, &answer, &behaviours[0]),
            Finding::Mistyped if stage == Stage::Types => {
                self.reject(Property::unnamed("type_error"), format!("Module {} is not well typed.", self.model.root))
            }
            Finding::NoConstants if !has_cinit => {
                self.reject(Property::unnamed("assumption"), "An assumption is false for these constants.".to_owned())
            }
            Finding::TooShort(Some(stuck)) if stage == Stage::Invariants && self.terms.expect == "deadlock" => {
                let summary = format!("Deadlock after {}: no step is possible.", counted(stuck.steps() as u64, "step"));
                self.reject(Property::unnamed("deadlock"), summary);
                Next::Stop(Some(stuck.clone()))
            }
            _ => self.undecided(stage, answer),
        }
    }

    fn note(&mut self, text: &str) {
        self.finding.diagnostics.push(Diagnostic::note(text));
    }

    fn stop(&mut self, summary: String) -> Next {
        self.finding.stop(summary);
        Next::Stop(None)
    }

    fn set_status(&mut self, property: &Property, status: Status) {
        self.finding
            .properties
            .iter_mut()
            .filter(|each| each.property == *property)
            .for_each(|each| each.status = status);
    }

    fn reject(&mut self, violation: Property, summary: String) -> Next {
        let is_confirmed = !self.faults.iter().any(|fault| self.terms.refuses(fault));
        self.finding.caveats.append(&mut self.faults);
        if !is_confirmed {
            return self.stop(format!("Apalache reports this, but it could be false: {summary}"));
        }
        self.set_status(&violation, Status::Violated);
        self.finding.violations.insert(0, violation);
        self.finding.violate([], summary);
        Next::Stop(None)
    }

    fn inductive_invariant(&self) -> String {
        listed(&[Stage::Base.goals(self.model)])
    }

    pub fn passed(&mut self, stage: Stage) -> Next {
        let model = self.model;
        self.finding.caveats.extend_from_slice(&self.faults);
        if stage != Stage::Base {
            stage.goals(model).iter().for_each(|goal| self.set_status(&stage.property(goal), Status::Holds));
        }
        if self.stages.last() != Some(&stage) {
            return Next::Continue;
        }
        let cinit = self.finding.bounds.get("cinit").and_then(|cinit| cinit.as_str());
        let constants = cinit.map(|cinit| format!(", for all constants that satisfy {cinit}")).unwrap_or_default();
        let (scope, summary) = match stage {
            Stage::Types => {
                self.finding.raise(Caveat::BehavioursNotChecked);
                (Scope::TypesOnly, format!("Module {} is well typed.", model.root))
            }
            Stage::Invariants | Stage::Properties => {
                let (goals, steps) =
                    (listed(&[&model.invariants, &model.properties]), counted(self.length.into(), "step"));
                self.finding.bounds.insert("max_depth", json!(self.length));
                self.finding.raise(Caveat::DepthLimit);
                self.finding.caveats.extend((stage == Stage::Properties).then(|| Caveat::RepeatingBehaviours.into()));
                let summary = if goals.is_empty() {
                    self.finding.raise(Caveat::NothingToCheck);
                    format!("Some execution has {steps}.")
                } else {
                    format!("Checked {goals} in every execution of up to {steps}{constants}. One has that length.")
                };
                (Scope::BoundedDepth, summary)
            }
            _ if self.finding.bounds.contains_key("piece") => {
                let (piece, invariant) = (&self.finding.bounds["piece"], self.inductive_invariant());
                let (group, groups) = (&piece["group"], &piece["groups"]);
                let rest = match (self.stages.len(), listed(&[&model.invariants])) {
                    (1, _) => String::new(),
                    (_, implied) if implied.is_empty() => " It holds initially.".to_owned(),
                    (_, implied) => format!(" It holds initially, and implies {implied}."),
                };
                let summary =
                    format!("The transitions of group {group} of {groups} preserve {invariant}{constants}.{rest}");
                (Scope::PartOfInduction, summary)
            }
            Stage::Base | Stage::Step | Stage::Implication => {
                let implied = listed(&[&model.invariants]);
                let implied = if implied.is_empty() { implied } else { format!(" It implies {implied}.") };
                let invariant = self.inductive_invariant();
                let summary = format!(
                    "{invariant} holds initially, and every step preserves it.{implied} That covers every reachable \
                     state{constants}."
                );
                (Scope::Inductive, summary)
            }
        };
        self.finding.caveats.extend((stage != Stage::Types).then(|| Caveat::DeadlocksNotChecked.into()));
        self.finding.finish(scope, summary);
        Next::Stop(None)
    }

    fn violated(&mut self, stage: Stage, answer: &Answer, behaviour: &Behaviour) -> Next {
        let about_steps = self.model.symbolic.as_ref().map_or(&[][..], |symbolic| &symbolic.action_invariants);
        let definition = answer.transcript.violated_invariant(about_steps);
        let Some(goal) = stage.goals(self.model).iter().find(|goal| Some(&*goal.definition) == definition) else {
            self.finding.stop("Apalache found a violation, but of nothing that it was asked.");
            return Next::Stop(Some(behaviour.clone()));
        };
        let (name, invariant, steps) = (&goal.name, self.inductive_invariant(), behaviour.steps() as u64);
        let summary = match stage {
            Stage::Types | Stage::Invariants if steps == 0 => {
                format!("Invariant {name} is violated in an initial state.")
            }
            Stage::Types | Stage::Invariants => {
                format!("Invariant {name} is violated after {}.", counted(steps, "step"))
            }
            Stage::Properties => {
                self.note("No fairness is assumed, so a behaviour may stop at any state.");
                format!("Property {name} is violated.")
            }
            Stage::Base => format!("The base case fails: {invariant} does not hold in this initial state."),
            Stage::Step if let Some(premises) = self.model.symbolic.iter().find_map(|each| each.premises.as_ref()) => {
                format!(
                    "The inductive step fails: from a state that satisfies {}, this step does not preserve {invariant}. That \
                 state may be unreachable. If it is, add to `lemmas` what rules it out.",
                    premises.name
                )
            }
            Stage::Step => format!(
                "The inductive step fails: this step does not preserve {invariant}. Its first state may be unreachable. \
                 If it is, strengthen {invariant} to rule it out."
            ),
            Stage::Implication => format!(
                "The implication fails: {invariant} is inductive, but does not imply {name}. This state may be \
                 unreachable. If it is, strengthen {invariant} to rule it out."
            ),
        };
        self.finding.violations.extend(stage.part_of_induction().map(|part| Property::named("induction", part)));
        self.reject(stage.property(goal), summary);
        Next::Stop(Some(behaviour.clone()))
    }

    fn undecided(&mut self, stage: Stage, answer: Answer) -> Next {
        let invariant = self.inductive_invariant();
        let init = match stage {
            Stage::Step | Stage::Implication => &invariant,
            _ => answer
                .transcript
                .init
                .as_deref()
                .filter(|name| !name.starts_with("FormalAttribute"))
                .unwrap_or("`init`"),
        };
        let cause = match answer.finding {
            Finding::TooShort(_) if stage != Stage::Invariants => {
                format!("No state that satisfies {init} has a successor, so anything would be preserved.")
            }
            _ => explanation::cause(&answer, init, stage.length(self.model, self.length)),
        };
        let context = match stage {
            Stage::Step => "The inductive step is undecided. ",
            Stage::Implication => "The implication is undecided. ",
            _ => "",
        };
        let cause = if context.is_empty() { cause } else { cause.replace(", or lower `length`", "") };
        self.finding.stop(format!("{context}{cause}"));
        if matches!(answer.finding, Finding::TooShort(_) | Finding::NoInitialState | Finding::NoConstants) {
            self.finding.caveats.append(&mut self.faults);
        }
        Next::Stop(if let Finding::TooShort(stuck) = answer.finding { stuck } else { None })
    }
}
