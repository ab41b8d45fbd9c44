---- MODULE ByRecursion ----
\* The operators of ByFolds, as recursive definitions.
EXTENDS Integers, Sequences

Pick(S) == CHOOSE x \in S : TRUE
Others(S) == S \ {Pick(S)}
AllButLast(s) == SubSeq(s, 1, Len(s) - 1)

RECURSIVE SumOfSet(_)
SumOfSet(S) == IF S = {} THEN 0 ELSE Pick(S) + SumOfSet(Others(S))

RECURSIVE ProductOfSet(_)
ProductOfSet(S) == IF S = {} THEN 1 ELSE Pick(S) * ProductOfSet(Others(S))

RECURSIVE SizeOfSet(_)
SizeOfSet(S) == IF S = {} THEN 0 ELSE 1 + SizeOfSet(Others(S))

RECURSIVE GreatestOr(_, _)
GreatestOr(S, least) ==
    IF S = {} THEN least ELSE GreatestOr(Others(S), IF Pick(S) > least THEN Pick(S) ELSE least)

RECURSIVE UnionOfSets(_)
UnionOfSets(Sets) == IF Sets = {} THEN {} ELSE Pick(Sets) \cup UnionOfSets(Others(Sets))

RECURSIVE CommonPart(_, _)
CommonPart(Sets, Whole) == IF Sets = {} THEN Whole ELSE Pick(Sets) \cap CommonPart(Others(Sets), Whole)

RECURSIVE Subsets(_)
Subsets(S) == IF S = {} THEN {{}} ELSE UNION {{T, T \cup {Pick(S)}} : T \in Subsets(Others(S))}

RECURSIVE SumOfValues(_)
SumOfValues(f) ==
    IF DOMAIN f = {} THEN 0 ELSE f[Pick(DOMAIN f)] + SumOfValues([key \in Others(DOMAIN f) |-> f[key]])

RECURSIVE Reachable(_, _)
Reachable(From, Edges) ==
    LET New == {edge[2] : edge \in {each \in Edges : each[1] \in From}} \ From
    IN IF New = {} THEN From ELSE Reachable(From \cup New, Edges)

RECURSIVE SumOfSeq(_)
SumOfSeq(s) == IF s = <<>> THEN 0 ELSE Head(s) + SumOfSeq(Tail(s))

RECURSIVE Digits(_, _)
Digits(s, base) == IF s = <<>> THEN 0 ELSE Digits(AllButLast(s), base) * base + s[Len(s)]

RECURSIVE Occurrences(_, _)
Occurrences(s, item) == IF s = <<>> THEN 0 ELSE (IF Head(s) = item THEN 1 ELSE 0) + Occurrences(Tail(s), item)

RECURSIVE ItemsOf(_)
ItemsOf(s) == IF s = <<>> THEN {} ELSE {Head(s)} \cup ItemsOf(Tail(s))

RECURSIVE Reversed(_)
Reversed(s) == IF s = <<>> THEN <<>> ELSE Append(Reversed(Tail(s)), Head(s))

RECURSIVE Flattened(_)
Flattened(ss) == IF ss = <<>> THEN <<>> ELSE Head(ss) \o Flattened(Tail(ss))

RECURSIVE Without(_, _)
Without(s, S) == IF s = <<>> THEN <<>> ELSE (IF Head(s) \in S THEN <<>> ELSE <<Head(s)>>) \o Without(Tail(s), S)

RECURSIVE Distinct(_)
Distinct(s) == IF s = <<>> THEN <<>> ELSE <<Head(s)>> \o Distinct(Without(Tail(s), {Head(s)}))

RECURSIVE RunningSums(_)
RunningSums(s) == IF s = <<>> THEN <<>> ELSE Append(RunningSums(AllButLast(s)), SumOfSeq(s))

RECURSIVE Sorted(_)
Sorted(s) ==
    IF s = <<>> THEN <<>>
    ELSE Append(Sorted(SelectSeq(Tail(s), LAMBDA y : y <= Head(s))), Head(s))
         \o Sorted(SelectSeq(Tail(s), LAMBDA y : y > Head(s)))

RECURSIVE IsAscending(_)
IsAscending(s) == IF Len(s) < 2 THEN TRUE ELSE s[1] <= s[2] /\ IsAscending(Tail(s))

RECURSIVE FirstIndex(_, _)
FirstIndex(s, item) ==
    IF s = <<>> THEN 0
    ELSE IF Head(s) = item THEN 1
    ELSE LET later == FirstIndex(Tail(s), item) IN IF later = 0 THEN 0 ELSE later + 1

RECURSIVE Updated(_, _, _)
Updated(f, keys, value) ==
    IF keys = <<>> THEN f ELSE Updated([key \in DOMAIN f |-> IF key = Head(keys) THEN value ELSE f[key]], Tail(keys), value)
====
