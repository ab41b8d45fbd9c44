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

Repeat(__Step(_, _), __times, __start) ==
    LET __after[__done \in Nat] == IF __done = 0 THEN __start ELSE __Step(__after[__done - 1], __done)
    IN  __after[IF __times < 0 THEN 0 ELSE __times]

ApaFoldSeqLeft(__Step(_, _), __start, __items) ==
    Repeat(LAMBDA __sum, __at : __Step(__sum, __items[__at]), Len(__items), __start)

ApaFoldSet(__Step(_, _), __start, __set) ==
    LET RECURSIVE __Over(_, _)
        __Over(__sum, __left) ==
            IF __left = {} THEN __sum ELSE __Over(__Step(__sum, Guess(__left)), __left \ {Guess(__left)})
    IN  __Over(__start, __set)
====
