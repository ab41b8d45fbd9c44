/// Workers borrow permits from a pool, and give them back when they finish or are cancelled.
module pool {
  const Workers: Set[str]
  const Permits: int

  type Phase = Idle | Holding | Cancelled

  var free: int
  var phase: str -> Phase

  val holders = Workers.filter(w => phase.get(w) == Holding)

  action init = all {
    free' = Permits,
    phase' = Workers.mapBy(_ => Idle),
  }

  action take(worker: str): bool = all {
    phase.get(worker) != Holding,
    free > 0,
    free' = free - 1,
    phase' = phase.set(worker, Holding),
  }

  action finish(worker: str): bool = all {
    phase.get(worker) == Holding,
    free' = free + 1,
    phase' = phase.set(worker, Idle),
  }

  action cancel(worker: str): bool = all {
    phase.get(worker) == Holding,
    phase' = phase.set(worker, Cancelled), free' = free + 1,
  }

  action step = {
    nondet worker = Workers.oneOf()
    any { take(worker), finish(worker), cancel(worker) }
  }

  val noLeak = free + holders.size() == Permits
  val exhausted = free == 0
}
