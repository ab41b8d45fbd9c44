module clock {
  var hour: int
  action init = hour' = 0
  action step = hour' = (hour + 1) % 12
  invariant onDial = hour < 12
  run ticksTest = init.then(step).expect(hour == 1)
}
