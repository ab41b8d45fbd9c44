---- MODULE Ranges ----
\* A spec whose helper operators are worth fuzzing. Its variable and its actions are left out of the library.
EXTENDS Integers, Apalache

\* @typeAlias: range = { low: Int, high: Int };
VARIABLE
    \* @type: Set($range);
    booked

\* @type: $range => Set(Int);
Members(range) == {n \in -4..9 : range.low <= n /\ n <= range.high}

\* @type: (Int, $range) => Int;
Clamp(n, range) == IF n < range.low THEN range.low ELSE IF n > range.high THEN range.high ELSE n

\* @type: ($range, $range) => Bool;
Overlaps(one, other) == Members(one) \cap Members(other) # {}

\* @type: Set(Int) => Int;
Total(S) == LET Add(sum, n) == sum + n IN ApaFoldSet(Add, 0, S)

Init == booked = {}
Book(range) == (\A other \in booked : ~Overlaps(range, other)) /\ booked' = booked \cup {range}
Next == \E range \in [low : 0..2, high : 0..2] : Book(range)
====
