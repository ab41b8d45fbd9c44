//! Writes a binding down, with its verdict.

use crate::model::{ModelFile, ModelLanguage};
use crate::{Binding, Paired};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use event_table::EventTable;
use link_table::{Exclusion, Link, LinkTable, ProblemKind, SourceDigest, Verdict};
use source_index::select::Selection;
use std::collections::HashSet;
use system::files::sha256;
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

    fn verdict(&self) -> (Verdict, String) {
        let of_kinds =
            |kinds: &[ProblemKind]| self.problems.iter().filter(|each| kinds.contains(&each.kind)).count() as u64;
        if self.has_bad_input() {
            return (Verdict::Incomplete, format!("The links of {} could not be checked.", self.model.name()));
        }
        if !self.problems.is_empty() {
            let broken = of_kinds(&[ProblemKind::Missing, ProblemKind::Ambiguous, ProblemKind::Required]);
            let writes = of_kinds(&[ProblemKind::UnboundWrite]);
            let others = self.problems.len() as u64 - broken - writes;
            let counts = [(broken, "broken link"), (writes, "unbound write"), (others, "faulty annotation")];
            let found: Vec<_> =
                counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
            return (Verdict::Rejected, format!("{} does not fit its code: {}.", self.model.name(), found.join(", ")));
        }
        let (links, files) =
            (counted(self.links.len() as u64, "link"), counted(self.sources.files.len() as u64, "file"));
        let writes = match self.links.iter().filter(|link| link.has_checked_writes()).count() as u64 {
            0 => "No field is bound, so no write was checked.".to_owned(),
            fields => format!("Each write that was seen to {} is in a bound step.", counted(fields, "bound field")),
        };
        (Verdict::Passed, format!("Resolved {links} in {files}. {writes} A resolved link is not a proof."))
    }

    pub(crate) fn table(&self, events: &EventTable) -> LinkTable {
        let ((verdict, summary), unbound_actions) = (self.verdict(), self.unbound_actions());
        let mut remarks = self.remarks.clone();
        match &unbound_actions {
            _ if verdict == Verdict::Incomplete || self.model.language != ModelLanguage::Tla => {}
            Some(names) if names.is_empty() => {}
            Some(names) => remarks.push(Diagnostic::note(format!(
                "These actions of {} are neither bound nor hidden: {}.",
                self.next(),
                names.join(", ")
            ))),
            None => remarks.push(Diagnostic::note(
                "The model has no action Next, so unbound actions are not listed. `next` can name another.",
            )),
        }
        let links: Vec<_> = self.links.iter().filter_map(link).collect();
        let digest = |file: &&source_index::SourceFile| SourceDigest {
            path: file.path.clone(),
            language: file.language,
            sha256: file.sha256.clone(),
        };
        let files: Vec<_> = self.sources.files.iter().map(digest).collect();
        LinkTable {
            schema_version: link_table::SCHEMA_VERSION,
            label: self.settings.label.clone(),
            alias: self.alias.clone(),
            binding_id: events.binding_id.clone(),
            verdict,
            summary,
            problems: self.problems.clone(),
            remarks,
            exclusions: self.exclusions.iter().map(exclusion).collect(),
            endpoints: self.model.endpoints.clone(),
            hidden_actions: self.settings.hidden_actions.keys().cloned().collect(),
            unbound_actions: unbound_actions.unwrap_or_default(),
            parts: self.model.files.iter().map(|file| self.model_part(file)).chain(events.parts.clone()).collect(),
            links,
            files,
        }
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
