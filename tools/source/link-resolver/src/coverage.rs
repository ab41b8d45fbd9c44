//! Finds the writes to bound fields that the model does not account for.

use crate::{Binding, Paired, repair};
use diagnostics::Diagnostic;
use diagnostics::text::shortened;
use link_table::{Language, LinkKind, Problem, ProblemKind};
use source_index::changes::{Change, Changes, Effect};
use source_index::usage::Certainty;
use source_index::{DeclarationKind, Role, Symbol, Syntax, tokens};
use std::collections::HashSet;
use verdicts::caveat::Caveat;

/// A change to the field of a link.
pub(crate) struct BoundChange<'a> {
    pub link: String,
    pub field: Symbol<'a>,
    pub change: Change<'a>,
}

/// The statement that holds `token`, or else the expression.
fn statement_of(token: Syntax<'_>) -> Syntax<'_> {
    let is_step = |each: &Syntax<'_>| matches!(each.role(), Role::Assignment | Role::Call);
    let statement = token.ancestors().find(|each| each.node().is_statement);
    statement
        .filter(|each| each.role() == Role::Other)
        .or_else(|| token.ancestors().find(is_step))
        .or(statement)
        .unwrap_or(token)
}

fn excerpt(token: Syntax<'_>) -> String {
    shortened(&tokens::render(statement_of(token)), 100)
}

impl<'a> Binding<'a> {
    fn steps(&self) -> impl Iterator<Item = Syntax<'a>> {
        self.links.iter().filter(|link| link.is(LinkKind::Step)).filter_map(|link| Some(link.selection?.syntax))
    }

    /// The fields whose writes a link covers. A property of C# stands for itself and for what its getter returns.
    pub(crate) fn fields_of(&self, link: &Paired<'a>) -> Vec<Symbol<'a>> {
        // A primitive changes by its own methods, which its `instance` stands for.
        let is_plain = link.comment.is_none_or(|comment| comment.annotation.instance.is_empty());
        let Some(selection) = link.selection.filter(|each| is_plain && each.syntax == each.symbol.syntax()) else {
            return Vec::new();
        };
        if selection.symbol.kind() != DeclarationKind::Property {
            return Vec::from_iter(link.is(LinkKind::State).then_some(selection.symbol));
        }
        let is_returned = |token: &Syntax<'_>| {
            let kinds = || token.ancestors().map(Syntax::kind);
            kinds().any(|kind| matches!(kind, "ReturnStatement" | "ArrowExpressionClause"))
                && !kinds().any(|kind| matches!(kind, "SetAccessorDeclaration" | "InitAccessorDeclaration"))
        };
        let returned = selection.syntax.tokens().filter(is_returned).flat_map(|token| self.sources.referents(token));
        let mut fields: Vec<_> =
            returned.filter(|each| matches!(each.kind(), DeclarationKind::Field | DeclarationKind::Property)).collect();
        if !fields.is_empty() && !link.endpoint().is_some_and(|endpoint| endpoint.kind.holds_a_value()) {
            return Vec::new();
        }
        // With a step in the setter, an assignment is a call of that step.
        fields.extend(Some(selection.symbol).filter(|_| !self.steps().any(|step| selection.syntax.holds(step))));
        fields
    }

    pub(crate) fn bound_changes(&self) -> Vec<BoundChange<'a>> {
        let (changes, mut found) = (std::cell::LazyCell::new(|| Changes::new(self.sources)), Vec::new());
        for link in &self.links {
            for field in self.fields_of(link) {
                let property = link.selection.map(|each| each.symbol).filter(|each| *each != field);
                let is_in_setter = |change: &Change<'a>| {
                    let setter = change.path[0]
                        .ancestors()
                        .find(|each| matches!(each.kind(), "SetAccessorDeclaration" | "InitAccessorDeclaration"));
                    setter.is_some_and(|setter| setter.member() == property)
                };
                let own = changes.of(field).into_iter().filter(|change| !is_in_setter(change));
                found.extend(own.map(|change| BoundChange { link: link.id.clone(), field, change }));
            }
        }
        found.sort_by_key(|BoundChange { change, .. }| {
            (&change.path[0].file.path, change.path[0].index, change.effect != Effect::Write)
        });
        found
    }

    pub(crate) fn check_writes(&mut self, changes: &[BoundChange<'a>]) {
        let steps: HashSet<_> = self.steps().collect();
        let excluded: HashSet<_> = self.exclusions.iter().filter_map(|each| Some(each.selection?.syntax)).collect();
        let is_in = |code: &HashSet<_>, token: &Syntax<'a>| token.ancestors().any(|each| code.contains(&each));
        let open = || changes.iter().filter(|each| !each.change.path.iter().any(|token| is_in(&steps, token)));
        let mut seen = HashSet::new();
        for each in open().filter(|each| each.change.effect == Effect::Write) {
            // Writes in excluded code are judged with their exclusion.
            if seen.insert((statement_of(each.change.path[0]), &each.link)) && !is_in(&excluded, &each.change.path[0]) {
                self.problems.push(self.unbound_write(each));
            }
        }
        for BoundChange { link, change, .. } in open() {
            let token = change.path[0];
            match &change.effect {
                Effect::Unknown(cause) if seen.insert((statement_of(token), link)) => {
                    let (code, link, cause) = (excerpt(token), link.clone(), cause.clone());
                    self.caveats.push(Caveat::PossibleWrite { code, link, cause }.at(token.location()));
                }
                Effect::ElementLeaves => {
                    self.caveats.push(Caveat::ElementsHandedOut { link: link.clone() }.at(token.location()))
                }
                _ => {}
            }
        }
    }

    /// No write is seen in code that did not parse, and it may reach a field by an alias that no name shows.
    pub(crate) fn check_unparsed_code(&mut self) {
        let fields =
            self.links.iter().flat_map(|link| self.fields_of(link).into_iter().map(move |field| (link, field)));
        let fields: Vec<_> = fields.filter(|(_, field)| field.file.language == Language::Cpp).collect();
        for part in self.sources.unparsed_parts().filter(|_| !fields.is_empty()) {
            match fields.iter().find(|(_, field)| part.words.contains(field.name())) {
                Some((link, field)) => {
                    let (name, cause) = (field.name(), &part.cause);
                    let cause = format!("code that did not parse names {name}, and may write it.\n{cause}");
                    self.problems.push(link.problem(ProblemKind::Input, cause));
                }
                None => {
                    let cause = part.cause.message.lines().next().unwrap_or_default().to_owned();
                    self.caveats.push(Caveat::UnparsedCode { cause }.at(part.cause.location.clone()));
                }
            }
        }
    }

    fn unbound_write(&self, BoundChange { link, field, change }: &BoundChange<'a>) -> Problem {
        let (token, name) = (change.path[0], field.name());
        let place = token.member().map_or_else(String::new, |member| format!(" in {}", member.qualified_name()));
        let mut message =
            format!("`{}`{place} writes {name}, which {link} binds, outside every bound step.", excerpt(token));
        if let [_, .., last] = change.path[..] {
            message += &format!("\nThe write is `{}`, at {}.", excerpt(last), last.location());
        }
        if let Some(selector) = self.sources.selector_for_node(statement_of(token), false) {
            let (set, flags) = (repair::command("set", &self.settings.label), repair::flags(&selector));
            message +=
                &format!("\nTo bind it to an action: {set} --endpoint ACTION --binding {}::NAME {flags}", self.alias);
        }
        if change.certainty == Certainty::ByName {
            message +=
                "\nOnly the name says that it is that field. If it is another, rename one, or `exclude` the statement.";
        }
        let diagnostic = Diagnostic::error(message).at(token.location());
        Problem { kind: ProblemKind::UnboundWrite, id: Some(link.clone()), diagnostic }
    }
}
