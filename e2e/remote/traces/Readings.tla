---- MODULE Readings ----
EXTENDS Meter
TraceStep(e) == Rise /\ level' = e.level
====
