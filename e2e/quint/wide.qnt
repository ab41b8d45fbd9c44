// Where the Rust evaluator would differ from the TypeScript one.
module register {
  const Start: int
  var n: int
  action reset = n' = Start
}

module wide {
  import register(Start = 1) as R
  var m: int

  action init = all { R::reset, m' = 9007199254740993 }
  action copy = all { R::n' = m, m' = m }
  action double = all { R::n' = R::n, m' = m * 2 }
  action step = any { copy, double }
  action never = all { false, init }

  val positive = R::n > 0
  val small = R::n == 1

  run copiesTest = init.then(copy).expect(R::n == m)
  run staysTest = init.then(copy).expect(small)
  val powerTest = 2 ^ (2 ^ 32) == 1
  val literalTest = 18446744073709551616 > 0
}
