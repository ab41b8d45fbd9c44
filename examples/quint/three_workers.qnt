module three_workers {
  import pool(Workers = Set("a", "b", "c"), Permits = 2).* from "./pool"

  run cancelRefundsTest = init.then(take("a")).then(cancel("a")).expect(free == 2)

  run thirdWorkerWaitsTest = init.then(take("a")).then(take("b")).then(take("c").fail())
}
