// Each `Wrong` function breaks its postcondition.

datatype Span = Span(start: int, end: int) {
  const length := end - start
}

function WrongAfterVar(n: int): int
  ensures var limit := 0; WrongAfterVar(n) < limit
{ 7 }

function WrongThroughVar(n: int): int
  ensures var same := n; WrongThroughVar(same) < 0
{ 7 }

function WrongInSeq(n: int): int
  ensures seq(1, _ => WrongInSeq(n))[0] < 0
{ 7 }

function WrongInMatch(n: int): Span
  ensures match WrongInMatch(n) { case Span(start, end) => start < end }
{ Span(n, n) }

function WrongConstant(n: int): Span
  ensures WrongConstant(n).length == 1
{ Span(n, n) }

function Right(n: nat): nat
  ensures var least := n; Right(n) >= least
{ if n == 0 then 0 else Right(n - 1) + 2 }
