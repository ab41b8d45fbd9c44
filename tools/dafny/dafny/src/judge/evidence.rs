//! All that a check is judged on.

use crate::record::Proof;
use crate::sources::Sources;
use crate::verification::Verification;
use diagnostics::Location;
use std::collections::BTreeMap;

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
    pub(super) fn proofs(&self) -> impl Iterator<Item = (&Verification, &Proof)> {
        let all = self.verifications.iter().flat_map(|file| file.proofs.iter().map(move |proof| (file, proof)));
        all.filter(|(_, proof)| !proof.outcomes.is_empty())
    }

    /// From a place in the code to one in the user's file.
    pub(super) fn locate(&self, place: &Option<Location>) -> Option<Location> {
        place.as_ref().and_then(|place| self.sources.locate(place))
    }
}
