---- MODULE RememberedArgument ----
\* Reached by: '
EXTENDS Probe
Copy(value) == a' \in {21, 22} /\ b' = value
CopyNext(value) == Copy(value + 1)
RememberedArgumentStep == a = 0 /\ CopyNext(a')
RememberedArgumentIsRight == a = 22 /\ b = 23
====
