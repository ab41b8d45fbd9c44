//! Finds the writes to bound fields that the model does not account for.

use crate::{Binding, Paired, repair};
use diagnostics::Diagnostic;
use diagnostics::text::shortened;
use link_table::{LinkKind, Problem, ProblemKind};
use source_index::tree::Usage;
use source_index::usage::Certainty;
use source_index::{Syntax, tokens};
use std::collections::{HashMap, HashSet};

/// The state links, by the name or documentation ID that a write would have.
pub(crate) struct BoundFields<'b, 'a> {
    binding: &'b Binding<'a>,
    by_name: HashMap<&'a str, Vec<&'b Paired<'a>>>,
}

impl<'b, 'a> BoundFields<'b, 'a> {
    pub fn new(binding: &'b Binding<'a>) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for link in binding.links.iter().filter(|link| link.has_checked_writes()) {
            let names = link.selection.map(|each| each.symbol.declaration.id.as_deref().unwrap_or(each.symbol.name()));
            names.into_iter().for_each(|name| by_name.entry(name).or_default().push(link));
        }
        Self { binding, by_name }
    }

    /// The link whose field `token` writes, if any.
    pub fn written_by(&self, token: Syntax<'a>) -> Option<(&'b Paired<'a>, Certainty)> {
        if token.node().usage != Usage::Write {
            return None;
        }
        let links = self.by_name.get(token.target().unwrap_or(token.text()))?;
        let written = links
            .iter()
            .filter_map(|link| Some((*link, self.binding.sources.refers_to(token, link.selection?.symbol)?)));
        written.min_by_key(|(_, certainty)| *certainty == Certainty::ByName)
    }
}

/// The statement that holds `token`, or else the expression.
fn statement_of(token: Syntax<'_>) -> Syntax<'_> {
    let is_step = |each: &Syntax<'_>| matches!(each.role(), source_index::Role::Assignment | source_index::Role::Call);
    let statement =
        token.ancestors().find(|each| each.node().is_statement).filter(|each| each.role() == source_index::Role::Other);
    statement
        .or_else(|| token.ancestors().find(is_step))
        .or(token.ancestors().find(|each| each.node().is_statement))
        .unwrap_or(token)
}

impl<'a> Binding<'a> {
    pub(crate) fn check_writes(&mut self) {
        let key = |syntax: Syntax<'_>| (std::ptr::from_ref(syntax.file), syntax.index);
        let steps = self.links.iter().filter(|link| link.is(LinkKind::Step)).chain(&self.exclusions);
        // Writes in excluded code are judged with their exclusion.
        let covered: HashSet<_> = steps.filter_map(|each| Some(key(each.selection?.syntax))).collect();
        let (fields, mut problems, mut seen) = (BoundFields::new(self), Vec::new(), HashSet::new());
        for token in self.sources.nodes() {
            let Some((link, certainty)) = fields.written_by(token) else { continue };
            if !token.ancestors().any(|each| covered.contains(&key(each)))
                && seen.insert((key(statement_of(token)), &link.id))
            {
                problems.push(self.unbound_write(token, link, certainty));
            }
        }
        self.problems.extend(problems);
    }

    fn unbound_write(&self, token: Syntax<'a>, link: &Paired<'a>, certainty: Certainty) -> Problem {
        let (statement, id) = (statement_of(token), &link.id);
        let place = statement.member().map_or_else(String::new, |member| format!(" in {}", member.qualified_name()));
        let code = shortened(&tokens::render(statement), 100);
        let mut message =
            format!("`{code}`{place} writes {}, which {id} binds, outside every bound step.", token.text());
        if let Some(selector) = self.sources.selector_for_node(statement, false) {
            let (set, flags) = (repair::command("set", &self.settings.label), repair::flags(&selector));
            message +=
                &format!("\nTo bind it to an action: {set} --endpoint ACTION --binding {}::NAME {flags}", self.alias);
        }
        if certainty == Certainty::ByName {
            message += "\nOnly the name says that it is that field. If it is another, `exclude` the statement.";
        }
        Problem {
            kind: ProblemKind::UnboundWrite,
            id: Some(id.clone()),
            diagnostic: Diagnostic::error(message).at(token.location()),
        }
    }
}
