// Each declaration takes something on trust, or nothing if its name says so.
module Trusting {
  lemma Assumes(x: int) ensures x > 0 { assume {:axiom} x > 0; }
  ghost const InConstant: int := assume {:axiom} 1 < 2; 0
  method SuchThat() returns (x: int) ensures x > 0 { x :| assume {:axiom} x > 0; }
  lemma {:axiom} Axiom() ensures false
  @Axiom
  lemma AtAxiom() ensures false
  lemma {:verify false} Unverified() ensures false {}
  lemma {:selective_checking} Selective() ensures false {}
  lemma {:auto_generated} Disguised() ensures 1 < 2 {}
  method {:extern} Extern() returns (x: int) ensures x > 0
  lemma Bodiless() ensures false
  type Nothing = x: int | false witness *
  ghost function Conjured(): Nothing
  lemma Forall() { forall x: int ensures Uninterpreted(x) }
  method Loop() { var i := 0; while i < 1 }
  method Forever() decreases * { while true decreases * {} }
  trait {:termination false} Open {}
  method Expects(x: int) returns (y: int) ensures y > 0 { expect x > 0; y := x; }
  lemma Vacuous(x: int) requires x < 0 && x > 0 ensures x == 7 {}

  ghost predicate Uninterpreted(x: int)
  trait NoneInTrait { method Promise() returns (x: int) ensures x > 0 }
  method {:test} NoneInTest() { expect 1 < 2; }
  lemma {:timeLimit 1} NoneInText() ensures |"assume {:axiom}"| == 15 {} // assume false;
}

abstract module Parametric {
  lemma Hypothesis() ensures 1 < 2
}

module Instance refines Parametric {}
