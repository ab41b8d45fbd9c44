---- MODULE Apalache ----
\* What Apalache's built-in operators mean, for SANY and TLC. Apalache itself uses its own module.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

__left := __right == __left = __right

Gen(__bound) == Assert(FALSE, "Gen asks a solver for any value, so only Apalache can check this model.")

Guess(__set) == CHOOSE __any \in __set : TRUE

SetAsFun(__pairs) ==
    [__key \in {__pair[1] : __pair \in __pairs} |-> (CHOOSE __pair \in __pairs : __pair[1] = __key)[2]]

MkSeq(__length, __Item(_)) == SubSeq([__at \in 1..__length |-> __Item(__at)], 1, __length)

FunAsSeq(__function, __length, __room) ==
    MkSeq(IF __length < __room THEN __length ELSE __room, LAMBDA __at : __function[__at])

Skolem(__formula) == __formula
Expand(__set) == __set
ConstCardinality(__formula) == __formula

\* A bound name holds a value, where a parameter would hold an expression that is evaluated at each use.
RECURSIVE ApaFoldSet(_, _, _)
ApaFoldSet(__Step(_, _), __start, __set) ==
    IF __set = {} THEN __start
    ELSE LET __item == Guess(__set)
         IN  Guess({ApaFoldSet(__Step, __sum, __left) : __sum \in {__Step(__start, __item)}, __left \in {__set \ {__item}}})

RECURSIVE ApaFoldSeqLeft(_, _, _)
ApaFoldSeqLeft(__Step(_, _), __start, __items) ==
    IF Len(__items) = 0 THEN __start
    ELSE Guess({ApaFoldSeqLeft(__Step, __sum, __left) : __sum \in {__Step(__start, Head(__items))}, __left \in {Tail(__items)}})

Repeat(__Step(_, _), __times, __start) == ApaFoldSeqLeft(__Step, __start, MkSeq(__times, LAMBDA __at : __at))
====
