module cell {
  var count: int
}

module counter {
  import cell.*
  export cell.*
  const Limit: int
  assume positive = Limit > 0

  action reset = count' = 0
  action up = all { count < Limit, count' = count + 1 }
  action stay = count' = count
}
