//! Merges a target's attributes into its cfg, and checks the names in both against the model.

use crate::symbolic::{self, Purpose};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Location};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use tla_model::model::{Goal, Model, Symbolic};
use tla_model::uses::{Symbol, SymbolKind};
use tla_syntax::config::{self, Assigned, Config, Constant, Keyword, Literal};
use tla_syntax::{Name, Position, is_identifier};
use tlc::USE_NEWER_TLC;
use tlc::expressions::Expressions;
use tlc::runtime::Features;
use verdicts::caveat::{Caveat, Raised};

/// The attributes that stand for a cfg's sections.
const SECTIONS: [(&str, Keyword); 9] = [
    ("spec", Keyword::Specification),
    ("init", Keyword::Init),
    ("next", Keyword::Next),
    ("invariants", Keyword::Invariant),
    ("properties", Keyword::Property),
    ("constraints", Keyword::Constraint),
    ("action_constraints", Keyword::ActionConstraint),
    ("view", Keyword::View),
    ("symmetry", Keyword::Symmetry),
];

const BUILT_IN: [&str; 4] = ["TRUE", "FALSE", "BOOLEAN", "STRING"];

#[derive(Deserialize)]
pub struct Attributes {
    /// By attribute. One that the target leaves to the cfg is absent.
    sections: BTreeMap<String, Vec<String>>,
    constants: BTreeMap<String, String>,
    overrides: BTreeMap<String, String>,
    check_deadlock: Option<bool>,
    /// Whether the cfg's invariants and properties are left out.
    only_listed: bool,
    reachable: Vec<String>,
    must_fire: Vec<String>,
    #[serde(default)]
    pub symbolic: Option<symbolic::Attributes>,
}

pub struct Merger<'a> {
    symbols: &'a BTreeMap<String, Symbol>,
    root: &'a str,
    config: Config,
    /// What the user wrote for each definition that was made for an attribute.
    texts: BTreeMap<String, String>,
    reachable: Vec<Goal>,
    symbolic: Option<Symbolic>,
    pub expressions: Expressions,
    pub diagnostics: Vec<Diagnostic>,
    caveats: Vec<Raised>,
}

fn made_up(text: &str) -> Name {
    Name { text: text.to_owned(), position: Position { line: 1, column: 1 } }
}

fn assignment(name: &str, value: Literal) -> Constant {
    Constant { name: made_up(name), module: None, assigned: Assigned::Value { arguments: Vec::new(), value } }
}

impl<'a> Merger<'a> {
    /// `file` is the cfg and its path.
    pub fn merge(
        file: Option<(Config, &str)>,
        attributes: &Attributes,
        root: &'a str,
        symbols: &'a BTreeMap<String, Symbol>,
        features: &Features,
    ) -> Self {
        let (config, path) = file.clone().unzip();
        let (texts, reachable, symbolic, expressions, diagnostics, caveats) = Default::default();
        let config = config.unwrap_or_default();
        let mut merger = Self { symbols, root, config, texts, reachable, symbolic, expressions, diagnostics, caveats };
        merger.drop_replaced(attributes);
        path.iter().for_each(|path| merger.check_file(path, features));
        merger.add_sections(attributes);
        merger.add_constants(attributes);
        if attributes.symbolic.as_ref().is_none_or(|symbolic| symbolic.purpose != Purpose::Typecheck) {
            merger.settle_behaviour(merger.config.sections.is_empty() || !attributes.sections.is_empty(), attributes);
        }
        merger.config.check_deadlock = attributes.check_deadlock.or(merger.config.check_deadlock);
        for text in &attributes.reachable {
            merger.require_if_name(text, "reachable");
            let definition = merger.expressions.define("reachable", text);
            merger.reachable.push(Goal { name: text.clone(), definition });
        }
        for action in &attributes.must_fire {
            merger.require(action, "`must_fire`", None);
        }
        if let Some(symbolic::Attributes { purpose, cinit, inductive_invariant, premises, lemmas }) =
            &attributes.symbolic
        {
            merger.diagnostics.extend(symbolic::refusals(&merger.config, *purpose, file.as_ref()));
            for lemma in lemmas {
                merger.require(lemma, "`lemmas`", None);
            }
            let mut goal =
                |attribute, text: &String| Goal { name: text.clone(), definition: merger.formula(attribute, text) };
            let cinit = cinit.as_ref().map(|text| goal("cinit", text));
            let inductive_invariant = inductive_invariant.as_ref().map(|text| goal("inductive_invariant", text));
            let premises = premises.as_ref().map(|text| goal("lemmas", text));
            merger.symbolic = Some(Symbolic { cinit, inductive_invariant, premises, ..Symbolic::default() });
        }
        merger
    }

