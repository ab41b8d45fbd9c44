//! Writes a binding down, with its verdict.

use crate::model::{ModelFile, ModelLanguage};
use crate::{Binding, Paired};
use diagnostics::text::counted;
use event_table::EventTable;
use link_table::{Exclusion, Link, LinkTable, ProblemKind, SourceDigest, Verdict};
use source_index::select::Selection;
use std::collections::HashSet;
use system::files::sha256;
use verdicts::caveat::{Caveat, Raised};
use verdicts::fingerprint::Part;

fn link(paired: &Paired<'_>) -> Option<Link> {
    Some(Link {
        id: paired.id.clone(),
        reason: paired.reason.clone(),
        location: paired.location.clone(),
        endpoint: paired.endpoint()?.clone(),
        selector: paired.selector.clone(),
        source: paired.selection.map(Selection::describe),
        captures: paired.captures.clone(),
    })
}

fn exclusion(paired: &Paired<'_>) -> Exclusion {
    Exclusion {
        id: paired.id.clone(),
        reason: paired.reason.clone().unwrap_or_default(),
        location: paired.location.clone(),
        selector: paired.selector.clone(),
        source: paired.selection.map(Selection::describe),
    }
}

impl Binding<'_> {
    fn next(&self) -> &str {
        if self.settings.next.is_empty() { "Next" } else { &self.settings.next }
    }

    /// None if the model has no next-state relation.
    fn unbound_actions(&self) -> Option<Vec<String>> {
        self.model.actions.get(self.next())?;
        let bound: HashSet<_> = self.links.iter().filter_map(|link| Some(link.endpoint()?.name.as_str())).collect();
        let is_covered = |name: &str| bound.contains(name) || self.settings.hidden_actions.contains_key(name);
        Some(self.model.uncovered_actions(self.next(), is_covered))
    }

    fn headline(&self) -> String {
        let of_kinds =
            |kinds: &[ProblemKind]| self.problems.iter().filter(|each| kinds.contains(&each.kind)).count() as u64;
        if self.has_bad_input() {
            return format!("The links of {} could not be checked.", self.model.name());
        }
        if !self.problems.is_empty() {
            let broken = of_kinds(&[ProblemKind::Missing, ProblemKind::Ambiguous, ProblemKind::Required]);
            let writes = of_kinds(&[ProblemKind::UnboundWrite]);
            let others = self.problems.len() as u64 - broken - writes;
            let counts = [(broken, "broken link"), (writes, "unbound write"), (others, "faulty annotation")];
            let found: Vec<_> =
                counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
            return format!("{} does not fit its code: {}.", self.model.name(), found.join(", "));
        }
        let (links, files) =
            (counted(self.links.len() as u64, "link"), counted(self.sources.files.len() as u64, "file"));
        let writes = match self.links.iter().filter(|link| !self.fields_of(link).is_empty()).count() as u64 {
            0 => "No field is bound, so no write was checked.".to_owned(),
            fields => format!("Each write that was seen to {} is in a bound step.", counted(fields, "bound field")),
        };
        format!("Resolved {links} in {files}. {writes} A resolved link is not a proof.")
    }

    /// What a binding with no problem leaves unchecked.
    fn bounds(&self, unbound_actions: Option<&[String]>) -> Vec<Raised> {
        let listed = |names: Vec<&str>| Some(names.join(", ")).filter(|list| !list.is_empty());
        let actions = match unbound_actions {
            _ if self.model.language != ModelLanguage::Tla => None,
            Some([]) => None,
            Some(names) => Some(Caveat::UnboundActions { next: self.next().to_owned(), actions: names.join(", ") }),
            None => Some(Caveat::ActionsNotListed),
        };
        let hidden = listed(self.settings.hidden_actions.keys().map(String::as_str).collect());
        let left_out = self.exclusions.iter().map(|each| &each.id).chain(self.settings.omissions.keys());
        let left_out = listed(left_out.map(String::as_str).collect()).map(|names| Caveat::CodeLeftOut { names });
        let is_unchecked = |link: &&Paired<'_>| link.endpoint().is_some_and(|each| each.kind.holds_a_value());
        let unchecked = self.links.iter().filter(is_unchecked).filter(|link| self.fields_of(link).is_empty());
        let unchecked =
            unchecked.map(|link| Caveat::WritesUnchecked { link: link.id.clone() }.at(link.location.clone()));
        let declared = [actions, hidden.map(|actions| Caveat::ActionsWithoutCode { actions }), left_out];
        declared.into_iter().flatten().map(Raised::from).chain(unchecked).collect()
    }

    pub(crate) fn table(&self, events: &EventTable) -> LinkTable {
        let unbound_actions = self.unbound_actions();
        let mut caveats = self.caveats.clone();
        if self.problems.is_empty() {
            caveats.extend(self.bounds(unbound_actions.as_deref()));
        }
        let links: Vec<_> = self.links.iter().filter_map(link).collect();
        let digest = |file: &&source_index::SourceFile| SourceDigest {
            path: file.path.clone(),
            language: file.language,
            sha256: file.sha256.clone(),
        };
        let files: Vec<_> = self.sources.files.iter().map(digest).collect();
        let table = LinkTable {
            schema_version: link_table::SCHEMA_VERSION,
            label: self.settings.label.clone(),
            alias: self.alias.clone(),
            binding_id: events.binding_id.clone(),
            verdict: Verdict::Incomplete,
            summary: String::new(),
            headline: self.headline(),
            caveats,
            problems: self.problems.clone(),
            remarks: self.remarks.clone(),
            exclusions: self.exclusions.iter().map(exclusion).collect(),
            endpoints: self.model.endpoints.clone(),
            hidden_actions: self.settings.hidden_actions.keys().cloned().collect(),
            unbound_actions: unbound_actions.unwrap_or_default(),
            parts: self.model.files.iter().map(|file| self.model_part(file)).chain(events.parts.clone()).collect(),
            links,
            files,
        };
        table.judged(&self.settings.accept)
    }

    fn model_part(&self, file: &ModelFile) -> Part {
        let endpoints = self.model.endpoints.iter().filter(|each| each.location.path == file.path);
        let parts: Vec<_> = endpoints.map(|each| Part::new("symbol", &each.name, &each.sha256)).collect();
        let digests: String = parts.iter().map(|part| format!("{} {}\n", part.name, part.value)).collect();
        Part { parts, ..Part::new("file", &file.path, sha256(digests.as_bytes())) }
    }

    pub(crate) fn source_parts(&self) -> Vec<Part> {
        let (mut parts, mut seen) = (Vec::new(), HashSet::new());
        for Selection { symbol, .. } in self.links.iter().filter_map(|link| link.selection) {
            let name = format!("{} in {}", symbol.id(), symbol.file.path);
            if seen.insert(name.clone()) {
                parts.push(Part::new("symbol", name, source_index::tokens::digest(symbol.syntax())));
            }
        }
        parts.extend(self.sources.files.iter().map(|file| Part::new("file", &file.path, &file.sha256)));
        parts
    }
}
