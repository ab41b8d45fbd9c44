//! Gives each link of the binding's alias its one endpoint and its one piece of code.

use crate::annotation::alias_of;
use crate::marks::{self, Mark};
use crate::model::{LinkComment, Model};
use crate::repair;
use crate::request::Settings;
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Location};
use link_table::annotation::{Capture, Selector};
use link_table::{Endpoint, EndpointKind, Language, LinkKind, Problem, ProblemKind};
use source_index::select::{Failure, Selection};
use source_index::{DeclarationKind, Sources};
use std::collections::{BTreeSet, HashMap};
use verdicts::caveat::{Caveat, Raised};

pub struct Binding<'a> {
    pub settings: &'a Settings,
    pub model: &'a Model,
    pub sources: &'a Sources<'a>,
    pub alias: String,
    pub links: Vec<Paired<'a>>,
    pub exclusions: Vec<Paired<'a>>,
    pub problems: Vec<Problem>,
    pub remarks: Vec<Diagnostic>,
    pub caveats: Vec<Raised>,
}

/// A link or an exclusion.
pub struct Paired<'a> {
    pub id: String,
    pub reason: Option<String>,
    pub location: Location,
    /// None for an exclusion that the C# marks.
    pub comment: Option<&'a LinkComment>,
    pub selector: Option<Selector>,
    pub selection: Option<Selection<'a>>,
    /// Why the selector found nothing.
    pub failure: Option<Failure<'a>>,
    pub captures: Vec<Capture>,
}

impl<'a> Paired<'a> {
    fn new(id: &str, reason: Option<&String>, location: Location, selector: Option<&Selector>) -> Self {
        let (id, reason, selector) = (id.to_owned(), reason.cloned(), selector.cloned());
        Self { id, reason, location, comment: None, selector, selection: None, failure: None, captures: Vec::new() }
    }

    pub fn endpoint(&self) -> Option<&'a Endpoint> {
        self.comment.map(|comment| &comment.endpoint)
    }

    pub fn is(&self, kind: LinkKind) -> bool {
        self.selection.is_some_and(|selection| selection.kind == kind)
    }

    pub(crate) fn problem(&self, kind: ProblemKind, cause: impl AsRef<str>) -> Problem {
        Problem::new(kind, &self.id, self.location.clone(), format!("{}: {}", self.id, cause.as_ref()))
    }
}

impl<'a> Binding<'a> {
    pub(crate) fn new(settings: &'a Settings, model: &'a Model, sources: &'a Sources<'a>) -> Self {
        let (errors, remarks): (Vec<_>, _) = model.diagnostics.iter().cloned().partition(Diagnostic::is_error);
        let problems = errors.into_iter().map(Problem::input).collect();
        let (alias, links, exclusions) = (settings.alias.clone(), Vec::new(), Vec::new());
        Self { settings, model, sources, alias, links, exclusions, problems, remarks, caveats: model.caveats.clone() }
    }