    fn error(&mut self, message: String, location: Option<Location>) {
        self.diagnostics.push(Diagnostic::error(message).at(location));
    }

    fn require(&mut self, name: &str, user: &str, location: Option<Location>) -> Option<&'a Symbol> {
        let symbol = self.symbols.get(name);
        if symbol.is_none() {
            let hint = did_you_mean(
                name,
                self.symbols.keys().map(String::as_str).chain(config::keywords().map(|k| k as &str)),
            );
            self.error(format!("{user} names {name}, which module {} does not define.{hint}", self.root), location);
        }
        symbol
    }

    fn require_formula(&mut self, name: &str, user: &str, location: Option<Location>) {
        if self.require(name, user, location.clone()).is_some_and(|symbol| symbol.arity != 0) {
            self.error(
                format!("{user} names {name}, which takes arguments. Quantify over them in a new formula."),
                location,
            );
        }
    }

    /// Returns whether `text` is a name that a cfg can have. A variable is not.
    fn require_if_name(&mut self, text: &str, attribute: &str) -> bool {
        let is_variable = self.symbols.get(text).is_some_and(|symbol| symbol.kind == SymbolKind::Variable);
        let is_name = is_identifier(text) && !BUILT_IN.contains(&text) && !is_variable;
        if is_name {
            self.require_formula(text, &format!("`{attribute}`"), None);
        }
        is_name
    }

    fn drop_replaced(&mut self, attributes: &Attributes) {
        let mut left_out = Vec::new();
        for (attribute, keyword) in SECTIONS {
            let texts = attributes.sections.get(attribute);
            let is_goal = matches!(keyword, Keyword::Invariant | Keyword::Property);
            // Adding a check must never remove one.
            if !(if is_goal { attributes.only_listed || texts.is_some_and(Vec::is_empty) } else { texts.is_some() }) {
                continue;
            }
            let dropped = self.config.sections.remove(&keyword).unwrap_or_default();
            let names = dropped.into_iter().map(|name| name.text);
            left_out.extend(names.filter(|name| is_goal && texts.is_none_or(|texts| !texts.contains(name))));
            match keyword {
                Keyword::Specification => {
                    self.config.sections.retain(|key, _| ![Keyword::Init, Keyword::Next].contains(key))
                }
                Keyword::Init | Keyword::Next => drop(self.config.sections.remove(&Keyword::Specification)),
                _ => {}
            }
        }
        if !left_out.is_empty() {
            self.caveats.push(Caveat::LeftOutOfConfig { names: left_out.join(", ") }.into());
        }
        let is_replaced =
            |name: &String| attributes.constants.contains_key(name) || attributes.overrides.contains_key(name);
        self.config.constants.retain(|constant| !is_replaced(&constant.name.text));
    }

    fn check_file(&mut self, path: &str, features: &Features) {
        for (keyword, names) in self.config.sections.clone() {
            let spelling = keyword.spelling();
            for name in names {
                let location = Some(name.position.in_file(path));
                if features.config_keywords.contains(spelling) {
                    self.require_formula(&name.text, spelling, location);
                } else {
                    self.error(format!("{spelling} needs TLC 1.8.0. {USE_NEWER_TLC}"), location);
                }
            }
        }
        for Constant { name, module, assigned } in self.config.constants.clone() {
            let is_known = |name: &str| {
                module.is_some() || !is_identifier(name) || BUILT_IN.contains(&name) || self.symbols.contains_key(name)
            };
            match assigned {
                Assigned::Definition(definition) if !is_known(&definition) => {
                    self.require(&definition, "`<-`", Some(name.position.in_file(path)));
                }
                // `a = a` only declares a model value.
                Assigned::Value { value, .. } if !is_known(&name.text) && value.text != name.text => {
                    let hint = did_you_mean(&name.text, self.symbols.keys().map(String::as_str));
                    let module = self.root.to_owned();
                    self.caveats.push(Caveat::UnknownConstant { name: name.text, module, hint }.into());
                }
                _ => {}
            }
        }
    }

    fn define(&mut self, attribute: &'static str, text: &str) -> String {
        let definition = self.expressions.define(attribute, text);
        self.texts.insert(definition.clone(), text.to_owned());
        definition
    }

    /// The definition that `text` names, or a new one.
    fn formula(&mut self, attribute: &'static str, text: &str) -> String {
        if self.require_if_name(text, attribute) { text.to_owned() } else { self.define(attribute, text) }
    }

    fn add_sections(&mut self, attributes: &Attributes) {
        for (attribute, keyword) in SECTIONS {
            let texts = attributes.sections.get(attribute).into_iter().flatten();
            let added: Vec<_> = texts.map(|text| made_up(&self.formula(attribute, text))).collect();
            if !added.is_empty() {
                // The target's own come first, so that a control finds its violation when one state has two.
                let names = self.config.sections.entry(keyword).or_default();
                names.retain(|kept| added.iter().all(|name| name.text != kept.text));
                names.splice(0..0, added);
            }
        }
    }

    fn add_constants(&mut self, attributes: &Attributes) {
        for (name, text) in &attributes.constants {
            // TLC ignores a value for a name that the model lacks.
            let Some(symbol) = self.require(name, "`constants`", None) else { continue };
            if symbol.arity != 0 || symbol.kind == SymbolKind::Variable {
                let advice =
                    "`constants` sets constants and definitions without arguments; `overrides` replaces operators";
                self.error(format!("cannot give {name} a value: {advice}."), None);
                continue;
            }
            let is_models_own = |word: &String| {
                let is_defined = self.symbols.get(word).is_some_and(|symbol| symbol.arity == 0 && symbol.level == 0);
                (word != name && is_defined) || BUILT_IN.contains(&word.as_str())
            };
            // TLC keeps the backslashes of a cfg's strings.
            let literal = config::parse_literal(text).filter(|literal| !literal.text.contains('\\'));
            let constant = match literal.filter(|literal| !literal.model_values.iter().any(is_models_own)) {
                Some(literal) => assignment(name, literal),
                None => Constant {
                    name: made_up(name),
                    module: None,
                    assigned: Assigned::Definition(self.define("constants", text)),
                },
            };
            self.config.constants.push(constant);
        }
        for (name, definition) in &attributes.overrides {
            let parsed = config::parse(&format!("CONSTANT {name} <- {definition}"));
            match parsed.ok().filter(|parsed| parsed.sections.is_empty() && parsed.check_deadlock.is_none()) {
                Some(Config { constants, .. }) if constants.len() == 1 => self.config.constants.extend(constants),
                _ => self.error(
                    format!("`overrides` maps a name to a name, and `{name} <- {definition}` is not that."),
                    None,
                ),
            }
        }
    }

    fn has(&self, keyword: Keyword) -> bool {
        !self.config.names(keyword).is_empty()
    }

    fn has_behaviour(&self) -> bool {
        self.has(Keyword::Specification) || self.has(Keyword::Init) || self.has(Keyword::Next)
    }

    /// With `may_assume`, a target that names no behaviours gets the conventional ones.
    fn settle_behaviour(&mut self, may_assume: bool, attributes: &Attributes) {
        let has_variables = self.symbols.values().any(|symbol| symbol.kind == SymbolKind::Variable);
        let mut conventions: [&[_]; 2] =
            [&[(Keyword::Specification, "Spec")], &[(Keyword::Init, "Init"), (Keyword::Next, "Next")]];
        if attributes.symbolic.is_some() {
            // Apalache reads a specification only in its plainest form.
            conventions.reverse();
        }
        if !self.has_behaviour() && may_assume && has_variables {
            let defined =
                conventions.iter().find(|names| names.iter().all(|(_, name)| self.symbols.contains_key(*name)));
            let sections =
                defined.into_iter().flat_map(|names| *names).map(|(keyword, name)| (*keyword, vec![made_up(name)]));
            self.config.sections.extend(sections);
        }
        let needs_behaviour = has_variables
            || self.has(Keyword::Invariant)
            || self.has(Keyword::Property)
            || !(attributes.reachable.is_empty() && attributes.must_fire.is_empty());
        let problem = match [Keyword::Specification, Keyword::Init, Keyword::Next].map(|keyword| self.has(keyword)) {
            [false, false, false] if needs_behaviour => "nothing says which behaviours to check",
            [true, true, _] | [true, _, true] => "the cfg has SPECIFICATION as well as INIT or NEXT",
            [false, init, next] if init != next => "only one of INIT and NEXT is given",
            _ => return,
        };
        self.error(format!("{problem}. Name either a specification (`spec`), or both `init` and `next`."), None);
    }

    /// The model values that the cfg's own literals introduce.
    pub fn model_values(&self) -> BTreeSet<String> {
        let literals = self.config.constants.iter().filter_map(|constant| match &constant.assigned {
            Assigned::Value { value, .. } => Some(value),
            Assigned::Definition(_) => None,
        });
        literals.flat_map(|literal| literal.model_values.clone()).collect()
    }

    /// A model that has all but its modules and jars.
    pub fn into_model(mut self, attributes: &Attributes) -> Model {
        let written = |definition: &String| self.texts.get(definition).unwrap_or(definition).clone();
        let goals = |keyword| {
            let mut seen = BTreeSet::new();
            let names = self.config.names(keyword).iter().map(|name| &name.text).filter(|name| seen.insert(*name));
            names.map(|name| Goal { name: written(name), definition: name.clone() }).collect::<Vec<_>>()
        };
        let names = |keyword| goals(keyword).into_iter().map(|goal| goal.name);
        let value_of = |constant: &Constant| match &constant.assigned {
            Assigned::Value { value, .. } => value.text.clone(),
            Assigned::Definition(definition) => written(definition),
        };
        let model = Model {
            root: self.root.to_owned(),
            has_behaviour: self.has_behaviour(),
            check_deadlock: self.config.check_deadlock.unwrap_or(true),
            invariants: goals(Keyword::Invariant),
            properties: goals(Keyword::Property),
            postconditions: goals(Keyword::Postcondition),
            must_fire: attributes.must_fire.clone(),
            constants: self.config.constants.iter().map(|each| (each.name.text.clone(), value_of(each))).collect(),
            constraints: names(Keyword::Constraint).chain(names(Keyword::ActionConstraint)).collect(),
            symmetry: names(Keyword::Symmetry).next(),
            view: names(Keyword::View).next(),
            symbolic: self.symbolic.clone(),
            ..Model::default()
        };
        for name in &self.expressions.model_values {
            self.config.constants.retain(|constant| constant.name.text != *name);
            self.config.constants.push(assignment(name, Literal { text: name.clone(), model_values: Vec::new() }));
        }
        let Self { config, reachable, diagnostics, caveats, .. } = self;
        Model { config: config.without_positions(), reachable, diagnostics, caveats, ..model }
    }
}
