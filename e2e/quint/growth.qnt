module growth {
  var n: int
  action init = n' = 1
  action step = n' = n * 65536
  action checked = all { assert(n < 65536), n' = n * 65536 }
  action up = n' = n + 1
  action stuck = all { n < 0, n' = n }
  val positive = n > 0
}
