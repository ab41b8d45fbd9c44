// The least, greatest and mean of some 32-bit readings. The sum may need more than 32 bits, but the mean never does.
module Stats {
  newtype int32 = x: int | -0x8000_0000 <= x < 0x8000_0000

  datatype Summary = Empty | Measured(least: int32, greatest: int32, mean: int32)

  ghost function Sum(readings: seq<int32>): int {
    if readings == [] then 0 else Sum(readings[..|readings| - 1]) + readings[|readings| - 1] as int
  }

  // The mean is rounded down, as Dafny's `/` does.
  /* @link {"bind":[{"id":"rust::summarize","source":{"symbol":"summarize"}}]} */
  method Summarize(readings: seq<int32>) returns (summary: Summary)
    ensures summary.Empty? <==> readings == []
    ensures summary.Measured? ==>
              && summary.least in readings
              && summary.greatest in readings
              && (forall reading <- readings :: summary.least <= reading <= summary.greatest)
              && summary.mean as int == Sum(readings) / |readings|
  {
    if readings == [] {
      return Empty;
    }
    var least, greatest, sum := readings[0], readings[0], 0;
    for count := 0 to |readings|
      invariant least in readings && greatest in readings
      invariant forall index | 0 <= index < count :: least <= readings[index] <= greatest
      invariant sum == Sum(readings[..count])
    {
      var reading := readings[count];
      least := if reading < least then reading else least;
      greatest := if reading > greatest then reading else greatest;
      sum := sum + reading as int;
      assert readings[..count + 1][..count] == readings[..count];
    }
    assert readings[..|readings|] == readings;
    SumIsBounded(readings, least, greatest);
    QuotientIsBounded(sum, |readings|, least as int, greatest as int);
    return Measured(least, greatest, (sum / |readings|) as int32);
  }

  lemma SumIsBounded(readings: seq<int32>, least: int32, greatest: int32)
    requires forall index | 0 <= index < |readings| :: least <= readings[index] <= greatest
    ensures |readings| * least as int <= Sum(readings) <= |readings| * greatest as int
  {
    if readings != [] {
      SumIsBounded(readings[..|readings| - 1], least, greatest);
    }
  }

  lemma QuotientIsBounded(sum: int, count: int, low: int, high: int)
    requires count > 0 && count * low <= sum <= count * high
    ensures low <= sum / count <= high
  {
    Cancel(count, low, sum / count + 1);
    Cancel(count, sum / count, high + 1);
  }

  lemma Cancel(factor: int, smaller: int, larger: int)
    requires factor > 0 && factor * smaller < factor * larger
    ensures smaller < larger
  {}
}
