---- MODULE Sieve ----
\* For LambdaUnderEnabled, which swaps these two names. No action is ever enabled: a' is 1.
EXTENDS Naturals, Sequences
VARIABLES a, b
Choose == b' = 2 /\ a' = 1
ByLambda == ENABLED (Choose /\ SelectSeq(<<1>>, LAMBDA n : n = a') = <<>>)
ByPrimedLambda == ENABLED (Choose /\ SelectSeq(<<1>>, LAMBDA n : n = a)' = <<>>)
ByPrimedFunction == ENABLED (Choose /\ ([n \in Nat |-> a]')[0] = 2)
====
