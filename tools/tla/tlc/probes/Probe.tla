---- MODULE Probe ----
\* What the probes share, so that one search runs them all. A module whose comments say which words of a model reach a
\* fault is a probe. With a TLC that lacks the fault, some state satisfies <Module>IsRight. The probe may add <Module>Step.
EXTENDS Naturals, Sequences, FiniteSets, TLC
VARIABLES a, b
Init == a = 0 /\ b = 0
====
