module store {
  type Entry = Absent | Stored({ value: int, path: List[str] })

  var entries: int -> Entry
  var last: (int, bool)

  action init = all { entries' = Map(), last' = (0, false) }

  action write(key: int): bool = all {
    // The second disjunct fails unless the first is false.
    not(entries.keys().contains(key)) or entries.get(key) == Absent,
    entries' = entries.put(key, Stored({ value: key, path: ["a"] })),
    last' = (key, true),
  }

  action step = {
    nondet key = Set(1, 2).oneOf()
    write(key)
  }

  val roomy = entries.keys().size() < 2
  val hasOne = entries.get(1) != Absent

  run writesTest = init.then(write(1)).expect(roomy)
  run fillsTest = init.then(write(1)).then(write(2)).expect(roomy)
  run randomTest = init.then(step).expect(last._2)
  run forgotten = init.then(write(1))
}
