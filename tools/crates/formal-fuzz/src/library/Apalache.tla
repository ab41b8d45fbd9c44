---- MODULE Apalache ----
\* What the operators of Apalache's own module mean, for TLC. Generated folds nest, so these evaluate each step once.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences

apaName := apaValue == apaName = apaValue
Skolem(apaFormula) == apaFormula
Expand(apaSet) == apaSet
ConstCardinality(apaFormula) == apaFormula
Guess(apaSet) == CHOOSE apaItem \in apaSet : TRUE
Gen(apaSize) == CHOOSE apaAnything : TRUE

MkSeq(apaLength, ApaItemAt(_)) == [apaIndex \in 1..apaLength |-> ApaItemAt(apaIndex)]

FunAsSeq(apaFunction, apaLength, apaCapacity) ==
    [apaIndex \in 1..(IF apaLength < apaCapacity THEN apaLength ELSE apaCapacity) |-> apaFunction[apaIndex]]

SetAsFun(apaPairs) ==
    [apaKey \in {apaPair[1] : apaPair \in apaPairs} |-> (CHOOSE apaPair \in apaPairs : apaPair[1] = apaKey)[2]]

\* A bound name holds a value, where a parameter would hold an expression that is evaluated at each use.
RECURSIVE ApaFoldSet(_, _, _)
ApaFoldSet(ApaStep(_, _), apaStart, apaSet) ==
    IF apaSet = {} THEN apaStart
    ELSE LET apaItem == Guess(apaSet)
         IN Guess({ApaFoldSet(ApaStep, apaSoFar, apaRest) :
                      apaSoFar \in {ApaStep(apaStart, apaItem)}, apaRest \in {apaSet \ {apaItem}}})

RECURSIVE ApaFoldSeqLeft(_, _, _)
ApaFoldSeqLeft(ApaStep(_, _), apaStart, apaSeq) ==
    IF Len(apaSeq) = 0 THEN apaStart
    ELSE Guess({ApaFoldSeqLeft(ApaStep, apaSoFar, apaRest) :
                   apaSoFar \in {ApaStep(apaStart, Head(apaSeq))}, apaRest \in {Tail(apaSeq)}})

Repeat(ApaStep(_, _), apaTimes, apaStart) ==
    ApaFoldSeqLeft(ApaStep, apaStart, [apaIndex \in 1..apaTimes |-> apaIndex])
====
