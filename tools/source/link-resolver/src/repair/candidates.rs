//! Finds the code that a broken selector may have meant.
//!
//! A candidate is certain only if the old selector fits it but for names that are gone, it is the only such one, and no
//! other link has it. A statement that changed in any other way is for a person to judge.

use crate::{Binding, Paired};
use link_table::LinkKind;
use link_table::annotation::Selector;
use source_index::select::{Failure, SymbolPath, is_candidate, is_documentation_id, matching_nodes};
use source_index::tokens::{render, words};
use source_index::tree::Usage;
use source_index::{Symbol, Syntax};
use std::cell::OnceCell;
use std::collections::BTreeMap;

const MAX_CANDIDATES: usize = 3;
/// From 0 to 1. Code that is less alike than this is not worth showing.
const MIN_LIKENESS: f64 = 0.4;

pub struct Candidate<'a> {
    pub selector: Selector,
    pub syntax: Syntax<'a>,
}

#[derive(Default)]
pub struct Advice<'a> {
    /// The likeliest first.
    pub candidates: Vec<Candidate<'a>>,
    /// Then there is just one.
    pub is_certain: bool,
}

pub struct Adviser<'b, 'a> {
    binding: &'b Binding<'a>,
    /// The new names that broken steps show, by old name.
    renamed: OnceCell<BTreeMap<String, Vec<String>>>,
}

/// The owner's name and the symbol's own, as a selector writes them.
fn names_in(symbol: &str) -> (Option<&str>, &str) {
    let path =
        if is_documentation_id(symbol) { symbol[2..].split(['(', '~']).next().unwrap_or_default() } else { symbol };
    let segments = SymbolPath::parse(path).segments;
    let mut names = segments.into_iter().rev().filter_map(|each| each.trim_start_matches('<').split(['`', ' ']).next());
    let name = names.next().unwrap_or_default();
    (names.next(), name)
}

fn name_likeness(old: &str, new: &str) -> f64 {
    let (old, new) = (old.to_lowercase(), new.to_lowercase());
    let is_part = old.len().min(new.len()) >= 3 && (old.contains(&new) || new.contains(&old));
    strsim::normalized_damerau_levenshtein(&old, &new).max(if is_part { 0.75 } else { 0.0 })
}

fn best_first<T>(mut scored: Vec<(f64, T)>) -> impl Iterator<Item = T> {
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    scored.into_iter().map(|(_, each)| each)
}

impl<'b, 'a> Adviser<'b, 'a> {
    pub fn new(binding: &'b Binding<'a>) -> Self {
        Self { binding, renamed: OnceCell::new() }
    }

