include "Ledger.dfy"

// A model checker would try histories up to some length. This is by induction, for all of them.
module Safety {
  import opened Ledger

  ghost predicate Invariant(state: State) {
    0 <= state.held <= state.balance && state.balance == state.deposited - state.paid
  }

  lemma StepKeepsInvariant(state: State, event: Event)
    requires Invariant(state)
    ensures Invariant(Step(state, event))
  {}

  lemma InvariantAlwaysHolds(history: seq<Event>)
    ensures Invariant(After(history))
  {
    if history != [] {
      InvariantAlwaysHolds(history[..|history| - 1]);
      StepKeepsInvariant(After(history[..|history| - 1]), history[|history| - 1]);
    }
  }

  lemma NeverOverdrawn(history: seq<Event>)
    ensures After(history).paid <= After(history).deposited
  {
    InvariantAlwaysHolds(history);
  }
}
