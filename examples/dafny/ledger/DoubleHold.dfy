include "Safety.dfy"

// A control: a hold that forgets the earlier holds must break the invariant.
module DoubleHold {
  import opened Ledger
  import opened Safety

  function CarelessHold(state: State, amount: nat): State {
    if amount <= state.balance then state.(held := state.held + amount) else state
  }

  lemma KeepsInvariant(state: State, amount: nat)
    requires Invariant(state)
    ensures Invariant(CarelessHold(state, amount))
  {}
}
