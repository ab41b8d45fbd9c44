// An account from which money is first held, and later captured or released.
module Ledger {
  datatype State = State(balance: int, held: int, deposited: nat, paid: nat)

  datatype Event = Deposit(amount: nat) | Hold(amount: nat) | Capture(amount: nat) | Release(amount: nat)

  const Initial := State(0, 0, 0, 0)

  // An event that cannot be honoured changes nothing.
  function Step(state: State, event: Event): State {
    match event
    case Deposit(amount) => state.(balance := state.balance + amount, deposited := state.deposited + amount)
    case Hold(amount) =>
      if amount <= state.balance - state.held then state.(held := state.held + amount) else state
    case Capture(amount) =>
      if amount <= state.held
      then state.(balance := state.balance - amount, held := state.held - amount, paid := state.paid + amount)
      else state
    case Release(amount) => if amount <= state.held then state.(held := state.held - amount) else state
  }

  function After(history: seq<Event>): State {
    if history == [] then Initial else Step(After(history[..|history| - 1]), history[|history| - 1])
  }
}
