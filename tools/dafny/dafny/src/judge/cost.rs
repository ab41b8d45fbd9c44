//! What the proofs cost, and whether they survive other seeds.

use super::evidence::Evidence;
use crate::record::{Outcome, Proof};
use diagnostics::Diagnostic;
use diagnostics::text::grouped;
use serde_json::json;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use verdicts::finding::Finding;
use verdicts::result::{Property, PropertyResult, Status};

const COSTLIEST_KEPT: usize = 10;
const COSTLIEST_SAID: usize = 3;
/// A proof whose cost varies by this factor is likely to break, unless even its worst cost is slight.
const ALARMING_SPREAD: u64 = 5;
const SLIGHT_COST: u64 = 500_000;

/// Returns how many proofs are brittle.
pub fn report(evidence: &Evidence, finding: &mut Finding) -> u64 {
    let locate = |proof: &Proof| evidence.locate(&proof.location);
    let mut reruns = BTreeMap::<_, Vec<_>>::new();
    for file in evidence.reruns {
        file.proofs.iter().for_each(|proof| reruns.entry((&file.root, &proof.name)).or_default().push(proof));
    }
    let (mut brittle, mut costs) = (0, Vec::new());
    for (file, proof) in evidence.proofs() {
        let again = reruns.get(&(&file.root, &proof.name)).map_or(&[][..], Vec::as_slice);
        let spent = || again.iter().map(|each| each.resources).chain([proof.resources]);
        let (least, most) = (spent().min().unwrap_or(0), spent().max().unwrap_or(0));
        let broken = again.iter().filter(|each| !each.holds()).map(|each| {
            let how = if each.has(Outcome::Invalid) { "fails" } else { "runs out of resource" };
            format!("{how} with seed {}", each.seed.unwrap_or(0))
        });
        let broken: Vec<_> = broken.collect();
        if proof.holds() && !broken.is_empty() {
            brittle += 1;
            finding.violations.push(Property::named("brittle", &proof.name));
            let text = format!("{} holds as it stands, but {}", proof.name, broken.join(", and "));
            finding.diagnostics.push(Diagnostic::error(text).at(locate(proof)));
        } else if most > SLIGHT_COST.max(least * ALARMING_SPREAD) {
            let text = format!("{} costs from {} to {}, by seed", proof.name, grouped(least), grouped(most));
            finding.diagnostics.push(Diagnostic::warning(text).at(locate(proof)));
        }
        costs.push((proof, (!again.is_empty()).then_some([least, most])));
    }

    let seeds: BTreeSet<_> = reruns.values().flatten().filter_map(|proof| proof.seed).collect();
    if !seeds.is_empty() {
        finding.bounds.insert("seeds", json!(seeds));
        let status = if brittle == 0 { Status::Holds } else { Status::Violated };
        finding.properties.push(PropertyResult { property: Property::unnamed("brittle"), status });
    }
    let total = |part: fn(&Proof) -> u64| json!(costs.iter().map(|(proof, _)| part(proof)).sum::<u64>());
    finding.metrics.extend([
        ("files", json!(evidence.verifications.len())),
        ("proofs", json!(costs.len())),
        ("obligations", total(|proof| proof.obligations)),
        ("resources", total(|proof| proof.resources)),
    ]);
    costs.sort_by_key(|(proof, _)| Reverse(proof.resources));
    costs.truncate(COSTLIEST_KEPT);
    let entry = |(proof, range): &(&Proof, Option<[u64; 2]>)| {
        let mut entry = json!({"name": proof.name, "location": locate(proof), "resources": proof.resources});
        range.iter().for_each(|range| entry["resources_by_seed"] = json!(range));
        entry
    };
    finding.sections.insert("costliest_proofs", costs.iter().map(entry).collect());
    let said =
        costs.iter().take(COSTLIEST_SAID).map(|(proof, _)| format!("{} {}", proof.name, grouped(proof.resources)));
    if !costs.is_empty() {
        let text = format!("the costliest proofs, in resource units: {}", said.collect::<Vec<_>>().join("; "));
        finding.diagnostics.push(Diagnostic::note(text));
    }
    brittle
}
