//! Turns the verifications of every file in a check into one verdict.

mod audit;
mod cost;

use crate::record::{Outcome, Proof};
use crate::sources::{Source, Sources};
use crate::verification::Verification;
use diagnostics::text::{counted, grouped};
use diagnostics::{Diagnostic, Severity};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use system::files;
use verdicts::result::{CheckResult, Input, Property, PropertyResult, Status, Verdict};

const MAX_WARNINGS: usize = 50;

pub struct Evidence<'a> {
    pub sources: &'a Sources,
    /// One for each source.
    pub verifications: &'a [Verification],
    /// The same files again, under other seeds.
    pub reruns: &'a [Verification],
    /// What may be taken on trust, and why.
    pub trusted: &'a BTreeMap<String, String>,
}

impl Evidence<'_> {
    fn proofs(&self) -> impl Iterator<Item = (&Verification, &Proof)> {
        let all = self.verifications.iter().flat_map(|file| file.proofs.iter().map(move |proof| (file, proof)));
        all.filter(|(_, proof)| !proof.outcomes.is_empty())
    }

    /// Fills in `result`, but leaves it to the caller to conclude.
    pub fn judge(&self, result: &mut CheckResult) -> (Verdict, String) {
        let input =
            |source: &Source| Input { path: source.shown.clone(), sha256: files::sha256(source.code.as_bytes()) };
        result.inputs = self.sources.0.values().map(input).collect();
        self.report_messages(result);
        self.report_unverified_files(result);
        let has_errors = result.diagnostics.iter().any(Diagnostic::is_error);
        let (failed, exhausted) = self.report_proofs(result);
        let audit = audit::report(self, result);
        let brittle = cost::report(self, result);
        drop_repeats_and_excess(&mut result.diagnostics);

        if has_errors {
            result.properties.iter_mut().for_each(|each| each.status = Status::Unknown);
            return (Verdict::Incomplete, "The program could not be verified, because of the errors below.".to_owned());
        }
        if exhausted > 0 {
            let advice = "Split the proof, or raise `resource_limit` on the target that has its file.";
            return (Verdict::Incomplete, format!("{} ran out of resource. {advice}", counted(exhausted, "proof")));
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
            return (Verdict::Rejected, defects.join(" "));
        }
        (Verdict::Passed, self.shown(audit.listed, result))
    }

    fn shown(&self, assumptions: u64, result: &mut CheckResult) -> String {
        let limit = self.verifications.iter().map(|file| file.resource_limit).max();
        result.bounds.extend([("scope", json!("proved")), ("resource_limit", json!(limit))]);
        let obligations = self.proofs().map(|(_, proof)| proof.obligations).sum();
        let mut text = format!(
            "Dafny proved {} of {} in {}",
            counted(obligations, "obligation"),
            counted(self.proofs().count() as u64, "declaration"),
            counted(self.verifications.len() as u64, "file")
        );
        if let Some(seeds) = result.bounds.get("seeds").and_then(|seeds| seeds.as_array()) {
            text += &format!(", and again under {}", counted(seeds.len() as u64, "seed"));
        }
        match assumptions {
            0 => text + ". Nothing was taken on trust.",
            count => format!("{text}. That rests on {}.", counted(count, "assumption")),
        }
    }

    fn report_messages(&self, result: &mut CheckResult) {
        for file in self.verifications {
            // A warning about an included file is in that file's own verification.
            let is_own = |path: &String| *path == file.root;
            let messages = file.messages.iter();
            let messages = messages.filter(|each| each.is_error || each.location.iter().all(|at| is_own(&at.path)));
            result.diagnostics.extend(messages.map(|message| message.diagnostic(self.sources, "")));
        }
    }

    /// Dafny trusts what a file includes, so that very code must have a verification of its own.
    fn report_unverified_files(&self, result: &mut CheckResult) {
        let verified: BTreeMap<_, _> = self.verifications.iter().map(|file| (&file.root, &file.digests)).collect();
        let is_verified =
            |path, digest| verified.get(path).is_some_and(|own| own.get(path).is_some_and(|own| own == digest));
        let included = self.verifications.iter().flat_map(|file| &file.digests);
        let missing = included.filter(|(path, digest)| !is_verified(*path, *digest)).map(|(path, _)| path);
        for path in missing.chain(self.sources.0.keys().filter(|path| !verified.contains_key(path))) {
            result.diagnostics.push(Diagnostic::error(format!("{path} was used, but not verified")));
        }
    }

    /// Returns how many failed, and how many ran out of resource.
    fn report_proofs(&self, result: &mut CheckResult) -> (u64, u64) {
        let (mut failed, mut exhausted) = (0, 0);
        for (file, proof) in self.proofs() {
            let property = Property::named("proof", &proof.name);
            let mut status = Status::Holds;
            if proof.has(Outcome::OutOfResource) {
                (status, exhausted) = (Status::Unknown, exhausted + 1);
                let text = format!("{} reached the resource limit of {}", proof.name, grouped(file.resource_limit));
                let place = proof.location.as_ref().and_then(|place| self.sources.locate(place));
                result.diagnostics.push(Diagnostic::error(text).at(place));
            }
            if proof.has(Outcome::Invalid) {
                (status, failed) = (Status::Violated, failed + 1);
                result.violations.push(property.clone());
            }
            let is_told_elsewhere =
                |text: &str| text.starts_with("Verification out of resource") || audit::is_vacuous(text);
            for message in proof.messages.iter().filter(|message| !is_told_elsewhere(&message.text)) {
                result.diagnostics.push(message.diagnostic(self.sources, &format!("{}: ", proof.name)));
            }
            result.properties.push(PropertyResult { property, status });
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
