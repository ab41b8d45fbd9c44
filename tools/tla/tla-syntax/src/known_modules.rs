//! The modules that come from somewhere other than the user's sources.

pub const COMMUNITY_MODULES_LABEL: &str = "@rules_formal//rules/lib:community_modules";
pub const NEWER_TLC_LABEL: &str = "@rules_formal//toolchains/tlc:1.8.0";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Every TLC has it, or the rules supply a stand-in.
    BuiltIn,
    NewerTlc,
    Community,
}

const STANDARD: &str = "Bags FiniteSets Integers Naturals Randomization RealTime Reals Sequences TLC Toolbox";
const PROOF_LIBRARIES: &str = "BagsTheorems FiniteSetTheorems FiniteSetsExtTheorems FoldsTheorems FunctionTheorems \
    NaturalsInduction SequenceOpTheorems SequenceOps SequenceTheorems SequencesExtTheorems TLAPS WellFoundedInduction";
const APALACHE: &str = "Apalache Option Variants";
const NEWER_TLC: &str = "Json TLCExt";
const COMMUNITY: &str = "BagsExt Bitwise CSV Combinatorics DifferentialEquations DyadicRationals FiniteSetsExt Folds \
    Functions GraphViz Graphs HTML IOUtils Relation SVG SequencesExt ShiViz Statistics UndirectedGraphs VectorClocks";

pub fn origin(module: &str) -> Option<Origin> {
    let lists = [
        (STANDARD, Origin::BuiltIn),
        (PROOF_LIBRARIES, Origin::BuiltIn),
        (APALACHE, Origin::BuiltIn),
        (NEWER_TLC, Origin::NewerTlc),
        (COMMUNITY, Origin::Community),
    ];
    lists.into_iter().find(|(names, _)| names.split(' ').any(|name| name == module)).map(|(_, origin)| origin)
}

/// What a known module imports that is not built in, and so must be found for whoever imports it.
pub fn also_needs(module: &str) -> Option<&'static str> {
    match module {
        "FiniteSetsExtTheorems" => Some("FiniteSetsExt"),
        "SequencesExtTheorems" => Some("SequencesExt"),
        "ShiViz" => Some("Json"),
        _ => None,
    }
}
