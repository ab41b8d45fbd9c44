//! Names in TLA+, which has no qualified names and no shadowing. Quint's own is kept wherever that is legal.

use std::collections::BTreeSet;

const KEYWORDS: &str = "ACTION ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY DEF DEFINE \
    DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL MODULE NEW OBVIOUS \
    OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED RECURSIVE STATE STRING SUBSET SUFFICES TAKE TEMPORAL THEN \
    THEOREM TRUE UNCHANGED UNION USE VARIABLE VARIABLES WITH WITNESS";
/// Those of the modules that a translation extends, and the words of a cfg.
const DEFINED: &str = "Int Nat Seq Len Append Head Tail SubSeq SelectSeq Cardinality IsFiniteSet Print PrintT Assert \
    JavaTime TLCGet TLCSet Permutations SortSeq RandomElement Any ToString TLCEval Gen Guess SetAsFun MkSeq FunAsSeq \
    Skolem Expand ConstCardinality ApaFoldSet ApaFoldSeqLeft Repeat UNIT Variant VariantTag VariantGetUnsafe \
    VariantGetOrElse VariantFilter INIT NEXT SPECIFICATION INVARIANT INVARIANTS PROPERTY PROPERTIES CONSTRAINT \
    CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW ALIAS POSTCONDITION CHECK_DEADLOCK";

/// Whether it can be a record's field.
pub fn is_identifier(name: &str) -> bool {
    name.chars().all(|each| each.is_ascii_alphanumeric() || each == '_')
        && name.chars().any(|each| each.is_ascii_alphabetic())
        && !name.starts_with("WF_")
        && !name.starts_with("SF_")
        && !KEYWORDS.split(' ').any(|word| word == name)
}

#[derive(Default)]
pub struct Names {
    pub globals: BTreeSet<String>,
}

impl Names {
    /// The nearest to `wanted` that no global has, and that `is_taken` does not rule out.
    pub fn free(&self, wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let plain = wanted.replace("::", "_");
        // `q_` starts the translation's own names, and `__` those of Apalache's modules. It also gives `OVERRIDE_` a meaning.
        let is_claimed = ["q_", "__", "OVERRIDE_", "UNROLL_"].iter().any(|start| plain.starts_with(start));
        let stem = if is_identifier(&plain) && !is_claimed { plain } else { format!("v_{plain}") };
        let is_free = |name: &String| {
            !self.globals.contains(name) && !is_taken(name) && !DEFINED.split(' ').any(|word| word == name)
        };
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        candidates.find(is_free).expect("they never end")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_changes_only_if_it_must() {
        let names = Names { globals: ["taken".to_owned()].into() };
        assert_eq!(
            ["free", "taken", "local", "A::x", "Len", "IF", "_", "WF_x", "q_get"]
                .map(|name| names.free(name, |each| each == "local")),
            ["free", "taken_2", "local_2", "A_x", "Len_2", "v_IF", "v__", "v_WF_x", "v_q_get"]
        );
    }
}
