// Two instances of one module, and an action that `init` and `step` share.
module pair {
  const Right: int
  import counter(Limit = 1) as L from "./lib/counter"
  import counter(Limit = Right) as R from "./lib/counter"

  action init = all { L::reset, R::reset }
  action left = all { L::up, R::stay }
  action right = all { R::up, L::stay }
  action step = any { left, right, init }

  invariant bounded = L::count <= 1
  val full = L::count == 1 and R::count == Right
  temporal fills = eventually(full)
  temporal fillsIfFair = step.weakFair((L::count, R::count)) implies always(eventually(L::count == 1 or R::count > 0))
}
