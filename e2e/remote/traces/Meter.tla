---- MODULE Meter ----
EXTENDS Naturals
CONSTANT Limit
VARIABLE level
Init == level = 0
Rise == level < Limit /\ level' = level + 1
Reset == level = Limit /\ level' = 0
Next == Rise \/ Reset
====
