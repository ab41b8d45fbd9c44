---- MODULE EmptyFunctionSets ----
\* Reached by: ->
EXTENDS Probe
EmptyFunctionSetsIsRight ==
    /\ [{} -> {a}] = [{} -> {a + 1}]
    /\ [{a} -> {}] = [{a + 1} -> {}]
    /\ [{} -> {a}] # [{a} -> {}]
    /\ [{a} -> [{} -> {1}]] = [{a} -> [{} -> {2}]]
    /\ [{} -> Nat] = [{} -> {a}]
    /\ Cardinality([{} -> Nat]) = 1 /\ [Nat -> {}] = {}
====