    pub fn link(&self, id: &str) -> Option<&Paired<'a>> {
        self.links.iter().find(|link| link.id == id)
    }

    pub fn has_bad_input(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind == ProblemKind::Input)
    }

    pub(crate) fn refuse(&mut self, location: impl Into<Option<Location>>, message: String) {
        self.problems.push(Problem::input(Diagnostic::error(message).at(location)));
    }

    /// Returns the aliases that the model uses.
    fn settle_alias(&mut self) -> BTreeSet<&'a str> {
        let annotations = self.model.comments.iter().map(|comment| &comment.annotation);
        let ids = annotations
            .flat_map(|each| each.bind.iter().map(|bind| &bind.id).chain(each.instance.iter().map(|each| &each.id)));
        let used: BTreeSet<_> = ids.filter_map(|id| alias_of(id)).collect();
        match (self.alias.is_empty(), used.len()) {
            (true, 1) => self.alias = used.iter().copied().collect(),
            (true, 2..) => {
                let list = Vec::from_iter(used.iter().copied()).join(", ");
                self.refuse(
                    None,
                    format!("{} uses several aliases: {list}. Choose one with `alias`.", self.model.name()),
                );
            }
            _ => {}
        }
        used
    }

    pub(crate) fn pair(&mut self, is_code_known: bool) {
        let used = self.settle_alias();
        let mut marks = Vec::new();
        self.caveats.extend(marks::strays(self.sources));
        for mark in marks::read(self.sources) {
            match mark {
                Ok(mark) => marks.push(mark),
                Err(error) => self.problems.push(Problem::input(error)),
            }
        }
        self.model.comments.iter().for_each(|comment| self.add_comment(comment, &used));
        let is_all_read = is_code_known && !self.has_bad_input();
        marks.iter().for_each(|mark| self.add_mark(mark, is_all_read));
        self.check_duplicates();
        if !is_code_known {
            return;
        }
        for each in self.links.iter_mut().chain(&mut self.exclusions) {
            match each.selector.as_ref().map(|selector| self.sources.select(selector)) {
                Some(Ok(selection)) => each.selection = Some(selection),
                Some(Err(failure)) => each.failure = Some(failure),
                None if each.selection.is_none() && is_all_read => {
                    let cause = "it has no `source`, and no @link comment in the C# has its ID.";
                    self.problems.push(each.problem(ProblemKind::Missing, cause));
                }
                None => {}
            }
        }
        self.problems.extend(repair::explain_failures(self));
        self.check_selections();
    }

    fn add_comment(&mut self, comment: &'a LinkComment, used_aliases: &BTreeSet<&str>) {
        let annotation = &comment.annotation;
        let paired = |id: &str, reason, selector| Paired {
            comment: Some(comment),
            captures: annotation.capture.iter().filter(|capture| capture.binding == id).cloned().collect(),
            ..Paired::new(id, reason, self.model.locate(comment, id), selector)
        };
        let (mut links, mut refused) = (Vec::new(), Vec::new());
        for bind in annotation.bind.iter().filter(|bind| alias_of(&bind.id) == Some(&self.alias)) {
            links.push(paired(&bind.id, bind.reason.as_ref(), bind.source.as_ref()));
        }
        for instance in annotation.instance.iter().filter(|each| alias_of(&each.id) == Some(&self.alias)) {
            let selector = Some(Selector { symbol: instance.field.clone(), ..Selector::default() });
            let link = Paired { selector, ..paired(&instance.id, None, None) };
            if comment.endpoint.kind != EndpointKind::Instance {
                refused.push(
                    link.problem(ProblemKind::Input, "`instance` must come before TLA+'s `Name == INSTANCE ...`."),
                );
            }
            self.caveats.push(Caveat::InstanceUnchecked { link: link.id.clone() }.at(link.location.clone()));
            links.push(link);
        }
        for exclude in &annotation.exclude {
            let exclusion = paired(&exclude.id, Some(&exclude.reason), exclude.source.as_ref());
            let is_known = |alias: &&String| used_aliases.contains(alias.as_str()) || **alias == self.alias;
            if exclude.source.is_none() {
                refused.push(exclusion.problem(ProblemKind::Input, "an exclusion in a model needs `source`."));
            } else if exclude.from.contains(&self.alias) {
                self.exclusions.push(exclusion);
            } else if !exclude.from.iter().any(|alias| is_known(&alias)) && !self.has_bad_input() {
                refused.push(exclusion.problem(ProblemKind::Input, "`from` names no alias that this model uses."));
            }
        }
        self.links.extend(links);
        self.problems.extend(refused);
    }

    fn add_mark(&mut self, mark: &Mark<'a>, is_all_read: bool) {
        for bind in mark.annotation.bind.iter().filter(|bind| alias_of(&bind.id) == Some(&self.alias)) {
            let (id, at) = (&bind.id, mark.location.clone());
            match self.links.iter_mut().find(|link| link.id == *id) {
                Some(link) if link.selector.is_none() && link.selection.is_none() => {
                    link.selection = Some(mark.selection);
                    link.captures.extend(mark.annotation.capture.iter().filter(|each| each.binding == *id).cloned());
                }
                Some(_) => {
                    let cause = format!("{id}: its code is already given, by its `source` or by another comment.");
                    self.problems.push(Problem::new(ProblemKind::Duplicate, id, at, cause));
                }
                None if is_all_read => {
                    let cause = format!("{id}: no @link comment in {} has this ID.", self.model.name());
                    self.problems.push(Problem::new(ProblemKind::Missing, id, at, cause));
                }
                None => {}
            }
        }
        for exclude in mark.annotation.exclude.iter().filter(|exclude| exclude.from.contains(&self.alias)) {
            let exclusion = Paired::new(&exclude.id, Some(&exclude.reason), mark.location.clone(), None);
            self.exclusions.push(Paired { selection: Some(mark.selection), ..exclusion });
        }
    }

    fn check_duplicates(&mut self) {
        let mut first = HashMap::new();
        for each in self.links.iter().chain(&self.exclusions) {
            if let Some(earlier) = first.insert(&each.id, &each.location) {
                self.problems.push(each.problem(ProblemKind::Duplicate, format!("this ID is also at {earlier}.")));
            }
        }
    }

    fn check_selections(&mut self) {
        for link in &self.links {
            let (Some(selection), Some(selector)) = (link.selection, &link.selector) else { continue };
            if let Some(count @ 2..) = selector.expected_matches {
                self.caveats.push(Caveat::MatchByPosition { link: link.id.clone(), count }.at(link.location.clone()));
            }
            // Without this, renaming a field would quietly move its link to its getter.
            let is_value = link.endpoint().is_some_and(|endpoint| endpoint.kind.holds_a_value());
            let is_function =
                selection.kind == LinkKind::Declaration && selection.symbol.kind() == DeclarationKind::Function;
            if is_value
                && is_function
                && selection.symbol.file.language != Language::Csharp
                && !selector.symbol.ends_with(')')
            {
                let (symbol, list) = (&selector.symbol, selection.symbol.parameter_list());
                let cause = format!(
                    "no field is named `{symbol}`. To bind this variable to the function, write `{symbol}{list}`."
                );
                self.problems.push(link.problem(ProblemKind::Missing, cause));
            }
        }
    }

    pub(crate) fn check_required(&mut self) {
        for id in self.settings.required.iter().filter(|id| !self.links.iter().any(|link| link.id == **id)) {
            let problem = match alias_of(id) {
                Some(alias) if self.alias.is_empty() || alias == self.alias => {
                    let hint = did_you_mean(id, self.links.iter().map(|link| link.id.as_str()));
                    let cause = format!(
                        "{id} is required, but no @link comment in {} binds it.{hint}\nRestore the link, or take it out of `required`.",
                        self.model.name()
                    );
                    Problem::new(ProblemKind::Required, id, None, cause)
                }
                _ => Problem::new(
                    ProblemKind::Input,
                    id,
                    None,
                    format!("`required` has {id}, but this binding's IDs are `{}::name`.", self.alias),
                ),
            };
            self.problems.push(problem);
        }
        if self.links.is_empty() && self.problems.is_empty() {
            let of_alias = if self.alias.is_empty() { String::new() } else { format!(" of the alias {}", self.alias) };
            let add = repair::command("set", &self.settings.label);
            let advice = format!("To add one: {add} --endpoint NAME --binding ALIAS::NAME --symbol SYMBOL");
            self.refuse(
                None,
                format!(
                    "{} has no link{of_alias}. Those of imported modules do not count.\n{advice}",
                    self.model.name()
                ),
            );
        }
    }

    pub(crate) fn check_hidden_actions(&mut self) {
        let next = Some(&self.settings.next).filter(|next| !next.is_empty());
        let named = self.settings.hidden_actions.keys().map(|name| ("hidden_actions", name));
        for (attribute, name) in named.chain(next.map(|next| ("next", next))) {
            if !self.model.actions.contains_key(name) {
                let hint = did_you_mean(name, self.model.actions.keys().map(String::as_str));
                self.refuse(
                    None,
                    format!("`{attribute}` names {name}, which is not an action of {}.{hint}", self.model.name()),
                );
            }
        }
        let is_hidden = |name| self.settings.hidden_actions.contains_key(name) && self.model.actions.contains_key(name);
        for link in &self.links {
            if let Some(endpoint) = link.endpoint().filter(|each| is_hidden(&each.name)) {
                let cause = format!("{} is both bound and in `hidden_actions`.", endpoint.name);
                self.problems.push(link.problem(ProblemKind::Conflict, cause));
            }
        }
    }
}
