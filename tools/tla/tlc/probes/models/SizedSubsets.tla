---- MODULE SizedSubsets ----
\* It needs CommunityModules. The assumptions are true.
EXTENDS FiniteSets, FiniteSetsExt
S == {1, 2, 3}
ASSUME kSubset(1, S) # kSubset(2, S) /\ kSubset(1, S) # SUBSET S /\ SUBSET S # kSubset(1, S)
ASSUME Cardinality({kSubset(1, S), SUBSET S, {{1}, {2}, {3}}, kSubset(0, S), kSubset(0, {1})}) = 3
====
