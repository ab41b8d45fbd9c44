// Each fact must hold for Quint's evaluator and for the translation alike.
module operators {
  var x: int
  action init = x' = 0
  action step = x' = x

  type Shape = Dot | Line(int) | Named(str) | Box({ w: int, h: int })
  pure def area(shape) = match shape { | Line(n) => n | Box(b) => b.w * b.h | _ => 0 }
  pure def twice(f, value) = f(f(value))
  pure def second(items) = items._2
  pure def sources(flag: bool): Set[int] = {
    pure def senders(messages) = messages.map(m => m.src)
    senders(Set({ src: 1, flag: flag })).union(senders(Set({ src: 2 })))
  }
  pure val zero = 0
  pure def Len(IF) = IF + 1

  val integersTest = and {
    [7 / 2, -7 / 2, 7 / -2, -7 / -2] == [3, -3, -3, 3],
    [7 % 3, -7 % 3, 7 % -3, -7 % -3] == [1, -1, 1, -1],
    2 ^ 3 - 2 - 1 == 5 and -(-2) * 3 >= 6 and 1 < 2 and 2 <= 2 and 3 > 2,
  }
  val logicTest = and {
    (false iff false) and Bool.size() == 2 and 3.in(Nat) and Int.contains(-1),
    (if (zero == 0) 1 else 2) == 1 and (false implies false) and (false or true),
  }
  val setsTest = and {
    1.to(3).map(n => n % 2) == Set(0, 1) and 1.to(4).filter(n => n > 2) == Set(3, 4),
    Set(1).union(Set(2)).exclude(Set(1)).intersect(Set(2, 3)).getOnlyElement() == 2,
    Set(1, 2).powerset().flatten().subseteq(1.to(2)) and Set(1).isFinite(),
    1.to(4).fold(0, (sum, n) => sum + n) == 10 and Set(1, 2).exists(n => Set(2).forall(n => n == 2)),
    tuples(Set(1), Set("a", "b")).map(((n, s)) => s) == Set("a", "b"),
  }
  val listsTest = and {
    [4, 5, 6][0] == 4 and [4, 5].indices() == Set(0, 1) and range(2, 5) == [2, 3, 4] and range(2, 2) == [],
    [4, 5, 6].slice(1, 3) == [5, 6] and [4, 5].replaceAt(1, 9) == [4, 9] and [4, 5].tail().head() == 5,
    [1].append(2).concat([3]).select(n => n != 2).length() == 2,
    [1, 2, 3].foldl(0, (sum, n) => sum * 10 + n) == 123,
  }
  val mapsTest = and {
    Map(1 -> 2, 1 -> 3).get(1) == 3 and Map().put("a", 1).keys() == Set("a"),
    Set(1, 2).mapBy(n => n).set(1, 5).setBy(2, old => old + 1) == Map(2 -> 3, 1 -> 5),
    Set((1, "a"), (2, "b")).setToMap().get(2) == "b" and Set(1, 2).setOfMaps(Bool).contains(Map(1 -> true, 2 -> false)),
  }
  val recordsTest = and {
    { ...{ a: 1, b: 2 }, a: 3 } == { b: 2, a: 3 } and { a: 1 }.with("a", 2).a == 2 and (1, "a")._2 == "a",
    second((1, "a")) == "a" and second((true, 2, 3)) == 2 and Set(7).fold(0, (_, n) => n) == 7,
    sources(true) == Set(1, 2),
    Set(Dot, Line(2), Named("n"), Box({ w: 2, h: 3 })).map(area) == Set(0, 2, 6) and Line(1) != Named("1"),
    twice(Len, 1) == 3 and twice(n => n * n, 3) == 81,
  }
  // Apalache has no means for these.
  val othersTest = and {
    Set(1) != Nat and Nat == Nat,
    (true or 1 / zero == 0) and not(false and 1 / zero == 0) and (false implies 1 / zero == 0),
    Set(1, 2).allListsUpTo(2).size() == 7 and Set(1).allListsUpTo(2).map(l => l.append(1).length()) == Set(1, 2, 3),
    { STATE: 1, b: 2 }.fieldNames() == Set("STATE", "b") and { STATE: 1 }.with("STATE", 2).STATE == 2,
    Set("a\", "\b", "$0", "(*", "====").size() == 5 and tuples(Set(1)).size() == 1,
  }
}
