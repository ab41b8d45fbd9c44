//! What a run showed, from its tally.

use crate::checkers::Checker;
use crate::judge::Judgement;
use crate::library::Link;
use crate::session::Session;
use crate::setup::Setup;
use crate::tally::Tally;
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use serde_json::json;
use std::collections::BTreeSet;
use system::files;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, Tool};

pub fn tools(session: &Session<'_>) -> Result<Vec<Tool>> {
    let runtimes = &session.setup.runtimes;
    let (java, tlc) = session.tlc.versions.clone().unzip();
    let tool = |name: &str, version, sha256| Tool { name: name.to_owned(), version, sha256 };
    let mut tools = vec![tool("tlc", tlc, Some(runtimes.runtime.read_features()?.sha256)), tool("java", java, None)];
    if let Some(apalache) = runtimes.apalache.as_ref().filter(|_| session.has_apalache()) {
        tools.push(tool("apalache", None, Some(files::sha256_of_file(&apalache.jar)?)));
    }
    let own = files::sha256_of_file(&std::env::current_exe()?).ok();
    tools.push(tool("formal-fuzz", Some(env!("CARGO_PKG_VERSION").to_owned()), own));
    Ok(tools)
}

/// What the verdict depends on, beside the tally.
pub struct Circumstances<'a> {
    pub setup: &'a Setup,
    pub overridden: &'a [String],
    /// Why the run ended before its last case, if not for its findings.
    pub interruption: Option<String>,
    pub needs_apalache: bool,
}

