//! Stand-ins for the TLAPS prover's libraries, so that specs with proofs parse. Their theorems are only names.

macro_rules! modules {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("proof_library/", $name, ".tla")))),*] };
}

const PROOF_MODULES: &[(&str, &str)] = modules![
    "BagsTheorems",
    "FiniteSetTheorems",
    "FiniteSetsExtTheorems",
    "FoldsTheorems",
    "FunctionTheorems",
    "NaturalsInduction",
    "SequenceOpTheorems",
    "SequenceOps",
    "SequenceTheorems",
    "SequencesExtTheorems",
    "TLAPS",
    "WellFoundedInduction",
];

/// Parts of CommunityModules that the proof modules extend. A spec that imports them itself needs the real ones.
const SUPPORT_MODULES: &[(&str, &str)] = modules!["Folds", "Functions"];

pub fn text_of(module: &str, is_imported_by_stand_in: bool) -> Option<&'static str> {
    let support = if is_imported_by_stand_in { SUPPORT_MODULES } else { &[] };
    PROOF_MODULES.iter().chain(support).find(|(name, _)| *name == module).map(|(_, text)| *text)
}
