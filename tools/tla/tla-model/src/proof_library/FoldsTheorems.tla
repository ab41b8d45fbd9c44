---- MODULE FoldsTheorems ----
\* Stands in for the proof library FoldsTheorems. Its theorems are only names for proofs to cite.
EXTENDS Folds, FiniteSets

THEOREM MapThenFoldSetAC == TRUE
THEOREM MapThenFoldSetACAddElement == TRUE
THEOREM MapThenFoldSetBijection == TRUE
THEOREM MapThenFoldSetDef == TRUE
THEOREM MapThenFoldSetDisjointUnion == TRUE
THEOREM MapThenFoldSetEmpty == TRUE
THEOREM MapThenFoldSetEqual == TRUE
THEOREM MapThenFoldSetNonempty == TRUE
THEOREM MapThenFoldSetType == TRUE
====
