// `Wrong` is false: the switch was flipped between the two readings.

class Switch {
  var isOn: bool
}

function Level(switch: Switch, high: int, low: int): int
  reads *
{
  if switch.isOn then high else low
}

method Wrong(high: int, low: int) returns (before: int, after: int)
  ensures before == after
{
  var switch := new Switch;
  switch.isOn := true;
  before := Level(switch, high, low);
  assert before == high;
  switch.isOn := false;
  after := Level(switch, high, low);
  assert after == low;
}
