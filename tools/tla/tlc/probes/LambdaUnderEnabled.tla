---- MODULE LambdaUnderEnabled ----
\* Reached by: ENABLED WF_ SF_
EXTENDS Probe
Swapped == INSTANCE Sieve WITH a <- b, b <- a
LambdaUnderEnabledIsRight == ~Swapped!ByLambda /\ ~Swapped!ByPrimedLambda /\ ~Swapped!ByPrimedFunction
====
