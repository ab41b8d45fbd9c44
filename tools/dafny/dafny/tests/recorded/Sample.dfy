lemma Holds(x: nat) ensures x + 1 > 0 {}
lemma Fails(x: int) ensures x > 0 {}
