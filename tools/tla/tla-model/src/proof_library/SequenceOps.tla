---- MODULE SequenceOps ----
\* Stands in for the sequence operators that came with TLAPS 1.4.
EXTENDS Sequences, Integers, Functions

Cons(item, items) == [at \in 1..(Len(items) + 1) |-> IF at = 1 THEN item ELSE items[at - 1]]
InsertAt(items, at, item) == Append(SubSeq(items, 1, at - 1), item) \o SubSeq(items, at, Len(items))
RemoveAt(items, at) ==
    LET before == SubSeq(items, 1, at - 1)
        after == SubSeq(items, at + 1, Len(items))
    IN before \o after
Front(items) == [at \in 1..(Len(items) - 1) |-> items[at]]
Last(items) == items[Len(items)]
Reverse(items) == [at \in DOMAIN items |-> items[1 + Len(items) - at]]

IsPrefix(part, whole) == Len(part) <= Len(whole) /\ \A at \in DOMAIN part : part[at] = whole[at]
IsSuffix(part, whole) == IsPrefix(Reverse(part), Reverse(whole))
IsStrictPrefix(part, whole) == Len(part) < Len(whole) /\ IsPrefix(part, whole)
IsStrictSuffix(part, whole) == Len(part) < Len(whole) /\ IsSuffix(part, whole)
====
