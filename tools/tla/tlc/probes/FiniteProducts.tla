---- MODULE FiniteProducts ----
\* Reached by: IsFiniteSet
EXTENDS Probe
FiniteProductsIsRight ==
    /\ IsFiniteSet(Seq({})) /\ IsFiniteSet(Nat \X {}) /\ IsFiniteSet([n : Nat, m : {}])
    /\ IsFiniteSet([{} -> Nat]) /\ IsFiniteSet([Nat -> {}]) /\ IsFiniteSet([Nat -> {a}])
    /\ ~IsFiniteSet(Seq({a})) /\ ~IsFiniteSet(Nat \X {a}) /\ ~IsFiniteSet([Nat -> {a, a + 1}])
====
