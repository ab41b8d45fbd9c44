---- MODULE NegativeQuotient ----
\* Reached by: \div
EXTENDS Probe
NegativeQuotientIsRight == (0 - 1) \div 2 = 0 - 1
====
