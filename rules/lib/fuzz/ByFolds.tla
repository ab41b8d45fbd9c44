---- MODULE ByFolds ----
\* Operators written with folds, as Apalache needs them. ByRecursion has the same ones as TLC's users write them.
\* Each is total, and none depends on the order of a set.
EXTENDS Integers, Sequences, Apalache

Plus(m, n) == m + n
Times(m, n) == m * n
Larger(m, n) == IF m > n THEN m ELSE n

\* @type: Set(Int) => Int;
SumOfSet(S) == ApaFoldSet(Plus, 0, S)

\* @type: Set(Int) => Int;
ProductOfSet(S) == ApaFoldSet(Times, 1, S)

\* @type: Set(a) => Int;
SizeOfSet(S) ==
    LET \* @type: (Int, a) => Int;
        Count(n, x) == n + 1
    IN ApaFoldSet(Count, 0, S)

\* @type: (Set(Int), Int) => Int;
GreatestOr(S, least) == ApaFoldSet(Larger, least, S)

\* @type: Set(Set(a)) => Set(a);
UnionOfSets(Sets) ==
    LET \* @type: (Set(a), Set(a)) => Set(a);
        Join(all, S) == all \cup S
    IN ApaFoldSet(Join, {}, Sets)

\* @type: (Set(Set(a)), Set(a)) => Set(a);
CommonPart(Sets, Whole) ==
    LET \* @type: (Set(a), Set(a)) => Set(a);
        Meet(all, S) == all \cap S
    IN ApaFoldSet(Meet, Whole, Sets)

\* @type: Set(a) => Set(Set(a));
Subsets(S) ==
    LET \* @type: (Set(Set(a)), a) => Set(Set(a));
        Extend(all, x) == all \cup {T \cup {x} : T \in all}
    IN ApaFoldSet(Extend, {{}}, S)

\* @type: (a -> Int) => Int;
SumOfValues(f) ==
    LET \* @type: (Int, a) => Int;
        Add(sum, key) == sum + f[key]
    IN ApaFoldSet(Add, 0, DOMAIN f)

\* @type: (Set(a), Set(<<a, a>>)) => Set(a);
Reachable(From, Edges) ==
    LET \* @type: (Set(a), <<a, a>>) => Set(a);
        Round(Seen, unused) == Seen \cup {edge[2] : edge \in {each \in Edges : each[1] \in Seen}}
    IN ApaFoldSet(Round, From, Edges)

\* @type: Seq(Int) => Int;
SumOfSeq(s) == ApaFoldSeqLeft(Plus, 0, s)

\* @type: (Seq(Int), Int) => Int;
Digits(s, base) == LET Shift(number, digit) == number * base + digit IN ApaFoldSeqLeft(Shift, 0, s)

\* @type: (Seq(a), a) => Int;
Occurrences(s, item) ==
    LET \* @type: (Int, a) => Int;
        Count(n, x) == IF x = item THEN n + 1 ELSE n
    IN ApaFoldSeqLeft(Count, 0, s)

\* @type: Seq(a) => Set(a);
ItemsOf(s) ==
    LET \* @type: (Set(a), a) => Set(a);
        Add(S, x) == S \cup {x}
    IN ApaFoldSeqLeft(Add, {}, s)

\* @type: Seq(a) => Seq(a);
Reversed(s) ==
    LET \* @type: (Seq(a), a) => Seq(a);
        Prepend(t, x) == <<x>> \o t
    IN ApaFoldSeqLeft(Prepend, <<>>, s)

\* @type: Seq(Seq(a)) => Seq(a);
Flattened(ss) ==
    LET \* @type: (Seq(a), Seq(a)) => Seq(a);
        Join(t, s) == t \o s
    IN ApaFoldSeqLeft(Join, <<>>, ss)

\* @type: (Seq(a), Set(a)) => Seq(a);
Without(s, S) ==
    LET \* @type: (Seq(a), a) => Seq(a);
        Keep(t, x) == IF x \in S THEN t ELSE Append(t, x)
    IN ApaFoldSeqLeft(Keep, <<>>, s)

\* @type: Seq(a) => Seq(a);
Distinct(s) ==
    LET \* @type: (Seq(a), a) => Seq(a);
        Keep(t, x) == IF \E i \in DOMAIN t : t[i] = x THEN t ELSE Append(t, x)
    IN ApaFoldSeqLeft(Keep, <<>>, s)

\* @type: Seq(Int) => Seq(Int);
RunningSums(s) ==
    LET \* @type: (Seq(Int), Int) => Seq(Int);
        Add(t, x) == Append(t, IF Len(t) = 0 THEN x ELSE t[Len(t)] + x)
    IN ApaFoldSeqLeft(Add, <<>>, s)

\* @type: Seq(Int) => Seq(Int);
Sorted(s) ==
    LET \* @type: (Seq(Int), Int) => Seq(Int);
        Insert(t, x) == Append(SelectSeq(t, LAMBDA y : y <= x), x) \o SelectSeq(t, LAMBDA y : y > x)
    IN ApaFoldSeqLeft(Insert, <<>>, s)

\* @type: Seq(Int) => Bool;
IsAscending(s) == LET Holds(all, i) == all /\ (i = 1 \/ s[i - 1] <= s[i]) IN ApaFoldSet(Holds, TRUE, DOMAIN s)

\* @type: (Seq(a), a) => Int;
FirstIndex(s, item) ==
    LET Earlier(best, i) == IF s[i] = item /\ (best = 0 \/ i < best) THEN i ELSE best
    IN ApaFoldSet(Earlier, 0, DOMAIN s)

\* @type: (a -> b, Seq(a), b) => (a -> b);
Updated(f, keys, value) ==
    LET \* @type: (a -> b, a) => (a -> b);
        Put(g, key) == [g EXCEPT ![key] = value]
    IN ApaFoldSeqLeft(Put, f, keys)
====
