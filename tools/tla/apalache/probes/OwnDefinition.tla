---- MODULE OwnDefinition ----
EXTENDS Integers
VARIABLE (* @type: Int; *) x
T == INSTANCE TLC
Init == x = 1
Next == UNCHANGED x
Inv == T!ToString(x) = T!ToString(x + 1)
====
