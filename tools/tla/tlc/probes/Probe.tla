---- MODULE Probe ----
\* What the probes share, so that one search runs them all. A module whose comments say which words of a model reach a
\* fault is a probe. Without that fault, some state satisfies <Module>IsRight. A probe may add an action <Module>Step.
EXTENDS Naturals, Sequences, FiniteSets, TLC
VARIABLES a, b
Init == a = 0 /\ b = 0
====