impl Circumstances<'_> {
    fn has_apalache(&self) -> bool {
        self.setup.runtimes.apalache.is_some() && self.setup.options.apalache_percent > 0
    }

    fn without_override(&self) -> Vec<&str> {
        let library = &self.setup.library;
        let linked = library.operators.keys().filter(|name| library.link_of(name) == Link::Instance);
        linked.filter(|name| !self.overridden.contains(name)).map(String::as_str).collect()
    }

    /// Why a run without findings shows too little.
    fn shortfall(&self, tally: &Tally) -> Option<String> {
        if let Some(cause) = &self.interruption {
            return Some(format!("The run stopped after {}: {cause}", counted(tally.cases, "case")));
        }
        if let Some((number, term)) = &tally.timed_out {
            let seconds = self.setup.options.case_timeout;
            return Some(format!(
                "TLC did not answer within the `case_timeout` of {seconds} s on case {number}: {term}"
            ));
        }
        for checker in [Checker::Tlc, Checker::Compiled, Checker::Apalache] {
            let (compared, all) = tally.share(checker);
            if compared * 2 < all || (all == 0 && checker == Checker::Tlc) {
                let (compared, all) = (grouped(compared), counted(all, "case"));
                return Some(format!(
                    "Only {compared} of {checker}'s {all} could be compared. The counts below say why."
                ));
            }
        }
        let missed: Vec<_> = self.setup.generator.operators().filter(|it| !tally.operators.contains_key(*it)).collect();
        if !missed.is_empty() {
            let advice = "Raise `cases` or the weight, or check that the type admits arguments on which it is defined.";
            return Some(format!("No compared case evaluated {}. {advice}", missed.join(", ")));
        }
        let (on_apalache, _) = tally.share(Checker::Apalache);
        let compares_nothing = self.overridden.is_empty() && !self.without_override().is_empty() && on_apalache == 0;
        compares_nothing.then(|| {
            let needs_newer = self.setup.java.len() < self.setup.library.java.len();
            let hint = if needs_newer { tlc::USE_NEWER_TLC } else { "Add the jar or the classes that hold them." };
            format!("The link is `instance`, but TLC loaded no Java override of any operator. {hint}")
        })
    }

    fn notes(&self, tally: &Tally) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for (checker, counts) in &tally.judgements {
            let counts = counts.iter().map(|(judgement, count)| format!("{} {}", grouped(*count), judgement.words()));
            notes.push(Diagnostic::note(format!("{checker}: {}.", counts.collect::<Vec<_>>().join(", "))));
        }
        for each in &self.setup.known.0 {
            let note = match tally.known.get(&each.id) {
                Some(count) => format!("explains {}. {}", counted(*count, "disagreement"), each.description.trim()),
                None if each.is_shipped => continue,
                None => "explains no disagreement in this run.".to_owned(),
            };
            notes.push(Diagnostic::note(format!("The known difference `{}` {note}", each.id)));
        }
        notes
    }

    fn caveats(&self, tally: &Tally) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        let is_missing = self.setup.options.apalache_percent > 0 && !self.has_apalache();
        if is_missing && self.needs_apalache {
            caveats.push(Caveat::ApalacheMissing);
        } else if tally.share(Checker::Apalache).1 == 0 {
            let cause =
                if is_missing { "Apalache is not available" } else { "`apalache_percent` gave Apalache no case" };
            caveats.push(Caveat::OnlyTlcFuzzed { cause: cause.to_owned() });
        }
        let operators = self.setup.library.operators.iter();
        let withheld: Vec<_> = operators.filter(|(_, it)| it.is_for_tlc_only).map(|(name, _)| &**name).collect();
        if self.has_apalache() && !withheld.is_empty() {
            caveats.push(Caveat::WithheldFromApalache { operators: withheld.join(", ") });
        }
        if let plain @ [_, ..] = &*self.without_override() {
            caveats.push(Caveat::WithoutJavaOverride { operators: plain.join(", ") });
        }
        if !tally.known.is_empty() {
            let disagreements = counted(tally.known.values().sum(), "disagreement");
            let ids = Vec::from_iter(tally.known.keys().map(String::as_str)).join(", ");
            caveats.push(Caveat::KnownDifferences { disagreements, ids });
        }
        caveats
    }

    pub fn conclude(&self, tally: &Tally, result: &mut Finding) {
        let tested = [Checker::Tlc, Checker::Compiled, Checker::Apalache]
            .into_iter()
            .filter(|checker| tally.share(*checker).1 > 0);
        let tested: Vec<_> = tested.collect();
        let seed = self.setup.options.seed;
        let bounds = [("cases", json!(tally.cases)), ("seed", json!(seed))];
        result.bounds.extend(bounds.into_iter().chain([("checkers", json!(tested))]));
        result.metrics.extend([
            ("cases", json!(tally.cases)),
            ("machines", json!(tally.machines)),
            ("compared", json!(tally.compared)),
            ("judgements", json!(tally.judgements)),
            ("known_differences", json!(tally.known)),
            ("operators", json!(tally.operators)),
        ]);
        result.sections.insert("findings", json!(tally.findings));
        result.sections.insert("operators", json!(self.setup.library.operators));
        result.inputs.extend(self.setup.library.inputs.iter().cloned());
        result.diagnostics.extend(tally.findings.iter().map(|finding| Diagnostic::error(finding.to_string())));
        result.diagnostics.extend(self.notes(tally));
        result.caveats.extend(self.caveats(tally).into_iter().map(Into::into));

        if !tally.findings.is_empty() {
            let named = tally.findings.iter().flat_map(|each| each.operators.iter().map(|name| (each.kind, name)));
            let kind_name = |kind: Judgement| kind.words().replace(' ', "_");
            let violation = |(kind, name): (_, &String)| Property::named(&kind_name(kind), name);
            let violations = BTreeSet::from_iter(named).into_iter().map(violation);
            result.diagnostics.extend(self.interruption.iter().map(|cause| Diagnostic::note(format!("Then {cause}"))));
            let found = counted(tally.findings.len() as u64, "finding");
            return result
                .violate(violations, format!("{found} in {}, with seed {seed}.", counted(tally.cases, "case")));
        }
        if let Some(shortfall) = self.shortfall(tally) {
            return result.stop(shortfall);
        }
        let shares = tested.iter().map(|checker| format!("{} on {checker}", grouped(tally.share(*checker).0)));
        let (cases, shares) = (counted(tally.cases, "generated case"), shares.collect::<Vec<_>>().join(" and "));
        let summary = format!("No unexplained disagreement in {cases}, with seed {seed}. Compared: {shares}.");
        result.finish(Scope::GeneratedCases, summary);
    }
}