    pub fn advise(&self, broken: &Paired<'a>) -> Advice<'a> {
        let (Some(old), Some(failure)) = (&broken.selector, &broken.failure) else { return Advice::default() };
        let unsure = |candidates| Advice { candidates, is_certain: false };
        match failure {
            Failure::SharedDeclaration(_) | Failure::Unparsed(_) => Advice::default(),
            Failure::SeveralSymbols(symbols) if old.selects_inside() => {
                unsure(self.for_nodes(symbols.iter().flat_map(|each| matching_nodes(each.syntax(), old)), old))
            }
            Failure::SeveralSymbols(symbols) => unsure(self.for_symbols(symbols.iter().copied(), old)),
            Failure::Matches(_, found) if !found.is_empty() => unsure(self.for_nodes(found.iter().copied(), old)),
            _ if old.tokens.is_some() => self.advise_step(old, failure),
            Failure::Matches(..) => Advice::default(),
            Failure::NoSymbol => self.advise_symbol(broken, old),
        }
    }

    fn for_nodes(&self, nodes: impl Iterator<Item = Syntax<'a>>, old: &Selector) -> Vec<Candidate<'a>> {
        let candidate = |syntax| {
            Some(Candidate { selector: self.binding.sources.selector_for_node(syntax, old.syntax.is_some())?, syntax })
        };
        nodes.filter_map(candidate).take(MAX_CANDIDATES).collect()
    }

    fn for_symbols(&self, symbols: impl Iterator<Item = Symbol<'a>>, old: &Selector) -> Vec<Candidate<'a>> {
        let candidate = |symbol: Symbol<'a>| {
            Some(Candidate { selector: self.binding.sources.selector_for(symbol, old)?, syntax: symbol.syntax() })
        };
        symbols.filter_map(candidate).take(MAX_CANDIDATES).collect()
    }

    fn is_taken(&self, syntax: Syntax<'a>) -> bool {
        let all = self.binding.links.iter().chain(&self.binding.exclusions);
        all.filter_map(|each| each.selection).any(|selection| selection.syntax == syntax)
    }

    /// The member that the selector names, or else those that may have replaced it.
    fn members_for(&self, old: &Selector, failure: &Failure<'a>) -> Vec<Syntax<'a>> {
        if let Failure::Matches(member, _) = failure {
            return vec![member.syntax()];
        }
        let (owner, name) = names_in(&old.symbol);
        let is_near =
            |each: &Symbol<'_>| (owner.is_some() && each.owner() == owner) || name_likeness(name, each.name()) > 0.7;
        self.binding.sources.symbols().filter(is_near).map(Symbol::syntax).collect()
    }

    fn nodes_in(members: &[Syntax<'a>], old: &Selector) -> Vec<Syntax<'a>> {
        let limit = 200 + 8 * old.tokens.as_ref().map_or(0, String::len);
        let is_comparable = |each: &Syntax<'_>| is_candidate(*each, old) && each.bytes().len() <= limit;
        let is_outermost =
            |member: &&Syntax<'a>| !members.iter().any(|other| other != *member && other.holds(**member));
        members.iter().filter(is_outermost).flat_map(|member| member.descendants()).filter(is_comparable).collect()
    }

    /// The names that turn `old` into `syntax`, if all of the old ones are gone and the new ones are names too.
    fn renames(&self, old: &str, syntax: Syntax<'a>) -> Option<BTreeMap<String, String>> {
        let (code, member) = (render(syntax), syntax.member()?.syntax());
        let (old, new) = (words(old), words(&code));
        let is_name = |word: &str| word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let is_declared = |word: &str| {
            let is_local = |token: Syntax<'_>| token.node().usage == Usage::Local && token.text() == word;
            !self.binding.sources.named(word).is_empty() || member.tokens().any(is_local)
        };
        // What the file still mentions may have been swapped for something else, and not renamed.
        let is_gone = |word: &str| {
            !member.tokens().any(|token| token.text() == word) && self.binding.sources.named(word).is_empty()
        };
        let mut renames = BTreeMap::new();
        for (before, after) in old.iter().zip(&new).filter(|(before, after)| before != after) {
            let is_rename = is_name(before)
                && !KEYWORDS.contains(before)
                && is_gone(before)
                && is_declared(after)
                && !old.contains(after);
            if !is_rename
                || renames.insert((*before).to_owned(), (*after).to_owned()).is_some_and(|earlier| earlier != *after)
            {
                return None;
            }
        }
        (old.len() == new.len() && !renames.is_empty()).then_some(renames)
    }

    /// The nodes that are the old step exactly, in any member, or else but for renames.
    fn successors(&self, old: &Selector, near: &[Syntax<'a>]) -> Vec<Syntax<'a>> {
        let pattern = old.tokens.as_deref().unwrap_or_default();
        let roots = self.binding.sources.files.iter().filter_map(|file| file.root());
        let moved = roots.flat_map(|root| matching_nodes(root, old));
        moved.chain(near.iter().copied().filter(|each| self.renames(pattern, *each).is_some())).collect()
    }

    fn advise_step(&self, old: &Selector, failure: &Failure<'a>) -> Advice<'a> {
        let near = Self::nodes_in(&self.members_for(old, failure), old);
        let successors = self.successors(old, &near);
        let pattern = words(old.tokens.as_deref().unwrap_or_default());
        let likeness = |each: Syntax<'_>| {
            let code = render(each);
            let code = words(&code);
            1.0 - strsim::generic_levenshtein(&pattern, &code) as f64 / pattern.len().max(code.len()) as f64
        };
        let others = near
            .iter()
            .filter(|each| !successors.iter().any(|inner| each.holds(*inner)))
            .map(|each| (likeness(*each), *each));
        let others: Vec<_> = others.filter(|(likeness, _)| *likeness >= MIN_LIKENESS).collect();
        // If the member still exists and has a statement like the old one, that may be the step, changed.
        let writes_the_same = |each: Syntax<'_>| {
            each.tokens().any(|token| token.node().usage == Usage::Write && pattern.contains(&token.text()))
        };
        let is_rival = |(likeness, each): &(f64, Syntax<'a>)| {
            (*likeness >= 0.7 || writes_the_same(*each)) && !self.is_taken(*each)
        };
        let has_rival = |chosen: Syntax<'a>| {
            matches!(failure, Failure::Matches(..)) && !near.contains(&chosen) && others.iter().any(is_rival)
        };
        let is_one_group = successors.len() == old.expected_matches.unwrap_or(1)
            && successors
                .iter()
                .all(|each| each.member() == successors[0].member() && render(*each) == render(successors[0]));
        let chosen = successors.get(old.position.unwrap_or(1) - 1).copied();
        let chosen = chosen.filter(|chosen| is_one_group && !self.is_taken(*chosen) && !has_rival(*chosen));
        let certain = self.for_nodes(chosen.into_iter(), old);
        if !certain.is_empty() {
            return Advice { candidates: certain, is_certain: true };
        }
        let is_here = |each: &Syntax<'a>| if near.contains(each) { 2.0 } else { 0.7 };
        let scored = successors.iter().map(|each| (is_here(each), *each)).chain(others.iter().copied());
        let scored = scored.map(|(score, each)| (if self.is_taken(each) { score / 4.0 } else { score }, each));
        Advice { candidates: self.for_nodes(best_first(scored.collect()), old), is_certain: false }
    }

    fn renamed(&self) -> &BTreeMap<String, Vec<String>> {
        self.renamed.get_or_init(|| {
            let mut renamed = BTreeMap::<_, Vec<_>>::new();
            for link in &self.binding.links {
                let (Some(old), Some(failure)) = (&link.selector, &link.failure) else { continue };
                let Some(pattern) = &old.tokens else { continue };
                let near = Self::nodes_in(&self.members_for(old, failure), old);
                for (before, after) in near.into_iter().filter_map(|each| self.renames(pattern, each)).flatten() {
                    renamed.entry(before).or_default().push(after);
                }
            }
            renamed
        })
    }

    fn advise_symbol(&self, broken: &Paired<'a>, old: &Selector) -> Advice<'a> {
        let (owner, name) = names_in(&old.symbol);
        let wants_state = match broken.endpoint().map(|endpoint| endpoint.kind) {
            _ if is_documentation_id(&old.symbol) => Some(old.symbol.starts_with("F:")),
            _ if old.symbol.ends_with(')') || old.selects_inside() => Some(false),
            Some(kind) if kind.holds_a_value() => Some(true),
            _ => (!broken.captures.is_empty()).then_some(true),
        };
        let has_kind = |each: &Symbol<'_>| {
            let is_same_sort = each
                .declaration
                .id
                .as_ref()
                .is_none_or(|id| !is_documentation_id(&old.symbol) || id[..2] == old.symbol[..2]);
            is_same_sort && wants_state.is_none_or(|wanted| wanted == each.kind().is_state())
        };
        let is_sibling = |each: &Symbol<'_>| owner.is_none() || each.owner() == owner;
        let new_names = self.renamed().get(name).map_or(&[][..], Vec::as_slice);
        let score = |each: &Symbol<'_>| match name_likeness(name, each.name()) {
            _ if is_sibling(each) && new_names.iter().any(|new| new == each.name()) => 2.0,
            likeness if is_sibling(each) => likeness + if owner.is_some() { MIN_LIKENESS } else { 0.0 },
            likeness => likeness,
        };
        let scored: Vec<_> = self.binding.sources.symbols().filter(has_kind).map(|each| (score(&each), each)).collect();
        let is_successor = |each: &Symbol<'_>| each.name() == name || score(each) >= 0.75 + MIN_LIKENESS;
        let successors: Vec<_> = scored.iter().map(|(_, each)| *each).filter(is_successor).collect();
        let is_free = |each: &Symbol<'a>| {
            !self
                .binding
                .links
                .iter()
                .any(|link| link.selection.is_some_and(|it| it.kind != LinkKind::Step && it.symbol == *each))
        };
        if let [only] = successors[..]
            && is_free(&only)
            && let candidates = self.for_symbols([only].into_iter(), old)
            && candidates.iter().any(|each| self.binding.sources.select(&each.selector).is_ok())
        {
            return Advice { candidates, is_certain: true };
        }
        let near = scored.into_iter().filter(|(score, _)| *score >= MIN_LIKENESS).collect();
        Advice { candidates: self.for_symbols(best_first(near), old), is_certain: false }
    }
}

/// Words for values, which look like names. Replacing one changes the statement.
const KEYWORDS: [&str; 11] =
    ["true", "false", "True", "False", "null", "nil", "None", "nullptr", "undefined", "self", "this"];
