//! Foresees the doubts that a model's check will raise, so that a project which TLC passed still passes.
//!
//! No checker runs here, so this goes by the text. A doubt that it misses makes the check incomplete, with advice.

use std::collections::{HashMap, HashSet};

use tla_syntax::config::{Assigned, Config, Keyword};
use tla_syntax::is_identifier;
use tla_syntax::module::words;
use verdicts::caveat::{Caveat, Raised};

use super::sources::Module;

/// Honest about its origin, and easy to search for.
pub const REASON: &str = "TODO: formal init carried this over. Say why it is safe, or remove the cause.";

const RANDOM_OPERATORS: [&str; 4] = ["RandomElement", "RandomSubset", "RandomSetOfSubsets", "RandomSubsetSet"];
const LIVENESS_OPERATORS: [&str; 7] = ["<>", "~>", "WF_", "SF_", "◇", "↝", "⇝"];

/// `modules` are the root and all that it imports from this package. `is_whole` says that it imports from no other.
pub fn foresee(config: &Config, root: &str, modules: &[&Module], is_whole: bool) -> Vec<Raised> {
    let definitions = Definitions::of(modules);
    let names = |keyword| config.names(keyword).iter().map(|name| &*name.text);
    let joined = |keywords: &[Keyword]| keywords.iter().flat_map(|each| names(*each)).collect::<Vec<_>>().join(" and ");
    let mut doubts = Vec::new();

    let is_unseen = names(Keyword::Property).any(|name| !definitions.0.contains_key(name));
    let is_live = |text: &&str| LIVENESS_OPERATORS.iter().any(|operator| text.contains(operator));
    if is_unseen || definitions.reached(names(Keyword::Property)).iter().any(is_live) {
        let (view, constraints) = (joined(&[Keyword::View]), joined(&[Keyword::Constraint, Keyword::ActionConstraint]));
        doubts.extend(names(Keyword::Symmetry).map(|_| Caveat::LivenessWithSymmetry));
        doubts.extend((!view.is_empty()).then_some(Caveat::LivenessUnderView { view }));
        doubts.extend((!constraints.is_empty()).then_some(Caveat::LivenessUnderConstraint { constraints }));
    }

    let replacements = config.constants.iter().filter_map(|constant| match &constant.assigned {
        Assigned::Definition(name) => Some(&**name),
        Assigned::Value { .. } => None,
    });
    let roots = config.sections.values().flatten().map(|name| &*name.text).chain(replacements);
    let used: HashSet<_> = definitions.reached(roots).into_iter().flat_map(words).collect();
    let random = RANDOM_OPERATORS.into_iter().find(|operator| used.contains(operator));
    doubts.extend(random.map(|operator| Caveat::RandomChoice { operator: operator.to_owned() }));

    if is_whole {
        let is_mentioned = |word: &str| modules.iter().any(|module| module.words.contains(word));
        let has_nothing = match joined(&[Keyword::Specification, Keyword::Init]).is_empty() {
            true => !is_mentioned("ASSUME") && !is_mentioned("ASSUMPTION"),
            false => config.check_deadlock == Some(false) && !used.contains("Assert"),
        };
        if has_nothing && joined(&[Keyword::Invariant, Keyword::Property, Keyword::Postcondition]).is_empty() {
            doubts.push(Caveat::NothingToCheck);
        }
        let unknown = config.constants.iter().map(|each| (&each.name.text, &each.assigned)).find(|(name, assigned)| {
            let is_set = matches!(assigned, Assigned::Value { value, .. } if value.text != **name);
            is_set && is_identifier(name) && !is_mentioned(name)
        });
        let (module, hint) = (root.to_owned(), String::new());
        doubts.extend(unknown.map(|(name, _)| Caveat::UnknownConstant { name: name.clone(), module, hint }));
    }
    doubts.into_iter().map(Raised::from).collect()
}

/// The lines of each definition that starts at the margin.
struct Definitions<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Definitions<'a> {
    fn of(modules: &[&'a Module]) -> Self {
        let mut definitions = HashMap::<_, Vec<_>>::new();
        for module in modules {
            let mut current = None;
            for line in module.code.lines() {
                let first =
                    words(line.trim_start_matches("LOCAL ")).next().filter(|_| line.starts_with(char::is_alphabetic));
                if line.contains("==") || first.is_some_and(|word| ["THEOREM", "LEMMA", "ASSUME"].contains(&word)) {
                    current = first.or(current);
                }
                current.iter().for_each(|name| definitions.entry(*name).or_default().push(line));
            }
        }
        Self(definitions)
    }

    /// The lines of `roots`, and of all that they mention.
    fn reached<'b>(&'b self, roots: impl Iterator<Item = &'b str>) -> Vec<&'b str> {
        let (mut pending, mut met, mut lines) = (Vec::from_iter(roots), HashSet::new(), Vec::new());
        while let Some(name) = pending.pop() {
            for line in self.0.get(name).filter(|_| met.insert(name)).into_iter().flatten() {
                pending.extend(words(line));
                lines.push(*line);
            }
        }
        lines
    }
}
