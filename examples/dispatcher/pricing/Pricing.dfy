module Pricing {
  const BytesPerCredit := 1024

  // The formula of Pricing.tla, on integers that cannot overflow.
  function Price(bytes: int): (credits: int)
    requires 0 <= bytes < 0x1_0000_0000
    ensures credits * BytesPerCredit >= bytes
    ensures (credits - 1) * BytesPerCredit < bytes
  {
    (bytes + BytesPerCredit - 1) / BytesPerCredit
  }

  // So no client gains by splitting a job.
  lemma SplittingNeverSaves(first: nat, second: nat)
    requires first + second < 0x1_0000_0000
    ensures Price(first + second) <= Price(first) + Price(second)
  {
  }
}
