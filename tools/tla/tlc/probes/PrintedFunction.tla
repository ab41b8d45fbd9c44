---- MODULE PrintedFunction ----
\* Reached by: Print
EXTENDS Probe
PrintedFunctionIsRight == \E f \in {<<2 :> "two" @@ 1 :> "one">>} : PrintT(f) /\ f[1][1] = "one"
====
