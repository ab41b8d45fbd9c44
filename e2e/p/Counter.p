// A proof for PVerifier.

event eUp;

machine Counter {
  var count: int;

  start state Counting {
    on eUp do { count = count + 1; }
  }
}

init-condition forall (c: Counter) :: c.count == 0;

invariant natural: forall (c: Counter) :: c.count >= 0;

Proof {
  prove natural;
}
