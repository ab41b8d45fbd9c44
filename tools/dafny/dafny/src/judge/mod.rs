//! Turns the verifications of every file in a check into one finding.

mod audit;
mod cost;
mod evidence;

use crate::record::Outcome;
use crate::sources::Source;
use diagnostics::text::{counted, grouped};
use diagnostics::{Diagnostic, Severity};
pub use evidence::Evidence;
use std::collections::{BTreeMap, BTreeSet};
use system::files;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::result::{Input, Property, PropertyResult, Status};

const MAX_WARNINGS: usize = 50;

impl Evidence<'_> {
    /// Fills in `finding`. If all is proved, it returns what that shows, and leaves it to the caller to finish.
    pub fn judge(&self, finding: &mut Finding) -> Option<String> {
        let input =
            |source: &Source| Input { path: source.shown.clone(), sha256: files::sha256(source.code.as_bytes()) };
        finding.inputs = self.sources.0.values().map(input).collect();
        self.report_messages(finding);
        self.report_unverified_files(finding);
        let has_errors = finding.diagnostics.iter().any(Diagnostic::is_error);
        let (failed, exhausted) = self.report_proofs(finding);
        let audit = audit::report(self, finding);
        let brittle = cost::report(self, finding);
        drop_repeats_and_excess(&mut finding.diagnostics);

        if has_errors {
            finding.properties.iter_mut().for_each(|each| each.status = Status::Unknown);
            finding.stop("The program could not be verified, because of the errors below.");
            return None;
        }
        if exhausted > 0 {
            let advice = "Split the proof, or raise `resource_limit` on the target that has its file.";
            finding.stop(format!("{} ran out of resource. {advice}", counted(exhausted, "proof")));
            return None;
        }
        let defects = [
            (failed, "proof", "failed"),
            (audit.unlisted, "unproved assumption", "must be proved, or listed in `trusted`"),
            (audit.vacuous, "proof", "held only because of contradictory assumptions"),
            (brittle, "proof", "did not hold under every seed"),
        ];
        let defects = defects.iter().filter(|(count, ..)| *count > 0);
        let defects: Vec<_> = defects.map(|(count, noun, what)| format!("{} {what}.", counted(*count, noun))).collect();
        if !defects.is_empty() {
            finding.violate([], defects.join(" "));
            return None;
        }
        audit.caveats.into_iter().for_each(|caveat| finding.raise(caveat));
        for each in self.verifications.iter().flat_map(|file| &file.faults) {
            finding.raise(
                Caveat::DafnyFault { name: each.name.clone(), fault: each.fault.clone() }
                    .at(self.locate(&each.location)),
            );
        }
        Some(self.shown(finding) + if audit.trusted.is_empty() { ". Nothing was taken on trust." } else { "." })
    }

    fn shown(&self, finding: &mut Finding) -> String {
        let obligations = self.proofs().map(|(_, proof)| proof.obligations).sum();
        let mut text = format!(
            "Dafny proved {} of {} in {}",
            counted(obligations, "obligation"),
            counted(self.proofs().count() as u64, "declaration"),
            counted(self.verifications.len() as u64, "file")
        );
        if let Some(seeds) = finding.bounds.get("seeds").and_then(|seeds| seeds.as_array()) {
            text += &format!(", and again under {}", counted(seeds.len() as u64, "seed"));
        }
        text
    }

    fn report_messages(&self, finding: &mut Finding) {
        for file in self.verifications {
            // A warning about an included file is in that file's own verification.
            let is_own = |path: &String| *path == file.root;
            let messages = file.messages.iter();
            let messages = messages.filter(|each| each.is_error || each.location.iter().all(|at| is_own(&at.path)));
            finding.diagnostics.extend(messages.map(|message| message.diagnostic(self.sources, "")));
        }
    }

    /// Dafny trusts what a file includes, so that very code must have a verification of its own.
    fn report_unverified_files(&self, finding: &mut Finding) {
        let verified: BTreeMap<_, _> = self.verifications.iter().map(|file| (&file.root, &file.digests)).collect();
        let is_verified =
            |path, digest| verified.get(path).is_some_and(|own| own.get(path).is_some_and(|own| own == digest));
        let included = self.verifications.iter().flat_map(|file| &file.digests);
        let missing = included.filter(|(path, digest)| !is_verified(*path, *digest)).map(|(path, _)| path);
        for path in missing.chain(self.sources.0.keys().filter(|path| !verified.contains_key(path))) {
            finding.diagnostics.push(Diagnostic::error(format!("{path} was used, but not verified")));
        }
    }

    /// Returns how many failed, and how many ran out of resource.
    fn report_proofs(&self, finding: &mut Finding) -> (u64, u64) {
        let (mut failed, mut exhausted) = (0, 0);
        for (file, proof) in self.proofs() {
            let property = Property::named("proof", &proof.name);
            let mut status = Status::Holds;
            if proof.has(Outcome::OutOfResource) {
                (status, exhausted) = (Status::Unknown, exhausted + 1);
                let text = format!("{} reached the resource limit of {}", proof.name, grouped(file.resource_limit));
                finding.diagnostics.push(Diagnostic::error(text).at(self.locate(&proof.location)));
            }
            if proof.has(Outcome::Invalid) {
                (status, failed) = (Status::Violated, failed + 1);
                finding.violations.push(property.clone());
            }
            let is_told_elsewhere =
                |text: &str| text.starts_with("Verification out of resource") || audit::is_vacuous(text);
            for message in proof.messages.iter().filter(|message| !is_told_elsewhere(&message.text)) {
                finding.diagnostics.push(message.diagnostic(self.sources, &format!("{}: ", proof.name)));
            }
            finding.properties.push(PropertyResult { property, status });
        }
        (failed, exhausted)
    }
}

/// An error in a file comes again from each file that includes it.
fn drop_repeats_and_excess(diagnostics: &mut Vec<Diagnostic>) {
    let (mut seen, mut warnings) = (BTreeSet::new(), 0);
    diagnostics.retain(|each| {
        let is_new = seen.insert(each.to_string());
        let is_warning = each.severity == Severity::Warning;
        warnings += usize::from(is_new && is_warning);
        is_new && (!is_warning || warnings <= MAX_WARNINGS)
    });
    if warnings > MAX_WARNINGS {
        diagnostics.push(Diagnostic::note(format!("{} more warnings are left out", warnings - MAX_WARNINGS)));
    }
}
