//! The names that each definition takes from the place where it is used. Two uses that agree on those are one node.

use crate::model::{Meaning, Model, SymbolId, Term, TermId};
use std::collections::BTreeSet;

/// The `@` of an `EXCEPT`.
pub const AT: SymbolId = SymbolId::MAX;

#[derive(Default)]
struct Mentions {
    used: BTreeSet<SymbolId>,
    bound: BTreeSet<SymbolId>,
}

impl Mentions {
    fn add(&mut self, model: &Model, term: TermId) {
        let parts = match &model.terms[term as usize] {
            Term::Apply(symbol, arguments) => {
                self.used.insert(*symbol);
                arguments.clone()
            }
            Term::Operator(symbol) => return self.used.extend([*symbol]),
            Term::At => return self.used.extend([AT]),
            whole @ (Term::Binding(_, binders, body) | Term::Recursive(_, binders, body)) => {
                if let Term::Recursive(own, ..) = whole {
                    self.bound.insert(*own);
                }
                self.bound.extend(binders.iter().flat_map(|binder| &binder.names));
                binders.iter().map(|binder| binder.set).chain([*body]).collect()
            }
            // What an instance replaces may also stand outside it, so it does not count as bound.
            Term::Instance(pairs, body) | Term::Closed(pairs, body) => {
                pairs.iter().map(|(_, term)| *term).chain([*body]).collect()
            }
            Term::Value(_) | Term::Unsupported(_) => return,
        };
        parts.into_iter().for_each(|part| self.add(model, part));
    }
}

/// By symbol.
pub fn free_names(model: &Model) -> Vec<Vec<SymbolId>> {
    let mentions = Vec::from_iter(model.symbols.iter().map(|symbol| {
        let mut mentions = Mentions::default();
        if let Meaning::Definition(definition) = &symbol.meaning {
            mentions.bound.extend(&definition.parameters);
            mentions.add(model, definition.body);
        }
        mentions
    }));
    let can_be_bound = |name: &SymbolId| {
        model.symbols.get(*name as usize).is_none_or(|it| it.is_declared || matches!(it.meaning, Meaning::None))
    };
    let mut free = Vec::from_iter(mentions.iter().map(|_| BTreeSet::new()));
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (index, Mentions { used, bound }) in mentions.iter().enumerate().rev() {
            let inherited = used.iter().filter_map(|name| free.get(*name as usize)).flatten();
            let own = used.iter().filter(|name| can_be_bound(name));
            let names = BTreeSet::from_iter(own.chain(inherited).filter(|name| !bound.contains(name)).copied());
            has_grown |= names.len() > free[index].len();
            free[index] = names;
        }
    }
    free.into_iter().map(Vec::from_iter).collect()
}
