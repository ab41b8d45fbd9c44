// What a translation could easily lose.
module sizes {
  const Size: int
  assume positive = Size > 0
}

module swap {
  import sizes.*
  var x: int
  var y: int

  action init = all { x' = 0, y' = Size }
  action step = all { x' = y, y' = x }
  action stay = all { x' = x, y' = y }

  action setX(value) = x' = value
  action either(change) = all { any { change(1), change(2) }, y' = y }

  val both = Set(x, y)
  temporal isStill = always(stay.orKeep(both))
  temporal keeps(variables) = always(stay.orKeep(variables))
}
